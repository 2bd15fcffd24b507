// The cursor's frame and caption. They are not on the canvas, so that hovering redraws no maze.

import { byId } from "./dom.js";
import { WALL, costAt } from "./scene.js";
import { on, state } from "./state.js";
import { formatNumber } from "./text.js";
import { centreOf, view } from "./viewport.js";

/** @import { Cell } from "./scene.js" */

const frame = byId("cursor", HTMLElement);
const caption = byId("position", HTMLElement);

/** @param {Cell} cell @returns {string} */
function describe([row, col]) {
  const cost = costAt(state.scene, [row, col]);
  const facts = [`row ${row}, col ${col}`, cost === WALL ? "wall" : `cost ${formatNumber(cost)}`];
  const distance = state.field?.costs[row][col] ?? null;
  if (distance !== null) facts.push(`${formatNumber(distance)} from the start`);
  return facts.join(" · ");
}

function showCursor() {
  const { cursor } = state;
  const text = cursor ? describe(cursor) : "";
  if (caption.textContent !== text) caption.textContent = text; // or a screen reader repeats it
  frame.hidden = !cursor;
  if (!cursor) return;
  const [left, top] = centreOf(cursor);
  Object.assign(frame.style, { left: `${left}px`, top: `${top}px`, width: `${view.scale}px` });
}

export function startCursor() {
  on("cursor", showCursor);
  on("picture", showCursor);
}
