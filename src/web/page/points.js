// Cells as requests spell them: by row and column, by x and y, or in the units of a map's frame.

import { contains } from "./scene.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {number[] | { row: number, col: number } | { x: number, y: number }} Spelling */

/** As on the server, a point on the line between two cells is in the later one despite rounding. */
const EDGE_TOLERANCE = 1e-9;

/**
 * @param {Scene} scene
 * @param {Spelling} point
 * @param {string | undefined} notation  the request's `coordinates`
 * @returns {Cell}
 */
function locate({ rows, frame, offset: [top, left] = [0, 0] }, point, notation) {
  if ("row" in point) return [point.row - top, point.col - left];
  if (!("x" in point) && notation !== "xy" && notation !== "world") return [point[0] - top, point[1] - left];
  const pair = "x" in point ? [point.x, point.y] : point;
  if (notation !== "world" || !frame) return [pair[1] - top, pair[0] - left];
  const [col, steps] = pair.map((at, i) =>
    Math.floor((at - (frame.origin?.[i] ?? 0)) / frame.resolution + EDGE_TOLERANCE));
  return [frame.y_down ? steps : rows - 1 - steps, col];
}

/**
 * Throws unless it is a cell of the scene.
 * @type {typeof locate}
 */
export function readCell(scene, point, notation) {
  const cell = locate(scene, Object(point), notation);
  if (cell.every(Number.isInteger) && contains(scene, cell)) return cell;
  throw new RangeError(`${JSON.stringify(point)} is not a cell of the maze, which is ${scene.rows} × ${scene.cols}.`);
}

/** @param {Scene} scene @param {Cell} cell @returns {number[]} */
export function writeCell({ rows, frame, rules, offset: [top, left] = [0, 0] }, cell) {
  if (!frame || rules.coordinates !== "world") return [cell[0] + top, cell[1] + left];
  const inUnits = (/** @type {number} */ cells, /** @type {number} */ axis) =>
    Number(((frame.origin?.[axis] ?? 0) + (cells + 0.5) * frame.resolution).toPrecision(14));
  return [cell[1], frame.y_down ? cell[0] : rows - 1 - cell[0]].map(inUnits);
}

/** @param {string} text  as someone has typed it @returns {number[] | undefined} */
export function parsePair(text) {
  const numbers = text.replace(/[()[\]]/g, "").trim().split(/\s*[,;]\s*|\s+/).map((part) => (part ? Number(part) : NaN));
  return numbers.length === 2 && numbers.every(Number.isFinite) ? numbers : undefined;
}
