// Carries the user's work over to another reading of the same file.

import { agree, withRules } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/**
 * Whatever the user changed stays as it is, and the rest follows the new reading.
 * @param {Scene} original  as the file was read before
 * @param {Scene} edited  as the user has it now
 * @param {Scene} fresh  as the file is read now
 * @returns {Scene}
 */
export function carryOver(original, edited, fresh) {
  const ruleNames = Object.keys({ ...original.rules, ...edited.rules });
  const changedRules = ruleNames.filter((name) => original.rules[name] !== edited.rules[name]);
  const merged = withRules(fresh, Object.fromEntries(changedRules.map((name) => [name, edited.rules[name] ?? ""])));
  // Pixels have become rooms, say, so the work has no place to go.
  if (!agree(edited, fresh, ["rows", "cols"]) || !agree(original, fresh, ["rows", "cols"])) return merged;

  const changed = Object.keys({ ...edited.upload?.options, ...fresh.upload?.options })
    .filter((name) => edited.upload?.options[name] !== fresh.upload?.options[name]);
  // Naming one end can change the other's default, but the user meant only the one.
  const onlyAnEnd = changed.length === 1 && ["source", "destination"].includes(changed[0]);
  for (const part of /** @type {const} */ (["source", "destinations", "stops", "agents", "links"])) {
    const overruled = changed.includes(part === "destinations" ? "destination" : part);
    if (!overruled && (onlyAnEnd || !agree(original, edited, [part]))) Object.assign(merged, { [part]: edited[part] });
  }
  return {
    ...merged,
    costs: fresh.costs.map((cost, i) => (original.costs[i] === edited.costs[i] ? cost : edited.costs[i])),
    sides: fresh.sides.map((bits, i) => (original.sides[i] === edited.sides[i] ? bits : edited.sides[i])),
  };
}
