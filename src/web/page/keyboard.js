// The keyboard on the board.

import { markersOf, nearestInside, sameCell } from "./scene.js";
import { moveCursor, state, undo } from "./state.js";
import { beginStroke, toolButtons } from "./tools.js";
import { ZOOM_STEP, bringIntoView, canvas, fit, zoomBy } from "./viewport.js";

/** @import { Cell } from "./scene.js" */

/** @returns {Cell} */
function cursor() {
  return state.cursor ?? [...state.scene.source];
}

/** @param {number} down @param {number} across */
function stepCursor(down, across) {
  const [row, col] = cursor();
  moveCursor(nearestInside(state.scene, [row + down, col + across]));
  bringIntoView(cursor());
}

function useTool() {
  const marker = markersOf(state.scene).find((cell) => sameCell(cell, cursor()));
  beginStroke(cursor(), marker)?.finish?.();
}

/** @type {Record<string, (stride: number) => void>} */
const ACTIONS = {
  ArrowUp: (stride) => stepCursor(-stride, 0),
  ArrowDown: (stride) => stepCursor(stride, 0),
  ArrowLeft: (stride) => stepCursor(0, -stride),
  ArrowRight: (stride) => stepCursor(0, stride),
  " ": useTool,
  Enter: useTool,
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: fit,
  ...Object.fromEntries(toolButtons.map((button, i) => [i + 1, () => (button.checked = true)])),
};

/** @param {KeyboardEvent} event @returns {boolean} */
function isUndo({ key, ctrlKey, metaKey, target }) {
  const typing = target instanceof HTMLInputElement && !["radio", "checkbox"].includes(target.type);
  return key === "z" && (ctrlKey || metaKey) && !typing;
}

export function startKeyboard() {
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && moveCursor(cursor()));
  canvas.addEventListener("blur", () => moveCursor(null));
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in ACTIONS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    ACTIONS[event.key](event.shiftKey ? 10 : 1);
  });
  document.addEventListener("keydown", (event) => {
    if (!isUndo(event)) return;
    event.preventDefault();
    undo();
  });
}
