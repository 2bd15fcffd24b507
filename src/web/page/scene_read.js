// Makes a scene of a request whose maze is spelled in costs, as the page and `output=maze` spell it.

import { readCell } from "./points.js";
import { FLOOR, WALL, filledScene, sameCell, setCost, withRules } from "./scene.js";
import { BOTH, IN, OUT, SIDE_LETTERS, addFence, addLane } from "./sides.js";

/** @import { Spelling } from "./points.js" */
/** @import { Cell, Frame, Rules, Scene } from "./scene.js" */
/** @typedef {{ cell?: Spelling, rect?: number[] }} Area */

/**
 * @typedef {object} KnownFields
 * @property {string[] | number[][]} maze
 * @property {Spelling} source
 * @property {Spelling} [destination]
 * @property {Spelling[]} [destinations]
 * @property {Spelling[]} [via]
 * @property {Spelling[]} [blocked]
 * @property {Spelling[]} [occupied]
 * @property {(Area & { cost: number })[]} [edits]
 * @property {(Area & { sides: string, blocks?: "both" | "in" | "out" })[]} [fences]
 * @property {(Area & { direction: string })[]} [one_way]
 * @property {{ from: Spelling, to: Spelling }[]} [links]
 * @property {{ source: Spelling, destination: Spelling }[]} [agents]
 * @property {{ distance: number, cost: number }} [clearance]
 * @property {Frame} [frame]
 * @property {Cell} [offset]
 * @property {string} [coordinates]
 * @property {string | string[]} [output]
 */
/** @typedef {KnownFields & Record<string, unknown>} Fields */

/** The fields that are rules of a scene under their own names. `field` is the page's own. */
export const RULE_FIELDS = [
  "diagonal", "diagonal_cost", "algorithm", "agent_size", "optimize_order", "fewest_turns", "closest", "hex", "wrap",
  "turn_cost", "heading", "max_cost", "radius", "snap", "improve_ms", "field",
];

/** @param {Fields} fields @returns {Rules} */
function rulesOf(fields) {
  const given = RULE_FIELDS.map((name) => [name, fields[name] ?? ""]);
  return {
    ...Object.fromEntries(given.filter(([, value]) => value !== "auto" && value !== "never")),
    clearance_distance: fields.clearance?.distance ?? "",
    clearance_cost: fields.clearance?.cost ?? "",
    coordinates: fields.coordinates === "world" && "world",
    smooth: fields.output?.includes("smooth") ?? false,
  };
}

/** @param {Fields["maze"]} maze @returns {Scene} */
function sceneOfMaze(maze) {
  const scene = filledScene(maze.length, maze[0].length, WALL);
  maze.forEach((line, row) => {
    for (let col = 0; col < scene.cols; col++) {
      const value = line[col];
      scene.costs[row * scene.cols + col] = value === "." ? FLOOR : Number(value) || WALL;
    }
  });
  return scene;
}

/**
 * Throws if the fields make no scene.
 * @param {Fields} fields
 * @returns {Scene}
 */
export function readScene(fields) {
  const scene = { ...sceneOfMaze(fields.maze), frame: fields.frame };
  const cell = (/** @type {Spelling} */ point) => readCell(scene, point, fields.coordinates, fields.offset);

  /** @param {Area} area @param {(cell: Cell) => void} visit */
  function eachCell({ cell: point = [], rect }, visit) {
    const [a, b] = rect ? [cell(rect.slice(0, 2)), cell(rect.slice(2))] : [cell(point), cell(point)];
    for (let row = Math.min(a[0], b[0]); row <= Math.max(a[0], b[0]); row++) {
      for (let col = Math.min(a[1], b[1]); col <= Math.max(a[1], b[1]); col++) visit([row, col]);
    }
  }

  scene.source = cell(fields.source);
  scene.destinations = (fields.destinations?.length ? fields.destinations : [fields.destination ?? []]).map(cell);
  scene.stops = fields.via?.map(cell) ?? [];
  scene.agents = fields.agents?.map((agent) => ({ source: cell(agent.source), destination: cell(agent.destination) })) ?? [];
  scene.links = fields.links?.map((link) => ({ ...link, from: cell(link.from), to: cell(link.to) })) ?? [];
  fields.one_way?.forEach((area) => eachCell(area, (at) => addLane(scene, at, SIDE_LETTERS.indexOf(area.direction))));
  for (const area of fields.fences ?? []) {
    const blocks = { both: BOTH, in: IN, out: OUT }[area.blocks ?? "both"];
    for (const letter of area.sides) eachCell(area, (at) => addFence(scene, at, SIDE_LETTERS.indexOf(letter), blocks));
  }

  fields.edits?.forEach((edit) => eachCell(edit, (at) => setCost(scene, at, edit.cost)));
  const ownCells = [scene.source, ...scene.destinations, ...scene.stops];
  const others = fields.occupied?.map(cell).filter((at) => !ownCells.some((own) => sameCell(own, at))) ?? [];
  for (const at of others.concat(fields.blocked?.map(cell) ?? [])) setCost(scene, at, WALL);
  return withRules(scene, rulesOf(fields));
}
