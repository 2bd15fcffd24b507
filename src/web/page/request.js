// A scene as the body of a request. Whatever is at its default is left out.

import { writeCell } from "./points.js";
import { FLOOR, WALL, cached, cellOf, isShift } from "./scene.js";
import { BOTH, IN, LANE, OUT, SIDES, SIDE_LETTERS, hasFences, hasLanes } from "./sides.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {{ maze: string[] | number[][], costs?: Record<string, number> | "values" }} MazeFields */
/** @typedef {MazeFields & Record<string, unknown>} Body */
/** @typedef {{ first: Cell, last: Cell, members: object }} Run  of cells in a row that are alike */

/** How many steps of a shift are planned at a time. */
export const HORIZON = 20;

/** Rows of text where every cost is one digit, which is the shortest and the most readable form. */
const mazeFields = cached(
  /** @param {Float64Array} costs @returns {MazeFields} */
  (costs, { rows, cols }) => {
    const starts = Array.from({ length: rows }, (_, row) => row * cols);
    const symbols = new TextEncoder().encode("#.23456789");
    const bytes = new Uint8Array(costs.length);
    /** @type {Record<string, number>} */
    const terrain = {};
    for (let i = 0; i < costs.length; i++) {
      const cost = costs[i];
      if (!Number.isInteger(cost) || cost >= symbols.length) {
        return { costs: "values", maze: starts.map((start) => [...costs.subarray(start, start + cols)]) };
      }
      if (cost !== WALL && cost !== FLOOR) terrain[cost] = cost;
      bytes[i] = symbols[cost];
    }
    const text = new TextDecoder().decode(bytes);
    const maze = starts.map((start) => text.slice(start, start + cols));
    return Object.keys(terrain).length > 0 ? { costs: terrain, maze } : { maze };
  },
);

/** @param {Scene} scene @param {number} mask @param {number} bits @param {object} members @returns {Run[]} */
function runsOf(scene, mask, bits, members) {
  const { sides, cols } = scene;
  const runs = [];
  for (let i = 0; i < sides.length; i++) {
    if ((sides[i] & mask) !== bits) continue;
    const first = cellOf(scene, i);
    while ((i + 1) % cols > 0 && (sides[i + 1] & mask) === bits) i++;
    runs.push({ first, last: cellOf(scene, i), members });
  }
  return runs;
}

const sideRuns = cached((/** @type {Uint16Array} */ _, scene) => {
  /** @type {[number, object][]} */
  const fenceKinds = [[BOTH, {}], [IN, { blocks: "in" }], [OUT, { blocks: "out" }]];
  return {
    fences: (hasFences(scene) ? SIDES : []).flatMap((side) =>
      fenceKinds.flatMap(([bits, kind]) => runsOf(scene, BOTH << side, bits << side, { sides: SIDE_LETTERS[side], ...kind })),
    ),
    lanes: (hasLanes(scene) ? SIDES : []).flatMap((side) =>
      runsOf(scene, LANE << side, LANE << side, { direction: SIDE_LETTERS[side] }),
    ),
  };
});

/**
 * All of a scene, whether or not one operation would take it all. readScene() undoes it.
 * @param {Scene} scene
 * @returns {Body}
 */
export function writeScene(scene) {
  const point = (/** @type {Cell} */ cell) => writeCell(scene, cell);
  const area = (/** @type {Run} */ { first, last, members }) => ({
    ...(first[1] === last[1] ? { cell: point(first) } : { rect: [...point(first), ...point(last)] }),
    ...members,
  });
  const { clearance_distance: distance, clearance_cost: cost = 1, smooth, ...rules } = scene.rules;
  const { fences, lanes } = sideRuns(scene.sides, scene);
  const destinations = scene.destinations.map(point);
  const fields = {
    source: point(scene.source),
    ...(destinations.length === 1 ? { destination: destinations[0] } : { destinations }),
    via: scene.stops.map(point),
    agents: scene.agents.map(({ source, destination }) => ({ source: point(source), destination: point(destination) })),
    ...rules,
    ...(distance && { clearance: { distance, cost } }),
    ...(scene.frame && { frame: scene.frame }),
    ...(scene.offset && { offset: scene.offset }),
    output: smooth ? ["moves", "smooth"] : ["moves"],
    links: scene.links.map((link) => ({ ...link, from: point(link.from), to: point(link.to) })),
    one_way: lanes.map(area),
    fences: fences.map(area),
  };
  const given = Object.entries(fields).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return { ...Object.fromEntries(given), ...mazeFields(scene.costs, scene) };
}

/** @param {Body} body @param {string[]} names @returns {Body} */
function without(body, names) {
  for (const name of names) delete body[name];
  return body;
}

const ENDS = ["source", "destination", "destinations", "via"];
const PAGE_RULES = ["field", "shift", "watch"];

/**
 * For the next steps of a shift.
 * @param {Scene} scene
 * @param {{ source: Cell, goals: Cell[] }[]} agents
 * @returns {{ path: string, body: Body }}
 */
export function shiftRequestOf(scene, agents) {
  const point = (/** @type {Cell} */ cell) => writeCell(scene, cell);
  const spelled = agents.map(({ source, goals }) => ({ source: point(source), goals: goals.map(point) }));
  return { path: "v1/fleet/next", body: without({ horizon: HORIZON, ...writeScene(scene), agents: spelled }, [...PAGE_RULES, ...ENDS]) };
}

/**
 * The question that the scene asks: for a route, a fleet's plans, or the first steps of a shift.
 * @param {Scene} scene
 * @returns {{ path: string, body: Body }}
 */
export function requestOf(scene) {
  if (isShift(scene)) return shiftRequestOf(scene, scene.agents.map(({ source, destination }) => ({ source, goals: [destination] })));
  const body = without(writeScene(scene), PAGE_RULES);
  if (scene.agents.length > 0) return { path: "v1/fleet", body: without(body, ENDS) };
  const { watch } = scene.rules;
  if (watch) Object.assign(body, { algorithm: watch, output: [body.output, "visited"].flat() });
  return { path: "v1/solve", body: without(body, ["improve_ms"]) };
}

/**
 * For the cost from the start to every cell.
 * @param {Scene} scene
 * @returns {Body}
 */
export function fieldRequestOf(scene) {
  const { body } = requestOf(scene);
  const aboutRoutes = ["optimize_order", "fewest_turns", "closest", "heading", "algorithm", "output"];
  return without({ ...body, sources: [body.source] }, [...ENDS, ...aboutRoutes]);
}
