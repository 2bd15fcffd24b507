// Draws what a map has besides its cells: one-way lanes, fences, wrapped edges and links.

import { extentOf, middleOf } from "./geometry.js";
import { bowPoints, bows, circle, colour, fill, stroke } from "./pen.js";
import { cached, cellOf } from "./scene.js";
import { BOTH, IN, LANE, SIDES, STEPS } from "./sides.js";
import { state } from "./state.js";
import { centreOf, markerRadius, view } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */

const ARROWS_FROM = 7;
const MOST_BOWS = 200;

/** @param {Path2D} path @param {Point} centre @param {Point} direction  of length 1 @param {number} size */
function addChevron(path, [x, y], [across, down], size) {
  const [backX, backY] = [x - (across * size) / 2, y - (down * size) / 2];
  path.moveTo(backX + down * size, backY - across * size);
  path.lineTo(x + (across * size) / 2, y + (down * size) / 2);
  path.lineTo(backX - down * size, backY + across * size);
}

/** In the maze's own units. A ledge has an arrowhead, the way that it can be crossed. */
const pathsOf = cached((/** @type {Uint16Array} */ sides, scene) => {
  const [lanes, arrows, fences, ledges] = [new Path2D(), new Path2D(), new Path2D(), new Path2D()];
  for (let i = 0; i < sides.length; i++) {
    if (sides[i] === 0) continue;
    const [x, y] = middleOf(scene, cellOf(scene, i));
    if (sides[i] >= LANE) lanes.rect(x - 0.5, y - 0.5, 1, 1);
    for (const side of SIDES) {
      const [down, across] = STEPS[side];
      const blocks = (sides[i] >> side) & BOTH;
      if (sides[i] & (LANE << side)) addChevron(arrows, [x, y], [across, down], 0.26);
      if (!blocks) continue;
      const path = blocks === BOTH ? fences : ledges;
      path.moveTo(x + (across - down) / 2, y + (down - across) / 2);
      path.lineTo(x + (across + down) / 2, y + (down + across) / 2);
      const way = blocks === IN ? 1 : -1;
      if (path === ledges) addChevron(path, [x + across * (0.5 + way * 0.1), y + down * (0.5 + way * 0.1)], [across * way, down * way], 0.18);
    }
  }
  return { lanes, arrows, fences, ledges };
});

/** @returns {Path2D} */
function wrappedEdges() {
  const [width, height] = extentOf(state.shown);
  const { wrap } = state.shown.rules;
  const gap = 5 / view.scale;
  const path = new Path2D();
  for (const x of wrap === "horizontal" || wrap === "both" ? [-gap, width + gap] : []) {
    path.moveTo(x, 0);
    path.lineTo(x, height);
  }
  for (const y of wrap === "vertical" || wrap === "both" ? [-gap, height + gap] : []) {
    path.moveTo(0, y);
    path.lineTo(width, y);
  }
  return path;
}

/** @param {Pen} pen */
export function drawSides(pen) {
  const { lanes, arrows, fences, ledges } = pathsOf(state.shown.sides, state.shown);
  const pixel = 1 / view.scale;
  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  pen.globalAlpha = 0.16;
  fill(pen, lanes, colour("lane"));
  pen.globalAlpha = 1;
  if (view.scale >= ARROWS_FROM) stroke(pen, arrows, colour("lane"), 0.08);
  stroke(pen, fences, colour("wall"), Math.max(0.14, Math.min(pixel, 0.4)));
  stroke(pen, ledges, colour("wall"), 0.07);
  stroke(pen, wrappedEdges(), colour("link"), 2.5 * pixel, [6 * pixel, 7 * pixel]);
  pen.restore();
}

/** @param {Pen} pen */
export function drawLinks(pen) {
  const links = state.sketch ? [...state.shown.links, state.sketch] : state.shown.links;
  const radius = markerRadius() * 0.72;
  const bowed = links.slice(-MOST_BOWS);
  stroke(pen, bows(bowed), colour("link"), 2, [2, 6]);
  const arrowheads = new Path2D();
  for (const { from, to } of bowed.filter((link) => "one_way" in link && link.one_way)) {
    const [a, control, b] = bowPoints(from, to);
    const length = Math.hypot(b[0] - a[0], b[1] - a[1]) || 1;
    const [x, y] = [0, 1].map((axis) => (a[axis] + 2 * control[axis] + b[axis]) / 4);
    addChevron(arrowheads, [x, y], [(b[0] - a[0]) / length, (b[1] - a[1]) / length], 7);
  }
  stroke(pen, arrowheads, colour("link"), 3);
  for (const end of links.flatMap(({ from, to }) => [from, to])) {
    const ring = circle(centreOf(end), radius);
    fill(pen, ring, colour("floor"));
    stroke(pen, ring, colour("link"), radius * 0.45);
  }
}
