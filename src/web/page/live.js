// Keeps the route, or the fleet's plans, and the distance field in step with the scene.

import { Latest, Problem } from "./api.js";
import { ask, serverInfo } from "./connection.js";
import { oncePerFrame } from "./dom.js";
import { readCell } from "./points.js";
import { fieldRequestOf, requestOf } from "./request.js";
import { agree, indexOf, isShift, withRules } from "./scene.js";
import { planLeg } from "./shift.js";
import { BLANK, amend, commit, on, state, update } from "./state.js";
import { traceMoves, traceWaypoints } from "./trace.js";
import { describeError, nameInPage } from "./wording.js";

/** @import { Answer, Fleet, Solution } from "./api.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Field, Message, Outcome } from "./state.js" */

/** An answer outlives its question by this long, so that the picture does not flicker during an edit. */
const GRACE_MS = 300;
/** After this long, auto takes over from an algorithm that the user picked. */
const PICKED_TIMEOUT_MS = 3000;

/**
 * Returns what to call when the question has changed.
 * @template T
 * @param {(scene: Scene, signal: AbortSignal) => Promise<T>} get
 * @param {(answer: T | null) => void} show  is given null when the answer on show has gone stale
 * @param {(error: unknown) => T} recover
 * @returns {(stale: boolean) => void} `stale` takes the answer down at once
 */
function feed(get, show, recover) {
  let timer = 0;
  const deliver = (/** @type {T | null} */ answer) => {
    clearTimeout(timer);
    timer = 0;
    show(answer);
  };
  const task = new Latest((error) => deliver(recover(error)));
  const refresh = oncePerFrame(() =>
    task.run(async (signal) => {
      await serverInfo();
      signal.throwIfAborted();
      const answer = await get(state.shown, signal);
      if (!signal.aborted) deliver(answer);
    }),
  );
  return (stale) => {
    task.abort();
    if (stale) deliver(null);
    timer ||= setTimeout(() => deliver(null), GRACE_MS);
    refresh();
  };
}

/** @param {Scene} scene @param {Answer<Solution>} answer @returns {Outcome["route"]} */
function traced(scene, answer) {
  const { body } = answer;
  const cell = (/** @type {number[]} */ point) => readCell(scene, point, String(scene.rules.coordinates));
  const visited = body.visited && Int32Array.from(body.visited, (point) => indexOf(scene, cell(point)));
  const route = body.reachable ? body : body.closest;
  if (!route) return { ...answer, visited };
  const onGrid = traceMoves(scene, cell(body.source), route);
  return { ...answer, visited, onGrid, anyAngle: route.smooth && traceWaypoints(route.smooth.map(cell), onGrid.jumps) };
}

/** @param {unknown} error @returns {error is Problem} */
function isOfAlgorithm(error) {
  return error instanceof Problem && (error.field === "algorithm" || error.code === "deadline_exceeded");
}

/** @param {Problem} problem  of the picked algorithm */
function fallBackToAuto(problem) {
  const tooSlow = `The algorithm "${state.scene.rules.algorithm}" takes too long here.`;
  const text = problem.field === "algorithm" ? describeError(problem).text : tooSlow;
  const next = withRules(state.scene, { algorithm: "" });
  const holds = (/** @type {Scene} */ scene) => agree(scene, next, ["rules", "cols", "upload"]);
  update({ notice: { title: "Back to auto", text, holds } });
  amend(next);
}

/** @param {Scene} scene @param {AbortSignal} signal @returns {Promise<Outcome>} */
async function solve(scene, signal) {
  if (isShift(scene)) return { scene, leg: await planLeg(scene, signal) };
  const { path, body } = requestOf(scene);
  if (scene.agents.length > 0) return { scene, fleet: /** @type {Answer<Fleet>} */ (await ask(path, body, signal)) };
  try {
    return { scene, route: traced(scene, await ask(body.algorithm ? `${path}?timeout_ms=${PICKED_TIMEOUT_MS}` : path, body, signal)) };
  } catch (error) {
    if (scene.rules.algorithm && isOfAlgorithm(error)) fallBackToAuto(error);
    throw error;
  }
}

/**
 * With a button for each rule that the error is about.
 * @param {unknown} error
 * @returns {Message}
 */
function failureOf(error) {
  const { watch } = state.shown.rules;
  if (watch && isOfAlgorithm(error)) {
    const why = error.field ? "cannot search this maze under these rules" : "takes too long on this maze";
    return { title: "Nothing to watch", text: `The algorithm "${watch}" ${why}. Choose another.` };
  }
  const blames = (/** @type {string} */ name) => error instanceof Problem && name.startsWith(error.field ?? " ");
  const actions = Object.keys(state.scene.rules)
    .filter(blames)
    .map((name) => ({ label: `Reset ${nameInPage(name)}`, run: () => commit(withRules(state.scene, { [name]: "" })) }));
  return { ...describeError(error), actions };
}

/** @param {Scene} scene @param {AbortSignal} signal @returns {Promise<Field | null>} */
async function measureField(scene, signal) {
  if (!scene.rules.field) return null;
  /** @type {Answer<Pick<Field, "costs">>} */
  const { body } = await ask("v1/field", fieldRequestOf(scene), signal);
  let most = 0;
  for (const row of body.costs) for (const cost of row) most = Math.max(most, cost ?? 0);
  return { costs: body.costs, most };
}

export function startLiveAnswers() {
  const askOutcome = feed(
    solve,
    (outcome) => update({ outcome, solving: !outcome }, "status", "picture"),
    (error) => ({ scene: state.shown, failure: failureOf(error) }),
  );
  const askField = feed(
    measureField,
    (field) => update({ field }, "status", "picture"),
    (error) => {
      // A fault that the route shares is told once, as the route's.
      const asked = state.scene;
      const holds = (/** @type {Scene} */ scene) => scene === asked && !state.outcome?.failure;
      update({ notice: { title: "No distance field", text: describeError(error).text, holds } });
      return null;
    },
  );
  on("leg", () => askOutcome(false));
  let before = BLANK;
  on("scene", () => {
    const now = state.shown;
    const otherMaze = !agree(before, now, ["rows", "cols", "upload"]) || before.rules.hex !== now.rules.hex;
    state.solving = true;
    const otherFleet = before.agents.length !== now.agents.length || (isShift(before) && !agree(before, now, ["agents"]));
    askOutcome(otherMaze || otherFleet || isShift(before) !== isShift(now));
    if (otherMaze || !agree(before, now, ["rules", "source", "links", "costs", "sides"])) {
      askField(otherMaze || !now.rules.field);
    }
    before = now;
  });
}
