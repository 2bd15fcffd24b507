// Requests that outlast an outage: they wait for the server to come back, or for a key, and say so.

import { Problem, call, hasApiKey, urlOf } from "./api.js";
import { sleep } from "./dom.js";
import { setConflicts } from "./exclusions.js";
import { on, reconsider, state, update } from "./state.js";

/** @import { Answer } from "./api.js" */
/** @typedef {{ algorithms: string[], conflicts: string[][] }} Info */

const RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
const CHECK_AFTER_MS = 1500;
const CHECK_TIMEOUT_MS = 3000;
/** Twice the server's default deadline. It doubles whenever it runs out. */
const FIRST_TIMEOUT_MS = 20_000;
const MOST_BREAKS = 3;

/** @param {import("./state.js").Outage} outage */
function report(outage) {
  if (outage !== state.outage) update({ outage }, "status");
}

/** @returns {Promise<boolean>} */
function serverIsUp() {
  const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS);
  return fetch(urlOf("healthz"), { signal, cache: "no-store" }).then(({ status }) => status < 500, () => false);
}

/**
 * Tells a slow answer from a server that hangs.
 * @param {AbortSignal} ended
 */
async function watch(ended) {
  for (await sleep(CHECK_AFTER_MS); !ended.aborted; await sleep(CHECK_AFTER_MS)) {
    const up = await serverIsUp();
    if (!ended.aborted) report(up ? "" : "gone");
  }
}

/**
 * mazed itself asks for a retry only with 503. A proxy in front of it has more ways.
 * @param {Problem} problem
 * @returns {boolean}
 */
function isPassing({ code, status }) {
  return code ? status === 503 : status >= 500 || status === 408 || status === 429;
}

/**
 * Like call(), but it throws only what a retry would not cure.
 * @template T
 * @param {string} path
 * @param {object | undefined} body
 * @param {AbortSignal} signal
 * @returns {Promise<Answer<T>>}
 */
export async function ask(path, body, signal) {
  for (let [timeout, breaks] = [FIRST_TIMEOUT_MS, 0]; ; ) {
    const attempt = new AbortController();
    const ended = AbortSignal.any([signal, attempt.signal, AbortSignal.timeout(timeout)]);
    watch(ended);
    try {
      /** @type {Answer<T>} */
      const answer = await call(path, body, ended).finally(() => attempt.abort());
      report("");
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      const problem = error instanceof Problem ? error : null;
      if (problem?.code === "unauthorized") {
        report(hasApiKey() ? "wrong_key" : "key");
        await new Promise((entered) => on("key", () => entered(null), { once: true, signal }));
      } else if (problem && !isPassing(problem)) {
        report("");
        throw problem;
      } else if (problem) {
        report(problem.code === "overloaded" || problem.status === 429 ? "busy" : "gone");
        await sleep(Math.max(2 * RETRY_MS, Math.min(problem.retryAfterMs, LONGEST_RETRY_MS)));
      } else if (ended.reason?.name === "TimeoutError") {
        timeout *= 2;
      } else if (!(await serverIsUp())) {
        report("gone");
        do await sleep(RETRY_MS);
        while (!signal.aborted && !(await serverIsUp()));
      } else if (++breaks === MOST_BREAKS) {
        report("");
        throw new Error("The server hung up before it answered. It may find this too large.", { cause: error });
      }
    }
  }
}

/** @returns {Promise<Info>} */
async function learnInfo() {
  const nothing = { body: { algorithms: [], conflicts: [] } };
  const { body } = /** @type {{ body: Info }} */ (await ask("v1/info", undefined, new AbortController().signal).catch(() => nothing));
  setConflicts(body.conflicts);
  reconsider();
  return body;
}

/** @type {Promise<Info> | undefined} */
let info;

/**
 * It is asked for once. When it comes, the scene sets aside what this server cannot combine.
 * @returns {Promise<Info>}
 */
export function serverInfo() {
  return (info ??= learnInfo());
}
