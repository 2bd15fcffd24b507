// Runs a fleet whose goals keep coming. The server plans a few steps at a time and keeps no session, so
// the page keeps the agents' cells and goals. Every start and goal of the fleet is a station, and each
// new goal is one of them. An edit of the maze takes effect from the step that is on show.

import { ask } from "./connection.js";
import { HORIZON, shiftRequestOf } from "./request.js";
import { agree, sameCell } from "./scene.js";
import { BLANK, on, state } from "./state.js";
import { journeyOf } from "./trace.js";

/** @import { Answer, NextPlan } from "./api.js" */
/** @import { Cell, Scene } from "./scene.js" */
/** @import { Step } from "./trace.js" */

/** @typedef {{ agents: { source: Cell, goals: Cell[] }[], steps: number, finished: number, state?: string }} Progress */

/**
 * The next steps of a shift.
 * @typedef {{ from: Progress, plans: NextPlan[], journeys: Step[][], state: string, solveMs: number }} Leg
 */

const GOALS_AHEAD = 4;

/** @type {Progress} */
let progress = { agents: [], steps: 0, finished: 0 };

/** @returns {Progress} */
export function shiftProgress() {
  return progress;
}

/** @param {Cell[]} goals @param {Cell[]} stations @returns {Cell[]} */
function toppedUp(goals, stations) {
  const more = [...goals];
  for (let draws = 0; more.length < GOALS_AHEAD && draws < 10 * GOALS_AHEAD; draws++) {
    const station = stations[Math.floor(Math.random() * stations.length)];
    if (more.length === 0 || !sameCell(station, more[more.length - 1])) more.push(station);
  }
  return more;
}

/** @param {Scene} scene @param {AbortSignal} signal @returns {Promise<Leg>} */
export async function planLeg(scene, signal) {
  const stations = scene.agents.flatMap(({ source, destination }) => [source, destination]);
  const agents = progress.agents.map(({ source, goals }) => ({ source, goals: toppedUp(goals, stations) }));
  const from = { ...progress, agents };
  const { path, body } = shiftRequestOf(scene, agents);
  /** @type {Answer<{ plans: NextPlan[], state: string }>} */
  const answer = await ask(path, { ...body, state: from.state }, signal);
  const journeys = answer.body.plans.map((plan, i) => journeyOf(scene, agents[i].source, plan));
  return { ...answer.body, from, journeys, solveMs: answer.solveMs };
}

/**
 * Notes that the agents have come this far. At the end of a leg they give up a goal that is cut off.
 * @param {Leg} leg
 * @param {number} step
 */
export function reachStep(leg, step) {
  let { finished } = leg.from;
  const agents = leg.plans.map(({ reached = [], reason }, i) => {
    const done = reached.filter((at) => at <= step).length;
    const givenUp = reason && step === HORIZON ? 1 : 0;
    finished += done;
    return { source: leg.journeys[i][step].cell, goals: leg.from.agents[i].goals.slice(done + givenUp) };
  });
  progress = { agents, steps: leg.from.steps + step, finished, state: leg.state };
}

export function startShifts() {
  let before = BLANK;
  on("scene", () => {
    const { scene } = state;
    if (!before.rules.shift || !agree(before, scene, ["rows", "cols", "agents"])) {
      const agents = scene.agents.map(({ source, destination }) => ({ source, goals: [destination] }));
      progress = { agents, steps: 0, finished: 0 };
    }
    before = scene;
  });
}
