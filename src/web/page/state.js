// What the page shows, its undo history, and the events by which modules hear of a change.

import { inEffect } from "./exclusions.js";
import { FLOOR, contains, filledScene, sameScene } from "./scene.js";

/** @import { Answer, Fleet, Solution } from "./api.js" */
/** @import { Cell, Scene } from "./scene.js" */
/** @import { Leg } from "./shift.js" */
/** @import { Trace } from "./trace.js" */

/** @typedef {{ costs: (number | null)[][], most: number }} Field */
/** @typedef {"" | "key" | "wrong_key" | "gone" | "busy"} Outage */
/** @typedef {{ label: string, run: () => void }} Action */
/** @typedef {{ title?: string, text: string, actions?: Action[] }} Message */

/**
 * The answer about `scene`, with its route ready to draw; or why there is none.
 * @typedef {object} Outcome
 * @property {Scene} scene
 * @property {Answer<Solution> & { onGrid?: Trace, anyAngle?: Trace, visited?: Int32Array }} [route]
 * @property {Answer<Fleet>} [fleet]
 * @property {Leg} [leg]
 * @property {Message} [failure]
 */

/**
 * "scene": another is on show. "history": an edit is complete, or was undone or redone.
 * "status": what there is to say has changed. "picture": the board needs drawing.
 * "cursor": only the cursor has moved. "key": an API key was entered. "leg": a shift needs its next steps.
 * @typedef {"scene" | "history" | "status" | "picture" | "cursor" | "key" | "leg"} Change
 */

const HISTORY_BYTES = 128e6;
const HISTORY_STEPS = 100;

/** On show until the first scene comes. */
export const BLANK = filledScene(1, 1, FLOOR);

export const state = {
  scene: BLANK,
  /** The scene without what its rules set aside: this is drawn, and asked about. */
  shown: BLANK,
  outcome: /** @type {Outcome | null} */ (null),
  /** Whether the outcome is missing or about an earlier scene. */
  solving: true,
  field: /** @type {Field | null} */ (null),
  /** Why requests have to wait, if they do. */
  outage: /** @type {Outage} */ (""),
  /** A file that is being read, or was refused. */
  opening: /** @type {{ name: string, refusal?: Message } | null} */ (null),
  /** Whether a new maze is on its way. */
  generating: false,
  /** What there is to say about the scene's file. */
  advice: /** @type {Message[]} */ ([]),
  /** A remark, which is shown for as long as it holds. */
  notice: /** @type {Message & { holds: (scene: Scene) => boolean } | null} */ (null),
  /** The cell under the mouse, or that was last touched, or where the arrow keys have got to. */
  cursor: /** @type {Cell | null} */ (null),
  /** A link or an agent that is being drawn. */
  sketch: /** @type {{ from: Cell, to: Cell } | null} */ (null),
  /** Whether a drag is editing the scene. Anything that settles or cancels the edit ends it. */
  dragging: false,
  /** How many cells of a search are on show. */
  visitedCount: 0,
};

const events = new EventTarget();

/** @param {Change} change @param {() => void} listener @param {AddEventListenerOptions} [options] */
export function on(change, listener, options) {
  events.addEventListener(change, () => listener(), options);
}

/** @param {Partial<typeof state>} changes @param {...Change} news */
export function update(changes, ...news) {
  Object.assign(state, changes);
  for (const change of news) events.dispatchEvent(new Event(change));
}

/**
 * Says something until the scene changes.
 * @param {Message} message
 */
export function tell(message) {
  const about = state.scene;
  update({ notice: { ...message, holds: (scene) => scene === about } }, "status");
}

/** The scene as of the last complete edit. */
let committed = BLANK;
/** @type {Scene[]} */
const past = [];
/** @type {Scene[]} */
const future = [];

/** @returns {number} */
function historyBytes() {
  const arrays = new Set(past.flatMap(({ costs, sides }) => [costs, sides]));
  return [...arrays].reduce((sum, array) => sum + array.byteLength, 0);
}

/**
 * Shows a scene in the middle of an edit, which commit() completes.
 * @param {Scene} scene
 */
export function preview(scene) {
  if (sameScene(scene, state.scene) && state.scene !== BLANK) return;
  const cursor = state.cursor && contains(scene, state.cursor) ? state.cursor : null;
  update({ scene, shown: inEffect(scene), cursor }, "scene", "status", "picture");
}

/** Shows the scene again, since what it has to set aside has changed. */
export function reconsider() {
  if (state.scene === BLANK) return;
  update({ shown: inEffect(state.scene) }, "scene", "status", "picture");
  if (!state.dragging) update({}, "history");
}

/** Takes back what was only previewed or sketched. */
export function cancel() {
  update({ dragging: false, sketch: null }, "picture");
  if (committed !== BLANK) preview(committed);
}

/** @param {Scene} scene */
function settleOn(scene) {
  preview(scene);
  committed = state.scene;
  update({ dragging: false, sketch: null }, "history", "picture");
}

/**
 * Makes one step of the history, unless nothing has changed.
 * @param {Scene} scene
 */
export function commit(scene = state.scene) {
  if (committed !== BLANK) {
    if (sameScene(scene, committed)) return cancel();
    past.push(committed);
  }
  while (past.length > HISTORY_STEPS || (past.length > 1 && historyBytes() > HISTORY_BYTES)) past.shift();
  future.length = 0;
  settleOn(scene);
}

/**
 * Corrects the latest edit, without a step of its own.
 * @param {Scene} scene
 */
export function amend(scene) {
  if (state.dragging) return preview(scene);
  if (past.length > 0 && sameScene(past[past.length - 1], scene)) past.pop();
  settleOn(scene);
}

/**
 * In the middle of an edit, it only cancels that.
 * @param {Scene[]} from
 * @param {Scene[]} to
 */
function travel(from, to) {
  if (state.dragging || state.sketch) return cancel();
  const scene = from.pop();
  if (!scene) return;
  to.push(committed);
  settleOn(scene);
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
