// What the API does not combine. The page sets the lesser part aside, says so, and keeps it for later.

import { FLOOR, WALL, cached } from "./scene.js";

/** @import { Scene } from "./scene.js" */

const ROUND_OR_DIAGONAL = ["diagonal", "diagonal_cost", "agent_size", "radius", "clearance_distance", "clearance_cost"];

/**
 * The names are those of rules and tools.
 * @type {{ when: string, holds: (scene: Scene) => unknown, names: string[] }[]}
 */
const EXCLUSIONS = [
  {
    when: "for a fleet",
    holds: (scene) => scene.agents.length,
    names: [
      ...ROUND_OR_DIAGONAL, "hex", "algorithm", "field", "optimize_order", "fewest_turns", "smooth", "closest",
      "turn_cost", "heading", "max_cost", "mud", "water", "source", "destination", "stop",
    ],
  },
  {
    when: "on hexagons",
    holds: (scene) => scene.rules.hex,
    names: [...ROUND_OR_DIAGONAL, "wrap", "turn_cost", "smooth", "fence", "lane"],
  },
  { when: "with a turn cost", holds: (scene) => scene.rules.turn_cost, names: ["optimize_order", "fewest_turns", "field"] },
];

/** @param {Scene} scene @returns {{ when: string, names: string[] }} */
export function exclusionOf(scene) {
  return EXCLUSIONS.find(({ holds }) => holds(scene)) ?? { when: "", names: [] };
}

const withoutTerrain = cached((/** @type {Float64Array} */ costs) => {
  const plain = costs.map((cost) => (cost === WALL ? WALL : FLOOR));
  return plain.every((cost, i) => cost === costs[i]) ? costs : plain;
});

const withoutSides = cached((/** @type {Uint16Array} */ sides) =>
  sides.some(Boolean) ? new Uint16Array(sides.length) : sides,
);

/**
 * The scene without what is set aside. A part that loses nothing is the same object.
 * @param {Scene} scene
 * @returns {Scene}
 */
export function inEffect(scene) {
  const { names } = exclusionOf(scene);
  return {
    ...scene,
    costs: names.includes("mud") ? withoutTerrain(scene.costs, scene) : scene.costs,
    sides: names.includes("fence") ? withoutSides(scene.sides, scene) : scene.sides,
    rules: Object.fromEntries(Object.entries(scene.rules).filter(([name]) => !names.includes(name))),
  };
}
