// A maze and the markers on it.

/** @typedef {[row: number, col: number]} Cell */

/**
 * @typedef {object} Scene
 * @property {number} rows
 * @property {number} cols
 * @property {Float64Array} costs  of entering each cell, row by row
 * @property {Cell} source
 * @property {Cell} destination
 * @property {Cell[]} stops
 * @property {string} [hint]  the server's advice, if the file that this came from looked misread
 */

export const WALL = 0;
export const FLOOR = 1;
export const MUD = 3;
export const WATER = 9;

/** @param {number} rows @param {number} cols @param {number} cost @returns {Scene} */
export function filledScene(rows, cols, cost) {
  const costs = new Float64Array(rows * cols).fill(cost);
  return { rows, cols, costs, source: [0, 0], destination: [rows - 1, cols - 1], stops: [] };
}

/**
 * What a cost looks like. A file may bring any cost, and it takes the nearer look.
 * @param {number} cost
 * @returns {"wall" | "floor" | "mud" | "water"}
 */
export function terrainOf(cost) {
  if (cost === WALL) return "wall";
  if (cost <= FLOOR) return "floor";
  return cost < (MUD + WATER) / 2 ? "mud" : "water";
}

/** @param {Scene} scene @param {Cell} cell @returns {boolean} */
export function contains(scene, [row, col]) {
  return row >= 0 && row < scene.rows && col >= 0 && col < scene.cols;
}

/** @param {Scene} scene @param {Cell} cell @returns {Cell} */
export function nearestInside(scene, [row, col]) {
  return [Math.max(0, Math.min(scene.rows - 1, row)), Math.max(0, Math.min(scene.cols - 1, col))];
}

/** @param {Scene} scene @param {Cell} cell @returns {number} */
export function costAt(scene, [row, col]) {
  return scene.costs[row * scene.cols + col];
}

/** @param {Scene} scene @param {Cell} cell @param {number} cost */
export function setCost(scene, [row, col], cost) {
  scene.costs[row * scene.cols + col] = cost;
}

/** @param {Cell} a @param {Cell} b @returns {boolean} */
export function sameCell(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * The scene's own cells, so changing one moves its marker.
 * @param {Scene} scene
 * @returns {Cell[]}
 */
export function markersOf(scene) {
  return [scene.source, scene.destination, ...scene.stops];
}

/**
 * The cells of a line, each sharing a side with the one before, so that a drawn wall has no leak.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Generator<Cell>}
 */
export function* cellsBetween(from, to) {
  const [height, width] = [to[0] - from[0], to[1] - from[1]];
  let [down, across] = [0, 0];
  yield from;
  while (down !== height || across !== width) {
    const rowIsBehind = (Math.abs(down) + 0.5) / Math.abs(height) < (Math.abs(across) + 0.5) / Math.abs(width);
    if (rowIsBehind) down += Math.sign(height);
    else across += Math.sign(width);
    yield [from[0] + down, from[1] + across];
  }
}
