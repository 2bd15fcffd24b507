// The cursor's frame and caption. They are not on the canvas, so that hovering redraws no maze.

import { byId, setText } from "./dom.js";
import { writeCell } from "./points.js";
import { WALL, costAt, sameCell } from "./scene.js";
import { SIDES, hasFence, laneAt } from "./sides.js";
import { on, state, update } from "./state.js";
import { formatList, formatNumber } from "./text.js";
import { centreOf, view } from "./viewport.js";

/** @import { Cell } from "./scene.js" */

const SIDE_NAMES = ["right", "down", "left", "up"];

const frame = byId("cursor", HTMLElement);

/**
 * The loose end of a sketch follows.
 * @param {Cell | null} cursor
 */
export function moveCursor(cursor) {
  const { sketch } = state;
  update({ cursor }, "cursor");
  if (sketch && cursor && !sameCell(sketch.to, cursor)) update({ sketch: { ...sketch, to: cursor } }, "picture");
}

/** @param {Cell} cell @returns {string} */
function describe(cell) {
  const [{ shown, field }, [row, col]] = [state, cell];
  const [cost, lane, distance] = [costAt(shown, cell), laneAt(shown, cell), field?.costs[row]?.[col]];
  const point = writeCell(shown, cell);
  const fenced = SIDES.filter((side) => hasFence(shown, cell, side)).map((side) => SIDE_NAMES[side]);
  const facts = [
    shown.rules.coordinates ? `x ${formatNumber(point[0])}, y ${formatNumber(point[1])}` : `row ${point[0]}, col ${point[1]}`,
    cost === WALL ? "wall" : `cost ${formatNumber(cost)}`,
    fenced.length > 0 && `fenced ${formatList(fenced)}`,
    lane !== undefined && `one-way ${SIDE_NAMES[lane]}`,
    typeof distance === "number" && `${formatNumber(distance)} from the start`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function showCursor() {
  const { cursor } = state;
  setText("position", cursor ? describe(cursor) : "");
  frame.hidden = !cursor;
  if (!cursor) return;
  const [left, top] = centreOf(cursor);
  frame.classList.toggle("round", Boolean(state.shown.rules.hex));
  Object.assign(frame.style, { left: `${left}px`, top: `${top}px`, width: `${view.scale}px` });
}

export function startCursor() {
  on("cursor", showCursor);
  on("picture", showCursor);
}
