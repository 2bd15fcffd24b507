// The server's algorithms: the list to choose from, and the table that runs them side by side.

import { Latest, Problem } from "./api.js";
import { ask, serverInfo } from "./connection.js";
import { byId, element, onClick, setText } from "./dom.js";
import { requestOf } from "./request.js";
import { sameScene, withRules } from "./scene.js";
import { commit, on, state } from "./state.js";
import { formatNumber, formatTime } from "./text.js";
import { describeError } from "./wording.js";

/** @import { Answer, Solution } from "./api.js" */
/** @import { Scene } from "./scene.js" */

const TIMEOUT_MS = 1000;
const MOST_RUNS = 5;
const REPEAT_WITHIN_MS = 150;

const choice = byId("algorithm", HTMLSelectElement);
const table = byId("comparison", HTMLTableElement);
const rows = byId("comparison-rows", HTMLTableSectionElement);

/** The scene that the table is about. @type {Scene | null} */
let compared = null;
let running = false;

/** @param {string} note */
function finish(note) {
  running = false;
  setText("comparison-note", note);
}

const comparing = new Latest((error) => finish(describeError(error).text));

/** @returns {Scene} */
function question() {
  return withRules(state.shown, { algorithm: "", watch: "", field: false, smooth: false });
}

async function listAlgorithms() {
  const names = (await serverInfo()).algorithms.filter((name) => name !== "auto");
  choice.append(...names.map((name) => new Option(name)));
  choice.value = String(state.scene.rules.algorithm ?? "");
}

function markPicked() {
  for (const button of rows.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === (state.scene.rules.algorithm ?? "")));
  }
}

/**
 * A second click takes the pick back.
 * @param {HTMLOptionElement} option
 * @returns {HTMLElement}
 */
function pickButton({ value, text }) {
  const onclick = () => commit(withRules(state.scene, { algorithm: state.shown.rules.algorithm === value ? "" : value, watch: "" }));
  return element("button", { type: "button", title: "Show its route", value, onclick }, text);
}

/** @param {Problem} problem @returns {HTMLElement} */
function excuse(problem) {
  const { title = "", text } = describeError(problem);
  const summary = problem.code === "unsupported_combination" ? "Not for this maze" : title;
  return element("td", { colSpan: 3 }, element("details", {}, element("summary", {}, summary), text));
}

/**
 * Each bar is as long as its share of the slowest time.
 * @param {Map<HTMLElement, number>} times
 */
function drawBars(times) {
  const slowest = Math.max(...times.values()) || 1;
  times.forEach((time, cell) => cell.style.setProperty("--share", `${Math.max(2, (90 * time) / slowest)}%`));
}

/**
 * A quick run is repeated, since one alone mostly times cold caches.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 * @returns {Promise<Answer<Solution>>}
 */
async function bestRun(scene, signal) {
  const { path, body } = requestOf(scene);
  const until = performance.now() + REPEAT_WITHIN_MS;
  /** @type {Answer<Solution>[]} */
  const runs = [];
  do runs.push(await ask(path, { ...body, output: [], timeout_ms: TIMEOUT_MS }, signal));
  while (runs.length < MOST_RUNS && performance.now() < until);
  return runs.sort((a, b) => a.solveMs - b.solveMs)[0];
}

/**
 * One at a time, so that none is slowed by another.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
async function compare(scene, signal) {
  await serverInfo();
  /** @type {Map<HTMLElement, number>} */
  const times = new Map();
  for (const option of [...choice.options]) {
    const name = element("th", { scope: "row" }, option.text);
    const row = element("tr", {}, name);
    try {
      const { body, solveMs } = await bestRun(withRules(scene, { algorithm: option.value }), signal);
      name.replaceChildren(pickButton(option));
      if (body.reachable && !body.optimal) name.append(element("small", { title: "It may not be the cheapest" }, "inexact"));
      const figures = body.reachable ? [body.length, body.cost].map(formatNumber) : ["no path", "–"];
      const time = element("td", { className: "time" }, formatTime(solveMs));
      row.append(...figures.map((figure) => element("td", {}, figure)), time);
      drawBars(times.set(time, solveMs));
    } catch (error) {
      if (!(error instanceof Problem) || signal.aborted) throw error;
      row.append(excuse(error));
    }
    rows.append(row);
    markPicked();
  }
  finish(`Times are the server's, best of up to ${MOST_RUNS} runs.`);
  byId("comparison-note", HTMLElement).scrollIntoView({ block: "nearest" });
}

function showProgress() {
  const waitingFor = state.outage.endsWith("key") ? "the API key" : "the server";
  if (running) setText("comparison-note", state.outage ? `Waiting for ${waitingFor}.` : "Running…");
}

export function startComparison() {
  listAlgorithms();
  onClick("compare", () => {
    const scene = question();
    [compared, running, table.hidden] = [scene, true, false];
    table.classList.remove("stale");
    rows.replaceChildren();
    showProgress();
    comparing.run((signal) => compare(scene, signal));
  });
  on("status", showProgress);
  on("scene", () => {
    byId("compare", HTMLButtonElement).disabled = state.scene.agents.length > 0;
    markPicked();
    if (!compared || sameScene(compared, question())) return;
    compared = null;
    comparing.abort();
    table.classList.add("stale");
    finish("The question has changed. Compare again.");
  });
}
