// Makes a scene of a request whose maze is spelled in costs, as the page and `output=maze` spell it.

import { readCell } from "./points.js";
import { FLOOR, WALL, cellLength, filledScene, setCost, withRules } from "./scene.js";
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
 * @property {(Area & { sides: string, blocks?: "both" | "in" | "out" })[]} [fences]
 * @property {(Area & { direction: string })[]} [one_way]
 * @property {{ from: Spelling, to: Spelling }[]} [links]
 * @property {{ source: Spelling, destination?: Spelling, goals?: (Spelling | { cell: Spelling })[] }[]} [agents]
 * @property {{ distance: number, cost: number }} [clearance]
 * @property {Frame} [frame]
 * @property {Cell} [offset]
 * @property {string} [coordinates]
 * @property {string | string[]} [output]
 */
/** @typedef {KnownFields & Record<string, unknown>} Fields */

/** The fields that are rules of a scene under their own names. The last three are the page's own. */
export const RULE_FIELDS = [
  "diagonal", "diagonal_cost", "algorithm", "agent_size", "optimize_order", "fewest_turns", "closest", "hex", "wrap",
  "turn_cost", "heading", "max_cost", "radius", "snap", "improve_ms", "field", "shift", "watch",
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
    ...(fields.output?.includes("visited") && { watch: String(fields.algorithm), algorithm: "" }),
    ...(fields.agents?.some((agent) => !agent.destination) && { shift: true }),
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
 * Whether the unit covers a cell when it stands on one of its own markers.
 * @param {Scene} scene
 * @param {Cell} cell
 * @returns {boolean}
 */
function isCovered(scene, [row, col]) {
  const [size, radius] = [Number(scene.rules.agent_size ?? 1), Number(scene.rules.radius ?? 0) / cellLength(scene)];
  /** @param {number} at @param {number} first */
  const outside = (at, first) => Math.max(0, first - at, at - (first + size - 1));
  const markers = [scene.source, ...scene.destinations, ...scene.stops];
  return markers.some(([top, left]) => Math.hypot(outside(row, top), outside(col, left)) <= radius);
}

/**
 * Throws if the fields make no scene.
 * @param {Fields} fields
 * @returns {Scene}
 */
export function readScene(fields) {
  const scene = withRules({ ...sceneOfMaze(fields.maze), frame: fields.frame, offset: fields.offset }, rulesOf(fields));
  const cell = (/** @type {Spelling} */ point) => readCell(scene, point, fields.coordinates);

  /** @param {Area} area @param {(cell: Cell) => void} visit */
  function eachCell({ cell: point = [], rect }, visit) {
    const [a, b] = rect ? [cell(rect.slice(0, 2)), cell(rect.slice(2))] : [cell(point), cell(point)];
    for (let row = Math.min(a[0], b[0]); row <= Math.max(a[0], b[0]); row++) {
      for (let col = Math.min(a[1], b[1]); col <= Math.max(a[1], b[1]); col++) visit([row, col]);
    }
  }

  scene.source = cell(fields.source);
  scene.destinations = (fields.destinations ?? (fields.destination ? [fields.destination] : [])).map(cell);
  scene.stops = fields.via?.map(cell) ?? [];
  scene.agents = (fields.agents ?? []).map(({ source, destination, goals: [goal = source] = [] }) => ({
    source: cell(source),
    destination: cell(destination ?? ("cell" in goal ? goal.cell : goal)),
  }));
  scene.links = fields.links?.map((link) => ({ ...link, from: cell(link.from), to: cell(link.to) })) ?? [];
  fields.one_way?.forEach((area) => eachCell(area, (at) => addLane(scene, at, SIDE_LETTERS.indexOf(area.direction))));
  for (const area of fields.fences ?? []) {
    const blocks = { both: BOTH, in: IN, out: OUT }[area.blocks ?? "both"];
    for (const letter of area.sides) eachCell(area, (at) => addFence(scene, at, SIDE_LETTERS.indexOf(letter), blocks));
  }

  const others = fields.occupied?.map(cell).filter((at) => !isCovered(scene, at)) ?? [];
  for (const at of others.concat(fields.blocked?.map(cell) ?? [])) setCost(scene, at, WALL);
  return scene;
}
