// Draws what a map has besides its cells: one-way lanes, fences, wrapped edges and links.

import { cellsInView } from "./draw_cells.js";
import { extentOf, middleOf } from "./geometry.js";
import { bowPoints, bows, circle, colour, fill, stroke } from "./pen.js";
import { cached, cellOf, indexOf } from "./scene.js";
import { BOTH, FENCES, IN, LANE, SIDES, STEPS, hasFences, hasLanes } from "./sides.js";
import { state } from "./state.js";
import { centreOf, markerRadius, view } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Cell, Scene } from "./scene.js" */

const ARROWS_FROM = 7;
const MOST_BOWS = 200;

/** @param {Path2D} path @param {Point} centre @param {Point} direction  of length 1 @param {number} size */
function addChevron(path, [x, y], [across, down], size) {
  const [backX, backY] = [x - (across * size) / 2, y - (down * size) / 2];
  path.moveTo(backX + down * size, backY - across * size);
  path.lineTo(x + (across * size) / 2, y + (down * size) / 2);
  path.lineTo(backX - down * size, backY + across * size);
}

/**
 * In the maze's own units. A ledge has an arrowhead, the way that it can be crossed.
 * @param {Scene} scene
 * @param {Iterable<Cell>} cells
 */
function pathsOf(scene, cells) {
  const [arrows, fences, ledges] = [new Path2D(), new Path2D(), new Path2D()];
  for (const cell of cells) {
    const bits = scene.sides[indexOf(scene, cell)];
    if (bits === 0) continue;
    const [x, y] = middleOf(scene, cell);
    for (const side of SIDES) {
      const [down, across] = STEPS[side];
      const blocks = (bits >> side) & BOTH;
      if (bits & (LANE << side)) addChevron(arrows, [x, y], [across, down], 0.26);
      if (!blocks) continue;
      const path = blocks === BOTH ? fences : ledges;
      path.moveTo(x + (across - down) / 2, y + (down - across) / 2);
      path.lineTo(x + (across + down) / 2, y + (down + across) / 2);
      const way = blocks === IN ? 1 : -1;
      if (path === ledges) addChevron(path, [x + across * (0.5 + way * 0.1), y + down * (0.5 + way * 0.1)], [across * way, down * way], 0.18);
    }
  }
  return { arrows, fences, ledges };
}

/** From afar, a lane is only the tint of its cells: a path for each would take seconds on a large map. */
const pathsFromAfar = cached((/** @type {Uint16Array} */ sides, scene) => {
  const fenced = [];
  for (let i = 0; i < sides.length; i++) if (sides[i] & FENCES) fenced.push(cellOf(scene, i));
  return { ...pathsOf(scene, fenced), arrows: new Path2D() };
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
  const { shown } = state;
  const isNear = view.scale >= ARROWS_FROM && (hasFences(shown) || hasLanes(shown));
  const { arrows, fences, ledges } = isNear ? pathsOf(shown, cellsInView()) : pathsFromAfar(shown.sides, shown);
  const pixel = 1 / view.scale;
  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  stroke(pen, arrows, colour("lane"), 0.08);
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
