// A maze with its markers and rules. A scene is never changed: an edit makes another, which shares
// the parts that stay. So undo is a list of scenes, and what is derived from a part is cached under it.

/** @import { Findings } from "./file_read.js" */
/** @typedef {[row: number, col: number]} Cell */
/** @typedef {{ from: Cell, to: Cell, cost?: number, one_way?: boolean }} Link */
/** @typedef {{ source: Cell, destination: Cell }} Agent */
/** @typedef {{ resolution: number, origin?: [x: number, y: number], y_down?: boolean }} Frame */
/** @typedef {Record<string, string | number | boolean>} Rules  by their controls' names; none is at its default */

/**
 * @typedef {object} Upload
 * @property {File[]} files  the first is the map
 * @property {Record<string, string>} options
 * @property {File[]} [spares]  came with it, and may be a file that it lacks under another name
 * @property {Findings} [findings]  once it has been read
 */

/**
 * @typedef {object} Scene
 * @property {number} rows
 * @property {number} cols
 * @property {Float64Array} costs  of entering each cell, row by row
 * @property {Uint16Array} sides  each cell's fences and one-way lanes; see sides.js
 * @property {Link[]} links
 * @property {Cell} source
 * @property {Cell[]} destinations  with none, the route ends at a stop
 * @property {Cell[]} stops
 * @property {Agent[]} agents  if there are any, the question is about them and not about the ends
 * @property {Rules} rules
 * @property {Frame} [frame]
 * @property {Cell} [offset]  what requests call the top left cell; the scene's own cells count from 0
 * @property {Upload} [upload]  what it was read from
 */

export const WALL = 0;
export const FLOOR = 1;
export const MUD = 3;
export const WATER = 9;

/** @param {number} rows @param {number} cols @param {number} cost @returns {Scene} */
export function filledScene(rows, cols, cost) {
  const [costs, sides] = [new Float64Array(rows * cols).fill(cost), new Uint16Array(rows * cols)];
  const ends = { source: /** @type {Cell} */ ([0, 0]), destinations: [/** @type {Cell} */ ([rows - 1, cols - 1])] };
  return { rows, cols, costs, sides, ...ends, links: [], stops: [], agents: [], rules: {} };
}

/**
 * Whether two scenes agree in the parts that are named.
 * @param {Scene} a
 * @param {Scene} b
 * @param {(keyof Scene)[]} parts
 * @returns {boolean}
 */
export function agree(a, b, parts) {
  return parts.every((part) => {
    const [x, y] = [a[part], b[part]];
    if (x === y || part === "upload") return x === y;
    if (ArrayBuffer.isView(x) && ArrayBuffer.isView(y)) return x.length === y.length && x.every((item, i) => item === y[i]);
    return JSON.stringify(x) === JSON.stringify(y);
  });
}

/** @param {Scene} a @param {Scene} b @returns {boolean} */
export function sameScene(a, b) {
  return agree(a, b, [
    "rules", "cols", "source", "destinations", "stops", "agents", "links", "frame", "offset", "upload", "costs", "sides",
  ]);
}

/** @param {Scene} scene @returns {boolean} */
export function isShift({ agents, rules }) {
  return agents.length > 0 && Boolean(rules.shift);
}

/**
 * A route that ended at a stop gets an end when its last stop goes.
 * @param {Scene} scene
 * @param {Cell[]} stops
 * @returns {Scene}
 */
export function withStops(scene, stops) {
  const needsEnd = stops.length === 0 && scene.destinations.length === 0;
  return { ...scene, stops, destinations: needsEnd ? scene.stops.slice(-1) : scene.destinations };
}

/** In the units that the scene's rules are given in. @param {Scene} scene @returns {number} */
export function cellLength({ rules, frame }) {
  return rules.coordinates && frame ? frame.resolution : 1;
}

/**
 * Caches a function of one object for as long as that object lives.
 * @template {object} Part
 * @template Result
 * @param {(part: Part, scene: Scene) => Result} derive  may use of the scene only its size
 * @returns {(part: Part, scene: Scene) => Result}
 */
export function cached(derive) {
  /** @type {WeakMap<Part, Result>} */
  const results = new WeakMap();
  return (part, scene) => {
    if (!results.has(part)) results.set(part, derive(part, scene));
    return /** @type {Result} */ (results.get(part));
  };
}

/**
 * An empty value takes a rule back to its default.
 * @param {Scene} scene
 * @param {Rules} changes
 * @returns {Scene}
 */
export function withRules(scene, changes) {
  const rules = Object.entries({ ...scene.rules, ...changes }).filter(([, value]) => value !== "" && value !== false);
  return { ...scene, rules: Object.fromEntries(rules.sort()) };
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
export function indexOf(scene, [row, col]) {
  return row * scene.cols + col;
}

/** @param {Scene} scene @param {number} index @returns {Cell} */
export function cellOf(scene, index) {
  return [Math.floor(index / scene.cols), index % scene.cols];
}

/** @param {Scene} scene @param {Cell} cell @returns {number} */
export function costAt(scene, cell) {
  return scene.costs[indexOf(scene, cell)];
}

/**
 * Only for a scene that is still being built.
 * @param {Scene} scene @param {Cell} cell @param {number} cost
 */
export function setCost(scene, cell, cost) {
  scene.costs[indexOf(scene, cell)] = cost;
}

/** @param {Scene} scene @param {Cell[]} cells @param {number} cost @returns {Scene} */
export function withCost(scene, cells, cost) {
  if (cells.every((cell) => costAt(scene, cell) === cost)) return scene;
  const next = { ...scene, costs: scene.costs.slice() };
  for (const cell of cells) setCost(next, cell, cost);
  return next;
}

/** @param {Cell} a @param {Cell} b @returns {boolean} */
export function sameCell(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * The cells of a line, each sharing a side with the one before, so that a drawn wall has no leak.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
export function cellsBetween(from, to) {
  const [height, width] = [to[0] - from[0], to[1] - from[1]];
  const cells = [from];
  for (let [down, across] = [0, 0]; down !== height || across !== width; ) {
    const rowIsBehind = (Math.abs(down) + 0.5) / Math.abs(height) < (Math.abs(across) + 0.5) / Math.abs(width);
    if (rowIsBehind) down += Math.sign(height);
    else across += Math.sign(width);
    cells.push([from[0] + down, from[1] + across]);
  }
  return cells;
}
