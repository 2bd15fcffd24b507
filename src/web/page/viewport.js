// Which part of the maze the canvas shows. Points are in CSS pixels from its top left.

import { byId } from "./dom.js";
import { extentOf, middleOf } from "./geometry.js";
import { on, state, update } from "./state.js";

/** @import { Point } from "./geometry.js" */
/** @import { Cell } from "./scene.js" */

const MARGIN = 12;
const LARGEST_CELL = 72;
export const ZOOM_STEP = 1.5;

export const canvas = byId("board", HTMLCanvasElement);

/** The side of a cell, and where the maze's top left corner is. */
export const view = { scale: 1, left: 0, top: 0 };

/** Whether the whole maze is in view, and is to stay so when the canvas changes size. */
let fitted = true;

/** @returns {Point} */
function middle() {
  return [canvas.clientWidth / 2, canvas.clientHeight / 2];
}

/**
 * Whole device pixels where cells are large enough to show the difference.
 * @returns {number}
 */
function fittingScale() {
  const [width, height] = extentOf(state.shown);
  const [across, down] = middle().map((half) => Math.max(1, 2 * (half - MARGIN)));
  const pixels = Math.min(across / width, down / height, LARGEST_CELL) * devicePixelRatio;
  return (pixels >= 8 ? Math.floor(pixels) : pixels) / devicePixelRatio;
}

/**
 * Centres a maze that fits; a larger one may be moved until its edge is at the margin.
 * @param {number} offset @param {number} extent @param {number} room @returns {number}
 */
function confine(offset, extent, room) {
  const slack = room - extent;
  const confined = slack >= 2 * MARGIN ? slack / 2 : Math.min(MARGIN, Math.max(slack - MARGIN, offset));
  return Math.round(confined * devicePixelRatio) / devicePixelRatio;
}

/** @param {number} x @param {number} y */
export function panBy(x, y) {
  const [width, height] = extentOf(state.shown);
  view.left = confine(view.left + x, width * view.scale, canvas.clientWidth);
  view.top = confine(view.top + y, height * view.scale, canvas.clientHeight);
  update({}, "picture");
}

/** @param {number} factor @param {Point} around  stays where it is */
export function zoomBy(factor, [x, y] = middle()) {
  const scale = Math.max(fittingScale(), Math.min(LARGEST_CELL, view.scale * factor));
  const shrink = 1 - scale / view.scale;
  view.scale = scale;
  fitted = scale === fittingScale();
  panBy((x - view.left) * shrink, (y - view.top) * shrink);
}

export function fit() {
  zoomBy(0);
}

/** @param {Point} point  on the canvas @returns {Point} */
export function inMaze([x, y]) {
  return [(x - view.left) / view.scale, (y - view.top) / view.scale];
}

/** @param {Point} point  in the maze @returns {Point} */
export function onCanvas([x, y]) {
  return [view.left + x * view.scale, view.top + y * view.scale];
}

/** @param {Cell} cell @returns {Point} */
export function centreOf(cell) {
  return onCanvas(middleOf(state.shown, cell));
}

/**
 * Markers stay large enough to see and to grab, however small the cells.
 * @returns {number}
 */
export function markerRadius() {
  return Math.max(9, view.scale * 0.46);
}

/**
 * Agents are many, so they shrink further.
 * @returns {number}
 */
export function agentRadius() {
  return Math.max(3.5, view.scale * 0.42);
}

/** @param {Cell} cell */
export function bringIntoView(cell) {
  const edge = view.scale + MARGIN;
  /** @param {number} at @param {number} room */
  const shift = (at, room) => Math.max(edge, Math.min(room - edge, at)) - at;
  const [x, y] = centreOf(cell);
  panBy(shift(x, canvas.clientWidth), shift(y, canvas.clientHeight));
}

export function startViewport() {
  let lastMiddle = middle();
  new ResizeObserver(() => {
    const [x, y] = middle();
    if (fitted || view.scale < fittingScale()) fit();
    else panBy(x - lastMiddle[0], y - lastMiddle[1]);
    lastMiddle = [x, y];
  }).observe(canvas);

  let shape = "";
  on("scene", () => {
    const before = shape;
    shape = String(extentOf(state.shown));
    if (shape !== before) fit();
  });
}
