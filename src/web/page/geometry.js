// Where square and hexagonal cells lie. Points count from the top left, and neighbours are 1 apart.

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {[x: number, y: number]} Point */

/** From a hexagon's centre to its corners, and between the shifted lines. */
const RADIUS = 1 / Math.sqrt(3);
const PITCH = 1.5 * RADIUS;

/** @param {Scene} scene @returns {boolean} */
export function hasShiftedColumns({ rules }) {
  return rules.hex === "odd_q" || rules.hex === "even_q";
}

/** @param {Scene} scene @param {number} line @returns {number} */
function shiftOf({ rules }, line) {
  return (line & 1) === (rules.hex === "odd_r" || rules.hex === "odd_q" ? 1 : 0) ? 0.5 : 0;
}

/**
 * Shifted columns are shifted rows, transposed.
 * @param {Scene} scene @param {[number, number]} pair @returns {[number, number]}
 */
function transposed(scene, [a, b]) {
  return hasShiftedColumns(scene) ? [b, a] : [a, b];
}

/** @param {Scene} scene @returns {Point} */
export function extentOf(scene) {
  if (!scene.rules.hex) return [scene.cols, scene.rows];
  const [lines, length] = transposed(scene, [scene.rows, scene.cols]);
  return transposed(scene, [length + 0.5, (lines - 1) * PITCH + 2 * RADIUS]);
}

/** @param {Scene} scene @param {Cell} cell @returns {Point} */
export function middleOf(scene, cell) {
  if (!scene.rules.hex) return [cell[1] + 0.5, cell[0] + 0.5];
  const [line, along] = transposed(scene, cell);
  return transposed(scene, [along + 0.5 + shiftOf(scene, line), RADIUS + line * PITCH]);
}

/**
 * It may lie outside the maze.
 * @param {Scene} scene @param {Point} point @returns {Cell}
 */
export function cellUnder(scene, point) {
  if (!scene.rules.hex) return [Math.floor(point[1]), Math.floor(point[0])];
  const [x, y] = transposed(scene, point);
  const above = Math.floor((y - RADIUS) / PITCH);
  const [a, b] = [above, above + 1].map((line) => transposed(scene, [line, Math.floor(x - shiftOf(scene, line))]));
  return distance(middleOf(scene, a), point) <= distance(middleOf(scene, b), point) ? a : b;
}

/**
 * As cellUnder() for hexagons, but quick enough to be asked for every pixel.
 * @param {Scene} scene
 * @returns {(x: number, y: number) => number} gives the cell's index, or -1 outside the maze
 */
export function hexagonFinder(scene) {
  const isTransposed = hasShiftedColumns(scene);
  const [lines, length] = transposed(scene, [scene.rows, scene.cols]);
  const shifts = [shiftOf(scene, 0), shiftOf(scene, 1)];
  return (across, down) => {
    const x = isTransposed ? down : across;
    const y = (isTransposed ? across : down) - RADIUS;
    const above = Math.floor(y / PITCH);
    const shifted = x - shifts[above & 1];
    const aside = Math.abs(shifted - Math.floor(shifted) - 0.5);
    const below = y - above * PITCH;
    const line = aside ** 2 + below ** 2 <= (0.5 - aside) ** 2 + (PITCH - below) ** 2 ? above : above + 1;
    const along = Math.floor(x - shifts[line & 1]);
    if (line < 0 || line >= lines || along < 0 || along >= length) return -1;
    return isTransposed ? along * lines + line : line * length + along;
  };
}

/**
 * From its centre.
 * @param {Scene} scene @returns {Point[]}
 */
export function hexagonCorners(scene) {
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  return angles.map((angle) => transposed(scene, [RADIUS * Math.sin(angle), RADIUS * Math.cos(angle)]));
}

/** @param {Point} a @param {Point} b @returns {number} */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {Point} a @param {Point} b @param {number} share @returns {Point} */
export function between(a, b, share) {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
}
