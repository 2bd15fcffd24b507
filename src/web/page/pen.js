// What every part of the drawing uses. Points are in CSS pixels of the canvas.

import { between } from "./geometry.js";
import { centreOf, view } from "./viewport.js";

/** @import { Point } from "./geometry.js" */
/** @import { Cell } from "./scene.js" */
/** @import { Trace } from "./trace.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const styles = getComputedStyle(document.documentElement);

/** @param {string} name  of a CSS variable @returns {string} */
export function colour(name) {
  return styles.getPropertyValue(`--${name}`).trim();
}

/**
 * Clears a canvas, and fits it to its box.
 * @param {HTMLCanvasElement} canvas
 * @returns {Pen}
 */
export function freshPen(canvas) {
  // Setting the size also resets the pen.
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** @param {Pen} pen @param {Path2D} path @param {string} style @param {number} width @param {number[]} dashes */
export function stroke(pen, path, style, width, dashes = []) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke(path);
}

/** @param {Pen} pen @param {Path2D} path @param {string} style */
export function fill(pen, path, style) {
  pen.fillStyle = style;
  pen.fill(path);
}

/** @param {Pen} pen @param {string} text @param {Point} centre @param {number} size @param {string} style */
export function write(pen, text, [x, y], size, style, weight = 700) {
  const font = `${weight} ${size}px ${styles.fontFamily}`;
  Object.assign(pen, { fillStyle: style, font, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y + size * 0.06, Math.max(view.scale * 0.9, 2 * size));
}

/** @param {Point} centre @param {number} radius @returns {Path2D} */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** @param {Point} centre @param {number} half  of a side @returns {Path2D} */
export function square([x, y], half) {
  const path = new Path2D();
  path.roundRect(x - half, y - half, 2 * half, 2 * half, half * 0.35);
  return path;
}

/**
 * The bow of a link is the same whichever way it is taken.
 * @param {Cell} from @param {Cell} to @returns {Point[]} its start, control point and end
 */
export function bowPoints(from, to) {
  const [a, b] = [centreOf(from), centreOf(to)];
  const bend = 0.16 * (Math.sign(b[0] - a[0]) || Math.sign(b[1] - a[1]));
  const [x, y] = between(a, b, 0.5);
  return [a, [x + (b[1] - a[1]) * bend, y - (b[0] - a[0]) * bend], b];
}

/** @param {{ from: Cell, to: Cell }[]} links @returns {Path2D} */
export function bows(links) {
  const path = new Path2D();
  for (const { from, to } of links) {
    const [start, control, end] = bowPoints(from, to);
    path.moveTo(...start);
    path.quadraticCurveTo(...control, ...end);
  }
  return path;
}

/**
 * At a wrapped edge the line runs out, and comes in on the other side. Links are left to bows().
 * @param {Trace} trace
 * @returns {Path2D}
 */
export function lineOf({ lines, jumps }) {
  const path = new Path2D();
  /** @param {Cell} cell @param {Cell} move @param {number} share @returns {Cell} */
  const beyond = ([row, col], [down, across], share) => [row + down * share, col + across * share];
  lines.forEach((line, i) => {
    const [entry, exit] = [jumps[i - 1]?.over, jumps[i]?.over];
    path.moveTo(...centreOf(entry ? beyond(line[0], entry, -0.6) : line[0]));
    for (const cell of line) path.lineTo(...centreOf(cell));
    if (exit) path.lineTo(...centreOf(beyond(line[line.length - 1], exit, 0.6)));
  });
  return path;
}
