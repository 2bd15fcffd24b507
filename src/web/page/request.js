// A scene as the body of a request. Whatever is at its default is left out.

import { writeCell } from "./points.js";
import { FLOOR, WALL, cached, cellOf } from "./scene.js";
import { BOTH, IN, LANE, OUT, SIDES, SIDE_LETTERS } from "./sides.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @typedef {{ maze: string[] | number[][], costs?: Record<string, number> | "values" }} MazeFields */
/** @typedef {MazeFields & Record<string, unknown>} Body */
/** @typedef {{ first: Cell, last: Cell, members: object }} Run  of cells in a row that are alike */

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

const sideRuns = cached((/** @type {Uint16Array} */ sides, scene) => {
  const used = sides.some(Boolean) ? SIDES : [];
  /** @type {[number, object][]} */
  const fenceKinds = [[BOTH, {}], [IN, { blocks: "in" }], [OUT, { blocks: "out" }]];
  return {
    fences: used.flatMap((side) =>
      fenceKinds.flatMap(([bits, kind]) => runsOf(scene, BOTH << side, bits << side, { sides: SIDE_LETTERS[side], ...kind })),
    ),
    lanes: used.flatMap((side) => runsOf(scene, LANE << side, LANE << side, { direction: SIDE_LETTERS[side] })),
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
  const [only, second] = scene.destinations;
  const fields = {
    source: point(scene.source),
    ...(second ? { destinations: scene.destinations.map(point) } : { destination: point(only) }),
    via: scene.stops.map(point),
    agents: scene.agents.map(({ source, destination }) => ({ source: point(source), destination: point(destination) })),
    ...rules,
    ...(distance && { clearance: { distance, cost } }),
    ...(scene.frame && { frame: scene.frame }),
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

/**
 * The question that the scene asks: for a route, or for a fleet's plans.
 * @param {Scene} scene
 * @returns {{ path: string, body: Body }}
 */
export function requestOf(scene) {
  const body = writeScene(scene);
  if (scene.agents.length > 0) return { path: "v1/fleet", body: without(body, ["field", ...ENDS]) };
  return { path: "v1/solve", body: without(body, ["field", "improve_ms"]) };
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
