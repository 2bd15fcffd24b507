// The controls of the rules. Each has the name of its rule, and shows the scene's.

import { byId, controlsIn, onClick, setText } from "./dom.js";
import { exclusionsOf } from "./exclusions.js";
import { WALL, withRules } from "./scene.js";
import { BLANK, commit, on, state } from "./state.js";
import { formatList } from "./text.js";
import { nameInPage } from "./wording.js";

/** @import { Rules, Scene } from "./scene.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

const controls = ["rules", "world-rules", "player"].flatMap((id) => controlsIn(byId(id, HTMLElement)));
/** Reset is for the rules under its heading. The units are the map's own. */
const RESET = controlsIn(byId("rules", HTMLElement)).map(({ name }) => name).filter((name) => name !== "coordinates");
const more = byId("more-rules", HTMLDetailsElement);

/** These measure one map, and would be wrong on the next. */
const OF_ONE_MAP = ["coordinates", "radius", "clearance_distance", "clearance_cost", "snap", "max_cost", "heading"];

/** @param {Scene} scene @param {string[]} names @returns {Scene} */
function withoutRules(scene, names) {
  return withRules(scene, Object.fromEntries(names.map((name) => [name, ""])));
}

/** @param {Scene} scene @returns {Rules} */
export function rulesForNextMaze(scene) {
  return withoutRules(scene, OF_ONE_MAP).rules;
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

/** @returns {string} what the scene has set aside, if anything */
export function describeExclusions() {
  const { scene, shown } = state;
  const excluded = exclusionsOf(scene);
  const aside = Object.keys(scene.rules).map((name) => [excluded.get(name), nameInPage(name)]);
  if (scene.stops !== shown.stops) aside.push([excluded.get("stop"), "the stops"]);
  if (scene.costs !== shown.costs) aside.push([excluded.get("mud"), "the costs of terrain"]);
  if (scene.sides !== shown.sides) aside.push([excluded.get("fence") ?? excluded.get("lane"), "fences and one-way lanes"]);
  const sentences = [...new Set(excluded.values())].flatMap((when) => {
    const names = aside.filter(([reason]) => reason === when).map(([, name]) => String(name));
    return names.length > 0 ? `Set aside ${when}: ${formatList(names)}.` : [];
  });
  return sentences.join(" ");
}

/** @returns {string} */
function remark() {
  const cannotWrap = state.shown.rules.wrap && hasSolidBorder(state.shown);
  return describeExclusions() || (cannotWrap ? "The border is all wall. Erase a cell on two facing edges to cross." : "");
}

function showRules() {
  const { rules, frame } = state.scene;
  const excluded = exclusionsOf(state.scene);
  for (const control of controls) {
    const value = rules[control.name] ?? "";
    control.disabled = excluded.has(control.name);
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = Boolean(value);
    else if (valueOf(control) !== value || control instanceof HTMLSelectElement) control.value = String(value);
  }
  // No rule may work unseen.
  more.open ||= controlsIn(more).some(({ name }) => name in rules);
  byId("units", HTMLElement).hidden = !frame;
  byId("reset-rules", HTMLElement).hidden = !RESET.some((name) => name in rules);
  setText("rules-note", remark());
}

export function startRules() {
  for (const control of controls) {
    control.addEventListener("input", () => state.scene === BLANK || commit(withRules(state.scene, { [control.name]: valueOf(control) })));
  }
  onClick("reset-rules", () => commit(withoutRules(state.scene, RESET)));
  on("scene", showRules);
}
