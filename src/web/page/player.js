// Plays what takes time: a fleet's plans, a shift, or the cells that a search visited. Agents have a
// canvas of their own, so that the maze is not drawn again for each of their frames.

import { byId, onClick, oncePerFrame, setText } from "./dom.js";
import { drawPlans, drawShift } from "./draw_fleet.js";
import { freshPen } from "./pen.js";
import { withMoreAgents } from "./placement.js";
import { HORIZON } from "./request.js";
import { isShift, withRules } from "./scene.js";
import { reachStep, shiftProgress } from "./shift.js";
import { commit, on, state, update } from "./state.js";
import { formatCount, formatNumber } from "./text.js";

/** @import { Outcome } from "./state.js" */

const AGENTS_AT_A_TIME = 10;
/** A long plan is played faster. */
const STEPS_PER_SECOND = 4;
const LONGEST_SECONDS = 25;
/** How long the last step stays on show before the plans start again. */
const REST_SECONDS = 1.5;

const layer = byId("agents", HTMLCanvasElement);
const slider = byId("step", HTMLInputElement);
const searches = byId("search", HTMLSelectElement);

let playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
/** In steps of the outcome that is being played. */
let time = 0;
/** @type {Outcome | null} */
let played = null;
let lastFrame = 0;
let hasAskedForNextLeg = false;

/** @returns {number} */
function stepCount() {
  const { route, fleet, leg } = played ?? {};
  if (leg) return HORIZON;
  return fleet?.body.solved ? fleet.body.makespan : (route?.visited?.length ?? 0);
}

/**
 * Every search of one maze runs at the same speed, so that the one that visits less is seen to end sooner.
 * @returns {number} in steps a second
 */
function speed() {
  return Math.max(STEPS_PER_SECOND, (played?.route ? state.shown.costs.length : stepCount()) / LONGEST_SECONDS);
}

/**
 * A search stops at its end, to show its route.
 * @returns {boolean}
 */
function hasEnded() {
  return Boolean(played?.route?.visited) && time >= stepCount();
}

function advance() {
  const now = performance.now();
  time += (Math.min(now - lastFrame, 100) / 1000) * speed();
  lastFrame = now;
  if (!played?.fleet) time = Math.min(time, stepCount());
  else if (time > stepCount() + REST_SECONDS * speed()) time = 0;
}

/** @param {number} step */
function showShift(step) {
  const leg = played?.leg;
  if (leg && !state.solving) reachStep(leg, step);
  if (leg && step === HORIZON && !state.solving && !hasAskedForNextLeg) {
    hasAskedForNextLeg = true;
    update({}, "leg");
  }
  const { agents, steps, finished } = shiftProgress();
  setText("step-text", `${formatCount(finished, "goal")} in ${formatCount(steps, "step")}`);
  drawShift(freshPen(layer), agents, leg?.journeys ?? [], time);
}

/** @param {number} step */
function showStep(step) {
  Object.assign(slider, { max: stepCount(), value: step });
  setText("step-text", `${formatNumber(step)} / ${formatNumber(stepCount())}`);
  if (!layer.hidden) drawPlans(freshPen(layer), time);
  else if (step !== state.visitedCount) update({ visitedCount: step }, "picture");
}

const redraw = oncePerFrame(() => {
  if (layer.hidden && !state.shown.rules.watch) return;
  if (played !== state.outcome) [played, time, hasAskedForNextLeg] = [state.outcome, 0, false];
  const moving = playing && !state.solving && stepCount() > 0 && !hasEnded();
  if (moving) advance();
  const step = Math.min(Math.floor(time), stepCount());
  if (isShift(state.shown)) showShift(step);
  else showStep(step);
  setText("play", hasEnded() ? "Again" : playing ? "Pause" : "Play");
  if (moving) redraw();
});

/** @param {boolean} play @param {number} from */
function setPlaying(play, from) {
  [playing, time] = [play, from];
  redraw();
}

/** Starts with the picked algorithm, if that is one that can be watched. */
function watch() {
  const { algorithm } = state.scene.rules;
  const picked = [...searches.options].find(({ value }) => value === algorithm);
  playing = true;
  commit(withRules(state.scene, { watch: picked?.value ?? "astar" }));
  byId("player", HTMLElement).scrollIntoView({ block: "nearest" });
}

function showControls() {
  const [isFleet, isSearch] = [!layer.hidden, Boolean(state.shown.rules.watch)];
  byId("player", HTMLElement).hidden = !isFleet && !isSearch;
  for (const id of ["shift", "remove-agents", "fleet-rules"]) byId(id, HTMLElement).hidden = !isFleet;
  for (const id of ["search", "stop-watching"]) byId(id, HTMLElement).hidden = !isSearch;
  slider.hidden = isShift(state.shown);
  byId("watch", HTMLButtonElement).disabled = isFleet;
}

export function startPlayer() {
  onClick("add-agents", () => commit(withMoreAgents(state.scene, AGENTS_AT_A_TIME)));
  onClick("remove-agents", () => commit(withRules({ ...state.scene, agents: [] }, { shift: false })));
  onClick("watch", watch);
  onClick("stop-watching", () => commit(withRules(state.scene, { watch: "" })));
  onClick("play", () => (hasEnded() ? setPlaying(true, 0) : setPlaying(!playing, Math.round(time))));
  slider.addEventListener("input", () => setPlaying(false, slider.valueAsNumber));
  on("picture", redraw);
  on("scene", () => {
    if (!isShift(state.shown)) time = state.visitedCount = 0;
    layer.hidden = state.scene.agents.length === 0;
    setText("add-agents", layer.hidden ? "Add a fleet" : "More agents");
  });
  on("history", showControls); // not in the middle of a stroke, as the board would move
}
