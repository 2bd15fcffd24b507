// Keeps the route and the distance field in step with the question.

import { Latest, call } from "./api.js";
import { byId, oncePerFrame } from "./dom.js";
import { mazeFields, option, rules, solveRequest } from "./request.js";
import { announce, on, state } from "./state.js";
import { showBusy, showError, showSolution } from "./status.js";
import { formatNumber } from "./text.js";

/** @import { Answer, Solution } from "./api.js" */
/** @import { Field } from "./state.js" */

/** What the field on show, or on its way, was asked with. Moving the end or a stop leaves it be. */
let fieldQuestion = "";

/** @param {Solution | null} solution */
function setSolution(solution) {
  state.solution = solution;
  announce("picture");
}

/** @param {Field | null} field */
function setField(field) {
  state.field = field;
  byId("field-scale", HTMLElement).hidden = !field;
  byId("field-most", HTMLElement).textContent = formatNumber(field?.most ?? 0);
  announce("picture");
}

const routeTask = new Latest((error) => {
  setSolution(null);
  showError(error);
});

const fieldTask = new Latest((error) => {
  fieldQuestion = "";
  setField(null);
  showError(error);
});

/** @param {AbortSignal} signal */
async function fetchRoute(signal) {
  /** @type {Answer<Solution>} */
  const answer = await call("v1/solve", solveRequest(), signal);
  setSolution(answer.body);
  showSolution(answer);
}

/** @param {object} question @param {AbortSignal} signal */
async function fetchField(question, signal) {
  /** @type {Answer<Pick<Field, "costs">>} */
  const { body } = await call("v1/field", { ...question, ...mazeFields() }, signal);
  let most = 0;
  for (const row of body.costs) for (const cost of row) most = Math.max(most, cost ?? 0);
  setField({ costs: body.costs, most });
}

function refreshField() {
  const question = option("field") ? { sources: [state.scene.source], ...rules() } : null;
  const asked = JSON.stringify([state.revision, question]);
  if (asked === fieldQuestion) return;
  fieldQuestion = asked;
  fieldTask.run(async (signal) => (question ? fetchField(question, signal) : setField(null)));
}

export function startLiveAnswers() {
  const refresh = oncePerFrame(() => {
    routeTask.run(fetchRoute);
    refreshField();
  });
  let shown = state.scene;
  on("question", () => {
    // A late answer to an edit is still worth drawing, but not one about another maze.
    if (shown !== state.scene) fieldTask.abort();
    shown = state.scene;
    routeTask.abort();
    showBusy();
    refresh();
  });
}
