// Follows an answer's moves over the maze.

import { cellUnder, hasShiftedColumns, middleOf } from "./geometry.js";
import { readCell } from "./points.js";
import { contains, sameCell } from "./scene.js";

/** @import { Plan, Route } from "./api.js" */
/** @import { Cell, Scene } from "./scene.js" */

/**
 * A move that leaves the plane: by a link, or over a wrapped edge in the direction `over`.
 * @typedef {{ from: Cell, to: Cell, over?: Cell }} Jump
 */

/**
 * Each of `lines` but the last ends in one of `jumps`.
 * @typedef {{ lines: Cell[][], jumps: Jump[] }} Trace
 */

/** @typedef {{ cell: Cell, jump?: Jump }} Step */

/** @type {Record<string, Cell>} */
const MOVES = { U: [-1, 0], D: [1, 0], L: [0, -1], R: [0, 1], Q: [-1, -1], E: [-1, 1], Z: [1, -1], C: [1, 1], W: [0, 0] };

/** @param {Scene} scene @param {Cell} cell @param {Cell} move @returns {Cell} */
function neighbour(scene, cell, [down, across]) {
  if (!scene.rules.hex) return [cell[0] + down, cell[1] + across];
  const [x, y] = middleOf(scene, cell);
  const slant = hasShiftedColumns(scene) ? [0.87, 0.5] : [0.5, 0.87];
  const [width, height] = down && across ? slant : [1, 1];
  return cellUnder(scene, [x + across * width, y + down * height]);
}

/**
 * Calls `visit` for each move, with the cell that it reaches.
 * @param {Scene} scene
 * @param {Cell} start
 * @param {Pick<Route, "moves" | "links">} route
 * @param {(cell: Cell, letter: string, jump?: Jump) => void} visit
 */
function walk(scene, start, { moves, links = [] }, visit) {
  let [from, linksTaken] = [start, 0];
  for (const letter of moves) {
    const link = letter === "J" && scene.links[links[linksTaken++]];
    let to = link ? (sameCell(link.from, from) ? link.to : link.from) : neighbour(scene, from, MOVES[letter]);
    if (contains(scene, to)) {
      visit(to, letter, link ? { from, to } : undefined);
    } else {
      to = [(to[0] + scene.rows) % scene.rows, (to[1] + scene.cols) % scene.cols];
      visit(to, letter, { from, to, over: MOVES[letter] });
    }
    from = to;
  }
}

/**
 * Where an agent is at each step, from step 0.
 * @param {Scene} scene
 * @param {Cell} source  unless the plan has snapped it
 * @param {Plan} plan
 * @returns {Step[]}
 */
export function journeyOf(scene, source, plan) {
  const start = plan.source ? readCell(scene, plan.source, String(scene.rules.coordinates)) : source;
  /** @type {Step[]} */
  const steps = [{ cell: start }];
  walk(scene, start, plan, (cell, _, jump) => steps.push({ cell, jump }));
  return steps;
}

/** @param {Scene} scene @param {Cell} start @param {Pick<Route, "moves" | "links">} route @returns {Trace} */
export function traceMoves(scene, start, route) {
  /** @type {Trace} */
  const trace = { lines: [[start]], jumps: [] };
  let heading = "";
  walk(scene, start, route, (cell, letter, jump) => {
    const line = trace.lines[trace.lines.length - 1];
    if (jump) {
      trace.jumps.push(jump);
      trace.lines.push([cell]);
    } else {
      line[line.length - Number(letter === heading)] = cell;
    }
    heading = jump ? "" : letter;
  });
  return trace;
}

/**
 * Any-angle waypoints keep both ends of each jump.
 * @param {Cell[]} waypoints
 * @param {Jump[]} jumps
 * @returns {Trace}
 */
export function traceWaypoints(waypoints, jumps) {
  const lines = [[waypoints[0]]];
  for (let i = 1; i < waypoints.length; i++) {
    const jump = jumps[lines.length - 1];
    if (jump && sameCell(jump.from, waypoints[i - 1]) && sameCell(jump.to, waypoints[i])) lines.push([]);
    lines[lines.length - 1].push(waypoints[i]);
  }
  return { lines, jumps };
}
