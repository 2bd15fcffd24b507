// The controls of the rules. Each has the name of its rule, and shows the scene's.

import { byId, controlsIn, onClick, setText } from "./dom.js";
import { exclusionOf } from "./exclusions.js";
import { WALL, withRules } from "./scene.js";
import { commit, on, state } from "./state.js";
import { formatList } from "./text.js";
import { nameInPage } from "./wording.js";

/** @import { Rules, Scene } from "./scene.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

const controls = ["rules", "world-rules"].flatMap((id) => controlsIn(byId(id, HTMLElement)));
const more = byId("more-rules", HTMLDetailsElement);

/** These measure one map, and would be wrong on the next. */
const OF_ONE_MAP = ["coordinates", "radius", "clearance_distance", "clearance_cost", "snap", "max_cost", "heading"];

/** @param {Scene} scene @returns {Rules} */
export function rulesForNextMaze(scene) {
  return withRules(scene, Object.fromEntries(OF_ONE_MAP.map((name) => [name, ""]))).rules;
}

/** @param {Control} control @returns {Rules[string]} */
function valueOf(control) {
  if (control instanceof HTMLSelectElement) return control.value;
  if (control.type === "checkbox") return control.checked;
  return control.value && Number(control.value);
}

/** @param {Scene} scene @returns {boolean} */
function hasSolidBorder({ costs, rows, cols }) {
  for (let row = 0; row < rows; row++) {
    const stride = row === 0 || row === rows - 1 ? 1 : Math.max(1, cols - 1);
    for (let col = 0; col < cols; col += stride) if (costs[row * cols + col] !== WALL) return false;
  }
  return true;
}

/** @returns {string} */
function remark() {
  const { scene, shown } = state;
  const aside = Object.keys(scene.rules).filter((name) => !(name in shown.rules)).map(nameInPage);
  if (scene.costs !== shown.costs) aside.push("the costs of terrain");
  if (scene.sides !== shown.sides) aside.push("fences and one-way lanes");
  if (aside.length > 0) return `Set aside ${exclusionOf(scene).when}: ${formatList(aside)}.`;
  return shown.rules.wrap && hasSolidBorder(shown) ? "The border is all wall. Erase a cell on two facing edges to cross." : "";
}

export function showRules() {
  const { rules, frame } = state.scene;
  const excluded = exclusionOf(state.scene).names;
  for (const control of controls) {
    const value = rules[control.name] ?? "";
    control.disabled = excluded.includes(control.name);
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = Boolean(value);
    else if (valueOf(control) !== value || control instanceof HTMLSelectElement) control.value = String(value);
  }
  // No rule may work unseen.
  more.open ||= controlsIn(more).some(({ name }) => name in rules);
  byId("units", HTMLElement).hidden = !frame;
  byId("reset-rules", HTMLElement).hidden = Object.keys(rules).length === 0;
  setText("rules-note", remark());
}

export function startRules() {
  for (const control of controls) {
    control.addEventListener("input", () => commit(withRules(state.scene, { [control.name]: valueOf(control) })));
  }
  onClick("reset-rules", () => commit({ ...state.scene, rules: {} }));
  on("scene", showRules);
}
