// What can be dragged: the ends and the stops, or in a fleet the ends of each agent.

import { withStops } from "./scene.js";

/** @import { Cell, Scene } from "./scene.js" */

/**
 * @typedef {object} Marker
 * @property {"stop" | "source" | "destination"} kind
 * @property {number} index  in its list, or of its agent
 * @property {Cell} cell
 */

/** @param {Marker["kind"]} kind @param {Cell[]} cells @returns {Marker[]} */
function listed(kind, cells) {
  return cells.map((cell, index) => ({ kind, index, cell }));
}

/**
 * The topmost first. A fleet sets them aside.
 * @param {Scene} scene
 * @returns {Marker[]}
 */
export function routeMarkersOf({ source, destinations, stops }) {
  return [...listed("stop", stops).reverse(), ...listed("source", [source]), ...listed("destination", destinations)];
}

/**
 * The topmost first.
 * @param {Scene} scene
 * @returns {Marker[]}
 */
export function markersOf(scene) {
  if (scene.agents.length === 0) return routeMarkersOf(scene);
  const kinds = /** @type {const} */ (["source", "destination"]);
  return kinds.flatMap((kind) => listed(kind, scene.agents.map((agent) => agent[kind])));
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

/** @param {Scene} scene @param {Marker} marker @returns {Scene} the same scene for an end, which has to stay */
export function withoutMarker(scene, { kind, index }) {
  if (scene.agents.length > 0) return { ...scene, agents: scene.agents.filter((_, i) => i !== index) };
  return kind === "stop" ? withStops(scene, scene.stops.filter((_, i) => i !== index)) : scene;
}
