// The buttons around the board. The rarer tools are in a second row, which opens when it is needed.

import { byId, onClick, setText } from "./dom.js";
import { exclusionsOf } from "./exclusions.js";
import { hasFences, hasLanes } from "./sides.js";
import { canRedo, canUndo, on, redo, state, undo, update } from "./state.js";
import { ZOOM_STEP, fit, zoomBy } from "./viewport.js";

const moreButton = byId("more", HTMLButtonElement);
const moreRow = byId("more-tools", HTMLElement);

export const toolButtons = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName("tool"))];

/** @returns {HTMLInputElement} */
function currentButton() {
  return toolButtons.find((button) => button.checked) ?? toolButtons[0];
}

/** @returns {string} */
export function currentTool() {
  return currentButton().value;
}

/** @param {boolean} open */
function showMore(open) {
  moreRow.hidden = !open;
  moreButton.setAttribute("aria-expanded", String(open));
  if (!open && moreRow.contains(currentButton())) pickTool(toolButtons[0]);
}

/** @param {HTMLInputElement} button */
export function pickTool(button) {
  if (button.disabled) return;
  button.checked = true;
  if (moreRow.contains(button)) showMore(true);
  setText("tool-help", button.parentElement?.title ?? "");
  update({ sketch: null }, "picture");
}

let wasPlain = true;

function followScene() {
  const { scene } = state;
  const excluded = exclusionsOf(scene);
  for (const button of toolButtons) button.disabled = excluded.has(button.value);
  if (currentButton().disabled) pickTool(toolButtons[0]);
  const plain = !(scene.rules.hex || scene.rules.wrap || scene.links.length || scene.agents.length || hasFences(scene) || hasLanes(scene));
  if (wasPlain && !plain) showMore(true);
  wasPlain = plain;
  byId("undo", HTMLButtonElement).disabled = !canUndo();
  byId("redo", HTMLButtonElement).disabled = !canRedo();
}

export function startToolbar() {
  for (const button of toolButtons) button.addEventListener("change", () => pickTool(button));
  pickTool(toolButtons[0]);
  onClick("more", () => showMore(moreRow.hidden));
  onClick("undo", undo);
  onClick("redo", redo);
  onClick("zoom-in", () => zoomBy(ZOOM_STEP));
  onClick("zoom-out", () => zoomBy(1 / ZOOM_STEP));
  onClick("zoom-fit", fit);
  on("history", followScene);
}
