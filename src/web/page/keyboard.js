// The keyboard on the board.

import { moveCursor } from "./cursor.js";
import { nearestInside } from "./scene.js";
import { redo, state, undo } from "./state.js";
import { abandonStroke, tap } from "./stroke.js";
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
const ACTIONS = {
  ArrowUp: (stride) => stepCursor(-stride, 0),
  ArrowDown: (stride) => stepCursor(stride, 0),
  ArrowLeft: (stride) => stepCursor(0, -stride),
  ArrowRight: (stride) => stepCursor(0, stride),
  " ": () => tap({ cell: cursor() }),
  Enter: () => tap({ cell: cursor() }),
  Escape: abandonStroke,
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: fit,
  ...Object.fromEntries(toolButtons.map((button, i) => [TOOL_KEYS[i], () => pickTool(button)])),
};

/** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
function historyAction({ key, ctrlKey, metaKey, shiftKey, target }) {
  const typing = target instanceof HTMLInputElement && !["radio", "checkbox", "range"].includes(target.type);
  if (typing || !(ctrlKey || metaKey)) return undefined;
  return { z: shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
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
    const action = historyAction(event);
    if (action) event.preventDefault();
    action?.();
  });
}
