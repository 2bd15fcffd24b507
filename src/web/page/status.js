// The line under the board: the route's figures, why there is none, or an error.

import { Problem } from "./api.js";
import { byId, element } from "./dom.js";
import { askForKey } from "./key.js";
import { state } from "./state.js";
import { formatNumber, formatTime } from "./text.js";

/** @import { Answer, Found, NotFound, Solution } from "./api.js" */

const bar = byId("status", HTMLElement);
const outcome = byId("outcome", HTMLElement);

/** @param {boolean} trouble @param {...(Node | string)} content */
function show(trouble, ...content) {
  bar.classList.toggle("trouble", trouble);
  bar.setAttribute("aria-busy", "false");
  outcome.replaceChildren(...content);
}

/** @param {Found} route @param {number} solveMs @returns {HTMLElement} */
function figuresOf(route, solveMs) {
  const figures = {
    Length: formatNumber(route.length),
    [route.optimal ? "Cost" : "Cost, maybe not least"]: formatNumber(route.cost),
    Algorithm: route.algorithm,
    "Solved in": formatTime(solveMs),
  };
  const pairs = Object.entries(figures).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", {}, ...pairs);
}

/** @param {NotFound} answer @returns {string} */
function explain({ reason, via_index = 0, closest }) {
  const why = {
    source_blocked: "The start is blocked.",
    destination_blocked: "The end is blocked.",
    via_blocked: `Stop ${via_index + 1} is blocked.`,
    via_unreachable: `Stop ${via_index + 1} is cut off.`,
  }[reason];
  const moves = closest?.length === 1 ? "move" : "moves";
  const nearest = closest && `The closest cell is ${formatNumber(closest.length)} ${moves} away.`;
  const hint = !reason.startsWith("via_") && state.scene.hint;
  return [why ?? "The end is cut off from the start.", nearest, hint].filter(Boolean).join(" ");
}

export function showBusy() {
  bar.setAttribute("aria-busy", "true");
}

/** @param {Answer<Solution>} answer */
export function showSolution({ body, solveMs }) {
  if (body.reachable) show(false, figuresOf(body, solveMs));
  else show(true, element("strong", {}, "No path. "), explain(body));
}

/** @param {unknown} error */
export function showError(error) {
  const title = error instanceof Problem ? error.title : "The request failed";
  show(true, element("strong", {}, `${title}. `), error instanceof Error ? error.message : String(error));
  if (error instanceof Problem && error.code === "unauthorized") askForKey();
}
