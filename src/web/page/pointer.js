// The mouse and fingers on the board. One uses the tool; two fingers, or another button, move the view.

import { moveCursor } from "./cursor.js";
import { between, cellUnder, distance } from "./geometry.js";
import { markersOf } from "./markers.js";
import { contains, sameCell } from "./scene.js";
import { cancel, state } from "./state.js";
import { holdStatusHeight } from "./status.js";
import { beginDrag, markerToCarry, tap } from "./stroke.js";
import { currentTool } from "./toolbar.js";
import { TOOLS } from "./tools.js";
import { agentRadius, canvas, centreOf, inMaze, markerRadius, panBy, zoomBy } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Marker } from "./markers.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Stroke } from "./stroke.js" */
/** @import { Spot } from "./tools.js" */

/** In pixels: how far a press may stray and still be a tap, and how near a finger grabs a marker. */
const MOUSE_SLOP = 4;
const FINGER_SLOP = 8;
const FINGER_REACH = 13;
const AGENT_MARGIN = 3;

/** Where each pointer that is down was last seen. @type {Map<number, Point>} */
const pressed = new Map();
/** A press that may yet be a tap or a drag. @type {{ at: Point, spot: Required<Spot>, marker?: Marker, target?: Cell } | null} */
let undecided = null;
/** @type {Stroke | null} */
let stroke = null;

/** @param {MouseEvent} event @returns {Point} */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {MouseEvent} event @returns {Required<Spot>} */
function spotOf(event) {
  const point = inMaze(pointOf(event));
  return { point, cell: cellUnder(state.shown, point) };
}

/**
 * The nearest of some cells on which the pointer is. What is drawn for one may be larger than the cell.
 * @param {PointerEvent} event
 * @param {Cell[]} cells
 * @returns {Cell | undefined}
 */
function nearestUnder(event, cells) {
  const at = pointOf(event);
  const drawn = state.shown.agents.length > 0 ? agentRadius() + AGENT_MARGIN : markerRadius();
  const reach = Math.max(drawn, event.pointerType === "touch" ? FINGER_REACH : 0);
  const away = (/** @type {Cell} */ cell) => distance(centreOf(cell), at);
  return cells.filter((cell) => away(cell) <= reach).sort((a, b) => away(a) - away(b))[0];
}

/** @param {PointerEvent} event @returns {Marker | undefined} */
function markerUnder(event) {
  const markers = markersOf(state.shown);
  const nearest = nearestUnder(event, markers.map(({ cell }) => cell));
  return nearest && markerToCarry(markers.filter(({ cell }) => sameCell(cell, nearest)));
}

/** @param {PointerEvent} event */
function point(event) {
  const { cell } = spotOf(event);
  moveCursor(contains(state.scene, cell) ? cell : null);
  canvas.classList.toggle("grabbable", currentTool() === "pan" || markerUnder(event) !== undefined);
}

/** @param {PointerEvent} event */
function press(event) {
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, pointOf(event));
  holdStatusHeight(true);
  if (stroke) cancel(); // it was only the first finger of a pinch
  stroke = null;
  const usesTool = pressed.size === 1 && event.button === 0;
  const target = nearestUnder(event, TOOLS[currentTool()].targets?.(state.shown) ?? []);
  undecided = usesTool ? { at: pointOf(event), spot: spotOf(event), marker: markerUnder(event), target } : null;
}

/** @param {PointerEvent} event */
function move(event) {
  const byFinger = event.pointerType === "touch";
  if (!byFinger) point(event);
  const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
  if (!from) return;
  if (undecided) {
    if (distance(undecided.at, to) <= (byFinger ? FINGER_SLOP : MOUSE_SLOP)) return;
    stroke = beginDrag(undecided.spot, undecided.marker);
    undecided = null;
  }
  pressed.set(event.pointerId, to);
  const other = [...pressed.values()].find((seen) => seen !== to);
  if (stroke) stroke.moveTo(spotOf(event));
  else if (other) pinch(other, from, to);
  else panBy(to[0] - from[0], to[1] - from[1]);
}

/** @param {Point} still @param {Point} from @param {Point} to */
function pinch(still, from, to) {
  zoomBy(distance(still, to) / Math.max(1, distance(still, from)), between(still, from, 0.5));
  panBy((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
}

/** @param {PointerEvent} event */
function release(event) {
  pressed.delete(event.pointerId);
  if (undecided && event.type === "pointerup") {
    point(event); // a finger cannot hover, so its tap reads the cell
    tap(undecided.target ? { cell: undecided.target } : undecided.spot);
  }
  stroke?.finish();
  [stroke, undecided] = [null, null];
  holdStatusHeight(false);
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
  canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || moveCursor(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}
