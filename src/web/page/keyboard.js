// The keyboard. The cursor's keys work on the board, and the others wherever nothing is being typed.

import { moveCursor } from "./cursor.js";
import { nearestInside } from "./scene.js";
import { cancel, redo, state, undo } from "./state.js";
import { tap } from "./stroke.js";
import { pickTool, toolButtons } from "./toolbar.js";
import { ZOOM_STEP, bringIntoView, canvas, fit, zoomBy } from "./viewport.js";

/** @import { Cell } from "./scene.js" */

/** In the order of the tools. */
const TOOL_KEYS = "12345678fola";

/** @returns {Cell} */
function cursor() {
  return state.cursor ?? state.scene.source;
}

/** @param {number} down @param {number} across */
function stepCursor(down, across) {
  const [row, col] = cursor();
  moveCursor(nearestInside(state.scene, [row + down, col + across]));
  bringIntoView(cursor());
}

/** @type {Record<string, (stride: number) => void>} */
const CURSOR_ACTIONS = {
  ArrowUp: (stride) => stepCursor(-stride, 0),
  ArrowDown: (stride) => stepCursor(stride, 0),
  ArrowLeft: (stride) => stepCursor(0, -stride),
  ArrowRight: (stride) => stepCursor(0, stride),
  " ": () => tap({ cell: cursor() }),
  Enter: () => tap({ cell: cursor() }),
};

/** @type {Record<string, () => void>} */
const PAGE_ACTIONS = {
  Escape: cancel,
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: fit,
  ...Object.fromEntries(toolButtons.map((button, i) => [TOOL_KEYS[i], () => pickTool(button)])),
};

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function pageAction({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const takesText = target instanceof HTMLInputElement && !["radio", "checkbox", "range"].includes(target.type);
  if (takesText || altKey) return undefined;
  if (ctrlKey || metaKey) return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
  // A list in the panel keeps its letters, by which one finds an entry.
  return target instanceof HTMLSelectElement && target.closest("aside") ? undefined : PAGE_ACTIONS[key];
}

export function startKeyboard() {
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && moveCursor(cursor()));
  canvas.addEventListener("blur", () => moveCursor(null));
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in CURSOR_ACTIONS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    CURSOR_ACTIONS[event.key](event.shiftKey ? 10 : 1);
  });
  document.addEventListener("keydown", (event) => {
    const action = pageAction(event);
    if (action) event.preventDefault();
    action?.();
  });
}
