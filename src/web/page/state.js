// What the page shows, its undo history, and the events by which modules hear of a change.

import { FLOOR, contains, filledScene } from "./scene.js";

/** @import { Cell, Scene } from "./scene.js" */
/** @import { Solution } from "./api.js" */

/** @typedef {{ costs: (number | null)[][], most: number }} Field */

/**
 * "question": the scene, an option or the key has changed, so the answers are out of date.
 * "picture": the board needs drawing. "cursor": only the cursor has moved.
 * @typedef {"question" | "picture" | "cursor"} Change
 */

const HISTORY_BYTES = 128e6;
const HISTORY_STEPS = 100;

export const state = {
  scene: filledScene(1, 1, FLOOR),
  /** Goes up whenever a cost changes; what is derived from the costs is cached under it. */
  revision: 0,
  /** @type {Solution | null} */
  solution: null,
  /** @type {Field | null} */
  field: null,
  /**
   * The cell under the mouse, or where the arrow keys have got to.
   * @type {Cell | null}
   */
  cursor: null,
};

/** @type {Scene[]} */
const history = [];
const events = new EventTarget();

/** @param {Change} change @param {() => void} listener */
export function on(change, listener) {
  events.addEventListener(change, () => listener());
}

/** @param {Change} change */
export function announce(change) {
  events.dispatchEvent(new Event(change));
  if (change === "question") announce("picture");
}

/** @param {Cell | null} cell */
export function moveCursor(cell) {
  state.cursor = cell;
  announce("cursor");
}

export function costsChanged() {
  state.revision += 1;
  announce("question");
}

/** @param {Scene} scene */
export function showScene(scene) {
  Object.assign(state, { scene, solution: null, field: null });
  if (state.cursor && !contains(scene, state.cursor)) state.cursor = null;
  costsChanged();
}

/** Call it before a change that undo() should take back. */
export function checkpoint() {
  const { costs, ...rest } = state.scene;
  history.push({ ...structuredClone(rest), costs: costs.slice() });
  const bytes = () => history.reduce((sum, scene) => sum + scene.costs.byteLength, 0);
  while (history.length > HISTORY_STEPS || (history.length > 1 && bytes() > HISTORY_BYTES)) {
    history.shift();
  }
}

/** @returns {boolean} */
export function canUndo() {
  return history.length > 0;
}

export function undo() {
  const scene = history.pop();
  if (scene) showScene(scene);
}
