// Draws the board: the cells and their world, then the route and the markers.

import { oncePerFrame } from "./dom.js";
import { drawCells } from "./draw_cells.js";
import { drawLinks, drawSides } from "./draw_world.js";
import { routeMarkersOf } from "./markers.js";
import { bows, circle, colour, fill, freshPen, lineOf, square, stroke, write } from "./pen.js";
import { cellLength, cellOf, sameCell } from "./scene.js";
import { BLANK, on, state, update } from "./state.js";
import { canvas, centreOf, markerRadius, view } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Marker } from "./markers.js" */
/** @import { Pen } from "./pen.js" */

const SET_ASIDE_OPACITY = 0.25;

/**
 * A route that only gets close is dashed.
 * @param {Pen} pen
 */
function drawRoute(pen) {
  const { onGrid, anyAngle, body } = state.outcome?.route ?? {};
  if (!onGrid) return;
  const width = Math.max(2.5, view.scale * 0.27);
  const line = lineOf(anyAngle ?? onGrid);
  if (anyAngle) stroke(pen, lineOf(onGrid), colour("muted"), 1.5, [1, 4]);
  if (view.scale > 3) stroke(pen, line, colour("floor"), width * 1.5);
  stroke(pen, line, colour("route"), width, body?.reachable ? [] : [width, 2 * width]);
  stroke(pen, bows(onGrid.jumps.filter(({ over }) => !over)), colour("route"), Math.max(2.5, width / 2));
}

/**
 * A search that is being watched shows the cell that it has got to, and its route only at the end.
 * @param {Pen} pen
 */
function drawAnswer(pen) {
  const { outcome, visitedCount, shown } = state;
  const visited = outcome?.route?.visited;
  if (!visited || visitedCount >= visited.length) return drawRoute(pen);
  if (visitedCount > 0) fill(pen, circle(centreOf(cellOf(shown, visited[visitedCount - 1])), Math.max(4, view.scale * 0.34)), colour("route"));
}

/**
 * The room that a large agent or a robot takes.
 * @param {Pen} pen @param {Marker} marker
 */
function drawFootprint(pen, { kind, cell }) {
  const { rules } = state.shown;
  const size = Number(rules.agent_size ?? 1);
  const radius = Number(rules.radius ?? 0) / cellLength(state.shown);
  const middle = centreOf([cell[0] + (size - 1) / 2, cell[1] + (size - 1) / 2]);
  if (size > 1) stroke(pen, square(middle, (size * view.scale) / 2), colour(kind), 2, [4, 4]);
  if (radius > 0) stroke(pen, circle(centreOf(cell), radius * view.scale), colour(kind), 2, [4, 4]);
}

/**
 * Each kind has a shape of its own, as on its button.
 * @param {Pen} pen @param {Marker["kind"]} kind @param {string} label @param {Point} centre @param {number} radius
 */
function drawMarker(pen, kind, label, centre, radius) {
  const shape = kind === "source" ? circle([0, 0], radius) : square([0, 0], radius * (kind === "stop" ? 0.88 : 0.94));
  pen.save();
  pen.translate(...centre);
  if (kind === "stop") pen.rotate(Math.PI / 4);
  stroke(pen, shape, "#fff", 3.5);
  fill(pen, shape, colour(kind));
  pen.restore();
  write(pen, label, centre, radius * (label.length > 1 ? 0.9 : 1.15), "#fff");
}

/**
 * Stops are numbered in the order they are passed. Markers that share a cell fan out, and those that are
 * set aside are faint.
 * @param {Pen} pen
 */
function drawMarkers(pen) {
  const answer = state.outcome?.route?.body;
  const order = answer?.reachable && answer.order?.length === state.shown.stops.length ? answer.order : null;
  const markers = routeMarkersOf(state.scene).reverse();
  for (const marker of markers) {
    const { kind, index, cell } = marker;
    const pile = markers.filter((other) => sameCell(other.cell, cell));
    const [radius, [x, y]] = [markerRadius(), centreOf(cell)];
    const shift = pile.length > 1 ? radius * (pile.indexOf(marker) / (pile.length - 1) - 0.5) * 1.1 : 0;
    const label = { source: "S", destination: "E", stop: String((order?.length ? order.indexOf(index) : index) + 1) }[kind];
    const isSetAside = state.shown.agents.length > 0 || (kind === "stop" && state.shown.stops.length === 0);
    pen.globalAlpha = isSetAside ? SET_ASIDE_OPACITY : 1;
    drawFootprint(pen, marker);
    drawMarker(pen, kind, label, [x + shift, y - shift], pile.length > 1 ? radius * 0.75 : radius);
  }
}

/** While a file is on its way, the maze on show is not the one that was asked for, and has no route. */
function draw() {
  const pen = freshPen(canvas);
  canvas.parentElement?.classList.toggle("waiting", Boolean(state.opening));
  if (state.scene === BLANK) return;
  drawCells(pen);
  drawSides(pen);
  if (!state.opening) drawAnswer(pen);
  drawLinks(pen);
  drawMarkers(pen);
}

export function startDrawing() {
  on("picture", oncePerFrame(draw));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => update({}, "picture"));
}
