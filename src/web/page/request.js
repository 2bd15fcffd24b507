// The scene and the form of rules, as request bodies. Whatever is at its default is left out.

import { byId } from "./dom.js";
import { FLOOR, WALL } from "./scene.js";
import { state } from "./state.js";

/** @import { Scene } from "./scene.js" */
/**
 * @typedef {{ maze: string[] | number[][], costs?: Record<string, number> | "values" }} MazeFields
 */
/** @typedef {{ diagonal?: string, diagonal_cost?: number, agent_size?: number }} Rules */

export const optionsForm = byId("options", HTMLFormElement);

/**
 * The value of a field; "" if it is blank or unchecked.
 * @param {string} name
 * @returns {string}
 */
export function option(name) {
  return String(new FormData(optionsForm).get(name) ?? "");
}

/**
 * Rows of text where every cost is one digit, which is the shortest and the most readable form.
 * @param {Scene} scene
 * @returns {MazeFields}
 */
function encodeMaze({ rows, cols, costs }) {
  const starts = Array.from({ length: rows }, (_, row) => row * cols);
  const symbols = new TextEncoder().encode("#.23456789");
  const bytes = new Uint8Array(costs.length);
  /** @type {Record<string, number>} */
  const terrain = {};
  for (let i = 0; i < costs.length; i++) {
    const cost = costs[i];
    if (!Number.isInteger(cost) || cost >= symbols.length) {
      return { maze: starts.map((start) => [...costs.subarray(start, start + cols)]), costs: "values" };
    }
    if (cost !== WALL && cost !== FLOOR) terrain[cost] = cost;
    bytes[i] = symbols[cost];
  }
  const text = new TextDecoder().decode(bytes);
  const maze = starts.map((start) => text.slice(start, start + cols));
  return Object.keys(terrain).length > 0 ? { maze, costs: terrain } : { maze };
}

/** @type {{ revision: number, fields: MazeFields } | undefined} */
let encoded;

/** @returns {MazeFields} */
export function mazeFields() {
  if (encoded?.revision !== state.revision) encoded = { revision: state.revision, fields: encodeMaze(state.scene) };
  return encoded.fields;
}

/** @returns {Rules} */
export function rules() {
  const diagonal = option("diagonal");
  const [cost, size] = [option("diagonal_cost"), option("agent_size")];
  return {
    ...(diagonal !== "never" && { diagonal, ...(cost && { diagonal_cost: Number(cost) }) }),
    ...(size && { agent_size: Number(size) }),
  };
}

/**
 * The body for /v1/solve.
 * @param {string} algorithm
 * @returns {MazeFields & Record<string, unknown>}
 */
export function solveRequest(algorithm = option("algorithm")) {
  const { source, destination, stops } = state.scene;
  return {
    source,
    destination,
    ...(stops.length > 0 && { via: stops, ...(option("optimize_order") && { optimize_order: true }) }),
    ...rules(),
    ...(option("fewest_turns") && { fewest_turns: true }),
    ...(option("closest") && { closest: true }),
    ...(algorithm !== "auto" && { algorithm }),
    output: option("smooth") ? ["corners", "smooth"] : ["corners"],
    ...mazeFields(),
  };
}
