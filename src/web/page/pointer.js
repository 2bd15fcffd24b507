// The mouse and fingers on the board. One uses the tool; two fingers, or another button, move the view.

import { contains, markersOf } from "./scene.js";
import { moveCursor, state, undo } from "./state.js";
import { beginStroke, currentTool } from "./tools.js";
import { canvas, cellAt, centreOf, markerRadius, panBy, zoomBy } from "./viewport.js";

/** @import { Cell } from "./scene.js" */
/** @import { Stroke } from "./tools.js" */
/** @import { Point } from "./viewport.js" */

const FINGER_RADIUS = 18;

/**
 * Where each pointer that is down was last seen.
 * @type {Map<number, Point>}
 */
const pressed = new Map();
/** @type {Stroke | null} */
let stroke = null;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {Point} a @param {Point} b @returns {number} */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {PointerEvent} event @returns {Cell | undefined} */
function markerUnder(event) {
  const reach = Math.max(markerRadius(), event.pointerType === "touch" ? FINGER_RADIUS : 0);
  const away = (/** @type {Cell} */ marker) => distance(centreOf(marker), pointOf(event));
  return markersOf(state.scene).filter((marker) => away(marker) <= reach).sort((a, b) => away(a) - away(b))[0];
}

/** @param {PointerEvent} event */
function press(event) {
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, pointOf(event));
  if (stroke) undo(); // it was only the first finger of a pinch
  stroke = pressed.size === 1 && event.button === 0 ? beginStroke(cellAt(pointOf(event)), markerUnder(event)) : null;
}

/** @param {PointerEvent} event */
function hover(event) {
  const cell = cellAt(pointOf(event));
  moveCursor(contains(state.scene, cell) ? cell : null);
  canvas.classList.toggle("grabbable", currentTool() === "pan" || markerUnder(event) !== undefined);
}

/** @param {PointerEvent} event */
function move(event) {
  if (event.pointerType !== "touch") hover(event);
  const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
  if (!from) return;
  pressed.set(event.pointerId, to);
  const other = [...pressed.values()].find((point) => point !== to);
  if (stroke) stroke.moveTo(cellAt(to));
  else if (other) pinch(other, from, to);
  else panBy(to[0] - from[0], to[1] - from[1]);
}

/** @param {Point} still @param {Point} from @param {Point} to */
function pinch(still, from, to) {
  /** @type {Point} */
  const between = [(still[0] + from[0]) / 2, (still[1] + from[1]) / 2];
  zoomBy(distance(still, to) / Math.max(1, distance(still, from)), between);
  panBy((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
}

/** @param {PointerEvent} event */
function release(event) {
  pressed.delete(event.pointerId);
  stroke?.finish?.();
  stroke = null;
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
  zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), pointOf(event));
}

export function startPointer() {
  canvas.addEventListener("pointerdown", press);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => moveCursor(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
