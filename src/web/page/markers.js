// What can be dragged: the ends and the stops, or in a fleet the ends of each agent.

/** @import { Cell, Scene } from "./scene.js" */

/**
 * @typedef {object} Marker
 * @property {"stop" | "source" | "destination"} kind
 * @property {number} index  in its list, or of its agent
 * @property {Cell} cell
 */

/**
 * The topmost first.
 * @param {Scene} scene
 * @returns {Marker[]}
 */
export function markersOf({ source, destinations, stops, agents }) {
  /** @param {Marker["kind"]} kind @param {Cell[]} cells */
  const listed = (kind, cells) => cells.map((cell, index) => ({ kind, index, cell }));
  if (agents.length > 0) {
    const kinds = /** @type {const} */ (["source", "destination"]);
    return kinds.flatMap((kind) => listed(kind, agents.map((agent) => agent[kind])));
  }
  return [...listed("stop", stops).reverse(), ...listed("source", [source]), ...listed("destination", destinations)];
}

/** @param {Scene} scene @param {Marker} marker @param {Cell} cell @returns {Scene} */
export function withMarkerAt(scene, { kind, index }, cell) {
  if (scene.agents.length > 0) {
    return { ...scene, agents: scene.agents.map((agent, i) => (i === index ? { ...agent, [kind]: cell } : agent)) };
  }
  if (kind === "source") return { ...scene, source: cell };
  const list = kind === "stop" ? "stops" : "destinations";
  return { ...scene, [list]: scene[list].map((old, i) => (i === index ? cell : old)) };
}
