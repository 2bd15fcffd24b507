// The line under the board: the answer's figures or why there is none, and any advice.

import { byId, element, setText } from "./dom.js";
import { cellLength, withRules } from "./scene.js";
import { commit, on, state } from "./state.js";
import { formatCount, formatNumber, formatTime } from "./text.js";

/** @import { Found, NoPlans, NotFound, Plans } from "./api.js" */
/** @import { Action, Message, Outcome } from "./state.js" */
/** @typedef {{ figures: Record<string, string>, actions?: Action[] }} Figures */

const bar = byId("status", HTMLElement);

/** @type {Record<string, Message>} */
const OUTAGES = {
  key: { title: "This server needs an API key", text: "Enter it above." },
  wrong_key: { title: "That API key was not accepted", text: "Enter another above." },
  gone: { title: "The server is gone", text: "Your work is safe, and the page will carry on when the server is back." },
  busy: { title: "The server is busy", text: "The page keeps trying." },
};

/** @param {string} label @param {string} rule @param {string | number} value @returns {Action} */
function setting(label, rule, value) {
  return { label, run: () => commit(withRules(state.scene, { [rule]: value })) };
}

/** @param {Found} route @param {number} solveMs @returns {Figures} */
function routeFigures({ length, smooth_length, cost, optimal, algorithm }, solveMs) {
  const { algorithm: picked, coordinates } = state.shown.rules;
  const costName = `${smooth_length === undefined ? "Cost" : "Grid cost"}${coordinates ? ", map units" : ""}`;
  const figures = {
    [coordinates && smooth_length === undefined ? "Moves" : "Length"]: formatNumber(smooth_length ?? length),
    [optimal ? costName : `${costName}, inexact`]: formatNumber(cost),
    Algorithm: algorithm,
    "Solved in": formatTime(solveMs),
  };
  return { figures, actions: picked ? [setting("Back to auto", "algorithm", "")] : [] };
}

/** @param {Plans} fleet @param {number} solveMs @returns {Figures} */
function fleetFigures({ plans, makespan, sum_of_costs, lower_bound }, solveMs) {
  const counts = { Agents: plans.length, Steps: makespan, "In all": sum_of_costs, "If alone": lower_bound };
  const figures = Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, formatNumber(count)]));
  return { figures: { ...figures, "Solved in": formatTime(solveMs) } };
}

/** @param {NotFound} answer @returns {Message} */
function whyNoRoute({ reason, via_index = 0, closest }) {
  const why = {
    source_blocked: "The start is blocked.",
    destination_blocked: "The end is blocked.",
    via_blocked: `Stop ${via_index + 1} is blocked.`,
    via_unreachable: `Stop ${via_index + 1} is cut off.`,
    too_far: "No route costs as little as “Cost limit”.",
  }[reason];
  const nearest = closest ? ` The closest cell is ${formatCount(closest.length, "move")} away.` : "";
  const { rows, cols, rules } = state.shown;
  const anywhere = Math.ceil((rows + cols) * cellLength(state.shown));
  const canSnap = reason.endsWith("_blocked") && rules.radius && rules.snap !== anywhere;
  const actions = canSnap ? [setting("Snap to where it fits", "snap", anywhere)] : [];
  return { title: "No path", text: (why ?? "The end is cut off from the start.") + nearest, actions };
}

/** @param {NoPlans} answer @returns {Message} */
function whyNoPlans({ reason, agent_index = 0 }) {
  const why = {
    source_blocked: `Agent ${agent_index + 1} starts on a wall.`,
    destination_blocked: `The goal of agent ${agent_index + 1} is a wall.`,
    no_path: `Agent ${agent_index + 1} is cut off from its goal.`,
  }[reason];
  return { title: "No plan", text: why ?? "The agents cannot get past each other." };
}

/** @param {Outcome} outcome @returns {Figures | Message | undefined} */
function summaryOf({ route, fleet, failure }) {
  if (route) return route.body.reachable ? routeFigures(route.body, route.solveMs) : whyNoRoute(route.body);
  if (fleet) return fleet.body.solved ? fleetFigures(fleet.body, fleet.solveMs) : whyNoPlans(fleet.body);
  return failure;
}

/**
 * What most needs saying, unless an answer is on its way.
 * @returns {Figures | Message | undefined}
 */
function headline() {
  const { outage, opening, outcome } = state;
  if (outage && opening && !opening.refusal) {
    return { ...OUTAGES[outage], text: `${OUTAGES[outage].text} ${opening.name} will be opened then.` };
  }
  if (outage) return OUTAGES[outage];
  return opening ? opening.refusal : (outcome ? summaryOf(outcome) : undefined);
}

/** @param {Figures | Message} said @returns {HTMLElement} */
function render(said) {
  const buttons = (said.actions ?? []).map(({ label, run }) => element("button", { type: "button", onclick: run }, label));
  if ("figures" in said) {
    const pairs = Object.entries(said.figures).map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value)),
    );
    return element("div", {}, element("dl", {}, ...pairs), ...buttons);
  }
  const title = said.title ? [element("strong", {}, `${said.title}. `)] : [];
  return element("div", {}, element("p", {}, ...title, said.text), ...buttons);
}

/** The JSON of each line on show. @type {string[]} */
let shown = [];

/**
 * A line that has not changed stays in place, or its button could vanish under a click.
 * @param {(Figures | Message)[]} lines
 */
function showLines(lines) {
  const outcome = byId("outcome", HTMLElement);
  const wanted = lines.map((line) => JSON.stringify(line));
  while (outcome.children.length > lines.length) outcome.lastElementChild?.remove();
  lines.forEach((line, i) => {
    if (i >= outcome.children.length) outcome.append(render(line));
    else if (wanted[i] !== shown[i]) outcome.children[i].replaceWith(render(line));
  });
  shown = wanted;
}

function showStatus() {
  const { outage, opening, notice, field } = state;
  const main = headline();
  const advice = !outage && !opening && notice?.holds(state.scene) ? [notice] : [];
  const lines = [main ?? { text: opening ? `Reading ${opening.name}…` : "Waiting for the server…" }, ...advice];
  bar.classList.toggle("trouble", Boolean(main && "text" in main));
  bar.setAttribute("aria-busy", String(!outage && (opening ? !opening.refusal : state.solving)));
  showLines(lines);
  byId("field-scale", HTMLElement).hidden = !field;
  setText("field-most", formatNumber(field?.most ?? 0));
}

/**
 * During a stroke its height is held, so that the board does not move under the pointer.
 * @param {boolean} held
 */
export function holdStatusHeight(held) {
  bar.style.height = held ? `${bar.getBoundingClientRect().height}px` : "";
}

export function startStatus() {
  on("status", showStatus);
}
