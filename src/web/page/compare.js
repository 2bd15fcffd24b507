// The server's algorithms: the list to choose from, and the table that runs them side by side.

import { Latest, Problem, call } from "./api.js";
import { byId, element, onClick } from "./dom.js";
import { solveRequest } from "./request.js";
import { announce, on } from "./state.js";
import { showError } from "./status.js";
import { formatNumber, formatTime } from "./text.js";

/** @import { Answer, Solution } from "./api.js" */

const TIMEOUT_MS = 1000;
const MOST_RUNS = 5;
const REPEAT_WITHIN_MS = 150;

const choice = byId("algorithm", HTMLSelectElement);
const table = byId("comparison", HTMLTableElement);
const rows = byId("comparison-rows", HTMLTableSectionElement);
const note = byId("comparison-note", HTMLElement);

const listing = new Latest(showError);
const comparing = new Latest(showError);

/** The question that the table answers. */
let compared = "";

/** @returns {string} */
function question() {
  return JSON.stringify(solveRequest("auto"));
}

/** @param {AbortSignal} signal */
async function listAlgorithms(signal) {
  /** @type {Answer<{ algorithms: string[] }>} */
  const { body } = await call("v1/info", undefined, signal);
  const names = body.algorithms.filter((name) => name !== "auto" && name !== "index");
  choice.append(...names.map((name) => new Option(name)));
}

/** @param {string} algorithm @returns {HTMLTableRowElement} */
function rowFor(algorithm) {
  const onclick = () => {
    choice.value = algorithm;
    announce("question");
  };
  const button = element("button", { type: "button", title: "Show its route", onclick }, algorithm);
  return element("tr", {}, element("th", { scope: "row" }, button));
}

/** @param {Problem} problem @returns {HTMLElement} */
function excuse({ code, title, message }) {
  const summary = code === "deadline_exceeded" ? "Out of time" : title;
  return element("td", { colSpan: 3 }, element("details", {}, element("summary", {}, summary), message));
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
 * @param {string} algorithm
 * @param {AbortSignal} signal
 * @returns {Promise<Answer<Solution>>}
 */
async function bestRun(algorithm, signal) {
  const request = { ...solveRequest(algorithm), timeout_ms: TIMEOUT_MS };
  const until = performance.now() + REPEAT_WITHIN_MS;
  /** @type {Answer<Solution>[]} */
  const runs = [];
  do runs.push(await call("v1/solve", request, signal));
  while (runs.length < MOST_RUNS && performance.now() < until);
  return runs.sort((a, b) => a.solveMs - b.solveMs)[0];
}

/**
 * One at a time, so that none is slowed by another.
 * @param {AbortSignal} signal
 */
async function compare(signal) {
  /** @type {Map<HTMLElement, number>} */
  const times = new Map();
  for (const { value: algorithm } of choice.options) {
    const row = rowFor(algorithm);
    try {
      const { body, solveMs } = await bestRun(algorithm, signal);
      const figures = body.reachable ? [body.length, body.cost].map(formatNumber) : ["no path", "–"];
      const time = element("td", { className: "time" }, formatTime(solveMs));
      row.append(...figures.map((figure) => element("td", {}, figure)), time);
      drawBars(times.set(time, solveMs));
    } catch (error) {
      if (!(error instanceof Problem) || signal.aborted) throw error;
      row.append(excuse(error));
    }
    rows.append(row);
  }
  note.textContent = `Times are the server's, best of up to ${MOST_RUNS} runs.`;
  note.scrollIntoView({ block: "nearest" });
}

export function startComparison() {
  onClick("compare", () => {
    compared = question();
    table.hidden = false;
    table.classList.remove("stale");
    rows.replaceChildren();
    note.textContent = "Running…";
    comparing.run(compare);
  });
  on("question", () => {
    // Asked until it is known, since the server may want a key first.
    if (choice.length === 1) listing.run(listAlgorithms);
    if (!compared || compared === question()) return;
    compared = "";
    comparing.abort();
    table.classList.add("stale");
    note.textContent = "The question has changed. Compare again.";
  });
}
