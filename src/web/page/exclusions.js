// The server says which features cannot be combined. The page sets the lesser one aside, says so, and
// keeps it for later.

import { FLOOR, WALL, cached, withStops } from "./scene.js";
import { FENCES, LANES, hasFences, hasLanes } from "./sides.js";

/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} Feature
 * @property {string[]} controls  the names of its rules and tools
 * @property {string} [when]  ends the sentence "Set aside …"
 * @property {(scene: Scene) => unknown} [isUsed]  by default, whether its first control is a rule of the scene
 * @property {string[]} [replaces]  controls that its question has no use for
 */

/**
 * By the server's names. Of two that conflict, the earlier one stays.
 * @type {Record<string, Feature>}
 */
const FEATURES = {
  fleet: {
    controls: ["agent"],
    when: "for a fleet",
    isUsed: (scene) => scene.agents.length,
    replaces: [
      "watch", "algorithm", "field", "optimize_order", "fewest_turns", "smooth", "closest", "turn_cost", "heading",
      "max_cost", "source", "destination", "stop",
    ],
  },
  visited: { controls: ["watch"], when: "while you watch a search", replaces: ["algorithm", "field"] },
  hex: { controls: ["hex"], when: "on hexagons" },
  fences: { controls: ["fence"], when: "between fences", isUsed: hasFences },
  one_way: { controls: ["lane"], when: "with one-way lanes", isUsed: hasLanes },
  wrap: { controls: ["wrap"], when: "where edges wrap" },
  turn_cost: { controls: ["turn_cost"], when: "with a turn cost" },
  via: { controls: ["stop"], isUsed: (scene) => scene.stops.length },
  diagonal: { controls: ["diagonal", "diagonal_cost"] },
  agent_size: { controls: ["agent_size"] },
  radius: { controls: ["radius"] },
  clearance: { controls: ["clearance_distance", "clearance_cost"] },
  optimize_order: { controls: ["optimize_order"] },
  fewest_turns: { controls: ["fewest_turns"] },
  smooth: { controls: ["smooth"] },
  field: { controls: ["field"] },
  costs: { controls: ["mud", "water"] },
};

/** @type {string[][]} */
let conflicts = [];

/** @param {string[][]} pairs  from /v1/info */
export function setConflicts(pairs) {
  conflicts = pairs;
}

/** @param {Scene} scene @param {string} first @param {string} second @returns {boolean} */
function inConflict(scene, first, second) {
  const terrainIsPreference = scene.rules.shift && first === "fleet" && second === "costs";
  return !terrainIsPreference && conflicts.some((pair) => pair.includes(first) && pair.includes(second));
}

/**
 * The rules and tools that cannot be used now, each with its reason.
 * @param {Scene} scene
 * @returns {Map<string, string>}
 */
export function exclusionsOf(scene) {
  /** @type {Map<string, string>} */
  const excluded = new Map();
  const names = Object.keys(FEATURES);
  names.forEach((name, rank) => {
    const { controls, when = "under these rules", isUsed, replaces = [] } = FEATURES[name];
    if (excluded.has(controls[0]) || !(isUsed ? isUsed(scene) : scene.rules[controls[0]])) return;
    const losers = names.slice(rank + 1).filter((other) => inConflict(scene, name, other));
    for (const control of [...replaces, ...losers.flatMap((loser) => FEATURES[loser].controls)]) {
      if (!excluded.has(control)) excluded.set(control, when);
    }
  });
  return excluded;
}

const withoutTerrain = cached((/** @type {Float64Array} */ costs) => {
  const plain = costs.map((cost) => (cost === WALL ? WALL : FLOOR));
  return plain.every((cost, i) => cost === costs[i]) ? costs : plain;
});

const [withoutFences, withoutLanes] = [FENCES, LANES].map((mask) =>
  cached((/** @type {Uint16Array} */ sides) => (sides.some((bits) => bits & mask) ? sides.map((bits) => bits & ~mask) : sides)),
);

/**
 * The scene without what is set aside. A part that loses nothing is the same object.
 * @param {Scene} scene
 * @returns {Scene}
 */
export function inEffect(scene) {
  const excluded = exclusionsOf(scene);
  const sides = excluded.has("fence") ? withoutFences(scene.sides, scene) : scene.sides;
  return {
    ...(excluded.has("stop") && scene.stops.length > 0 ? withStops(scene, []) : scene),
    costs: excluded.has("mud") ? withoutTerrain(scene.costs, scene) : scene.costs,
    sides: excluded.has("lane") ? withoutLanes(sides, scene) : sides,
    rules: Object.fromEntries(Object.entries(scene.rules).filter(([name]) => !excluded.has(name))),
  };
}
