// Draws the board: the cells, then the route and the markers.

import { oncePerFrame } from "./dom.js";
import { drawCells } from "./draw_cells.js";
import { rules } from "./request.js";
import { on, state } from "./state.js";
import { canvas, centreOf, markerRadius, view } from "./viewport.js";

/** @import { Cell } from "./scene.js" */

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const styles = getComputedStyle(canvas);

/** @param {string} name @returns {string} */
function colour(name) {
  return styles.getPropertyValue(`--${name}`).trim();
}

/**
 * @param {Path2D} path
 * @param {string} colourName
 * @param {number} width
 * @param {number[]} dashes
 */
function stroke(path, colourName, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour(colourName), lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke(path);
}

/** @param {Cell[]} cells @returns {Path2D} */
function lineThrough(cells) {
  const path = new Path2D();
  for (const cell of cells) path.lineTo(...centreOf(cell));
  return path;
}

/**
 * The square of `size` cells whose top left is `cell`.
 * @param {Cell} cell
 * @param {number} size
 * @returns {Path2D}
 */
function squareAt([row, col], size) {
  const path = new Path2D();
  path.roundRect(...centreOf([row - 0.5, col - 0.5]), size * view.scale, size * view.scale, view.scale / 6);
  return path;
}

/** A route that only gets close is dashed. */
function drawRoute() {
  const { solution } = state;
  const route = solution?.reachable ? solution : solution?.closest;
  if (!route) return;
  const width = Math.max(2, view.scale * 0.27);
  const line = lineThrough(route.smooth ?? route.corners);
  if (route.smooth) stroke(lineThrough(route.corners), "muted", 1.5, [1, 4]);
  if (view.scale > 3) stroke(line, "floor", width * 1.5);
  stroke(line, "route", width, solution?.reachable ? [] : [width, 2 * width]);
}

/**
 * Each kind has a shape of its own, as on its button.
 * @param {Cell} cell
 * @param {"source" | "destination" | "stop"} kind
 * @param {string} label
 */
function drawMarker(cell, kind, label) {
  const agentSize = rules().agent_size ?? 1;
  if (agentSize > 1) stroke(squareAt(cell, agentSize), kind, 2, [4, 4]);

  const radius = markerRadius();
  const half = radius * { source: 1, destination: 0.94, stop: 0.88 }[kind];
  const shape = new Path2D();
  shape.roundRect(-half, -half, 2 * half, 2 * half, kind === "source" ? half : half * 0.35);
  pen.save();
  pen.translate(...centreOf(cell));
  const turn = kind === "stop" ? Math.PI / 4 : 0;
  pen.rotate(turn);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 3.5, fillStyle: colour(kind) });
  pen.setLineDash([]);
  pen.stroke(shape);
  pen.fill(shape);
  pen.rotate(-turn);
  const font = `700 ${radius * (label.length > 1 ? 0.9 : 1.15)}px ${styles.fontFamily}`;
  Object.assign(pen, { fillStyle: "#fff", font, textAlign: "center", textBaseline: "middle" });
  pen.fillText(label, 0, radius * 0.07);
  pen.restore();
}

/** Stops are numbered in the order they are passed. */
function drawMarkers() {
  const { scene, solution } = state;
  const order = solution?.reachable && solution.order?.length === scene.stops.length ? solution.order : null;
  scene.stops.forEach((stop, i) => drawMarker(stop, "stop", String((order?.indexOf(i) ?? i) + 1)));
  drawMarker(scene.destination, "destination", "E");
  drawMarker(scene.source, "source", "S");
}

function draw() {
  // Setting the size also clears the canvas and resets the pen.
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  drawCells(pen, colour);
  drawRoute();
  drawMarkers();
}

export function startDrawing() {
  const redraw = oncePerFrame(draw);
  on("picture", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}
