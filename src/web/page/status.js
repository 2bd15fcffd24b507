// The line under the board: the answer's figures or why there is none, and any advice.

import { byId, element, setText } from "./dom.js";
import { readCell } from "./points.js";
import { HORIZON } from "./request.js";
import { cellLength, sameCell, withRules } from "./scene.js";
import { commit, on, state } from "./state.js";
import { formatCount, formatList, formatNumber, formatTime } from "./text.js";

/** @import { Found, NoPlans, NotFound, Plans } from "./api.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Leg } from "./shift.js" */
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

/** @param {Leg} leg @returns {Figures} */
function shiftFigures({ from, plans, solveMs }) {
  const finished = plans.reduce((sum, { reached = [] }) => sum + reached.length, from.finished);
  const cutOff = plans.filter(({ reason }) => reason).length;
  const figures = {
    Agents: formatNumber(plans.length),
    "Goals a step": formatNumber(finished / (from.steps + HORIZON)),
    ...(cutOff > 0 && { "Cut off": formatNumber(cutOff) }),
    [`${HORIZON} steps took`]: formatTime(solveMs),
  };
  return { figures };
}

/** @param {Scene} scene @param {NonNullable<NotFound["closest"]>} closest @returns {string} */
function describeClosest(scene, { length, destination }) {
  const last = readCell(scene, destination, String(scene.rules.coordinates));
  const [aim, cells] = scene.destinations.length > 0 ? ["the end", scene.destinations] : ["the last stop", scene.stops.slice(-1)];
  const passes = scene.stops.length > 0 ? "passes only the stops that it can reach, and " : "";
  const ends = cells.some((cell) => sameCell(cell, last)) ? `arrives at ${aim}` : `gets as close to ${aim} as it can`;
  return ` The dashed route ${passes}${ends}, in ${formatCount(length, "move")}.`;
}

/** @param {Scene} scene @param {NotFound} answer @returns {Message} */
function whyNoRoute(scene, { reason, via_index = 0, closest }) {
  const { rows, cols, rules } = scene;
  const isRat = (rules.watch ?? rules.algorithm) === "rat";
  const why = {
    source_blocked: "The start is blocked.",
    destination_blocked: "The end is blocked.",
    via_blocked: `Stop ${via_index + 1} is blocked.`,
    via_unreachable: `Stop ${via_index + 1} is cut off.`,
    too_far: isRat ? "The rat found no route within “Cost limit”, but it can miss the cheapest." : "No route costs as little as “Cost limit”.",
  }[reason];
  const nearest = closest ? describeClosest(scene, closest) : "";
  const anywhere = Math.ceil((rows + cols) * cellLength(scene));
  const canSnap = reason.endsWith("_blocked") && rules.radius && rules.snap !== anywhere;
  const actions = canSnap ? [setting("Snap to where it fits", "snap", anywhere)] : [];
  if (rules.algorithm) actions.push(setting("Back to auto", "algorithm", ""));
  const cutOff = scene.stops.length > 0 ? "No route leads through the stops to the end." : "The end is cut off from the start.";
  return { title: "No path", text: (why ?? cutOff) + nearest, actions };
}

/** What is said of one agent at fault, and of several. @type {Record<string, [string, string]>} */
const FAULTS = {
  source_blocked: ["starts on a wall", "start on walls"],
  destination_blocked: ["has a wall as its goal", "have walls as their goals"],
  no_path: ["is cut off from its goal", "are cut off from their goals"],
};

/** @param {NoPlans} answer @returns {Message} */
function whyNoPlans({ faults = [] }) {
  if (faults.length === 0) return { title: "No plan", text: "The agents cannot get past each other." };
  const sentences = Object.entries(FAULTS).flatMap(([fault, [one, several]]) => {
    const numbers = faults.filter(({ reason }) => reason === fault).map(({ agent_index }) => String(agent_index + 1));
    if (numbers.length === 0) return [];
    return numbers.length === 1 ? `Agent ${numbers[0]} ${one}.` : `Agents ${formatList(numbers)} ${several}.`;
  });
  const atFault = new Set(faults.map(({ agent_index }) => agent_index));
  const run = () => state.solving || commit({ ...state.scene, agents: state.scene.agents.filter((_, i) => !atFault.has(i)) });
  return { title: "No plan", text: sentences.join(" "), actions: [{ label: atFault.size > 1 ? "Remove them" : "Remove it", run }] };
}

/** @param {Outcome} outcome @returns {Figures | Message | undefined} */
function summaryOf({ scene, route, fleet, leg, failure }) {
  if (route) return route.body.reachable ? routeFigures(route.body, route.solveMs) : whyNoRoute(scene, route.body);
  if (fleet) return fleet.body.solved ? fleetFigures(fleet.body, fleet.solveMs) : whyNoPlans(fleet.body);
  if (leg) return shiftFigures(leg);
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
  const buttons = (said.actions ?? []).map(({ label }) => element("button", { type: "button" }, label));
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
 * A line that has not changed stays in place, or its button could vanish under a click. What the
 * button does may have changed all the same.
 * @param {(Figures | Message)[]} lines
 */
function showLines(lines) {
  const outcome = byId("outcome", HTMLElement);
  const wanted = lines.map((line) => JSON.stringify(line));
  while (outcome.children.length > lines.length) outcome.lastElementChild?.remove();
  lines.forEach((line, i) => {
    if (i >= outcome.children.length) outcome.append(render(line));
    else if (wanted[i] !== shown[i]) outcome.children[i].replaceWith(render(line));
    outcome.children[i].querySelectorAll("button").forEach((button, j) => (button.onclick = line.actions?.[j].run ?? null));
  });
  shown = wanted;
}

function showStatus() {
  const { outage, opening, notice, field } = state;
  const main = headline();
  const advice = outage || opening ? [] : [...(notice?.holds(state.scene) ? [notice] : []), ...state.advice];
  const lines = [main ?? { text: opening ? `Reading ${opening.name}…` : "Waiting for the server…" }, ...advice];
  bar.classList.toggle("trouble", Boolean(main && "text" in main));
  bar.setAttribute("aria-busy", String(!outage && (opening ? !opening.refusal : state.solving || state.generating)));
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
