// Calls to the server that served this page.

/**
 * @typedef {object} Route
 * @property {number} length
 * @property {number} cost
 * @property {string} moves
 * @property {number[]} [links]
 * @property {number[][]} [smooth]
 * @property {number} [smooth_length]
 */

/**
 * @typedef {Route & { reachable: true, optimal: boolean, algorithm: string, order?: number[] }} Found
 * @typedef {{ reachable: false, reason: string, via_index?: number, closest?: Route & { destination: number[] } }} NotFound
 * @typedef {(Found | NotFound) & { source: number[], visited?: number[][] }} Solution
 */

/**
 * @typedef {Pick<Route, "moves" | "links"> & { source?: number[] }} Plan
 * @typedef {{ solved: true, sum_of_costs: number, makespan: number, lower_bound: number, plans: Plan[] }} Plans
 * @typedef {{ solved: false, faults?: { agent_index: number, reason: string }[] }} NoPlans
 * @typedef {Plans | NoPlans} Fleet
 * @typedef {Plan & { reached?: number[], reason?: string }} NextPlan
 */

/** @template T @typedef {{ body: T, solveMs: number }} Answer */

/**
 * @typedef {object} Hinted  the members of an answer or a problem that advise
 * @property {string} [hint]
 * @property {string[]} [hint_codes]
 * @property {Record<string, string>} [hint_options]
 * @property {{ file?: string[], layer?: string[] }} [hint_values]
 */

/** @typedef {{ text: string, codes: string[], options: Hinted["hint_options"], values: NonNullable<Hinted["hint_values"]> }} Advice */

/** @param {string} text @param {Hinted} hinted @returns {Advice} */
function adviceOf(text, { hint_codes = [], hint_options, hint_values = {} }) {
  return { text, codes: hint_codes, options: hint_options, values: hint_values };
}

/** @param {Hinted} answer @returns {Advice | undefined} */
export function adviceIn(answer) {
  return answer.hint ? adviceOf(answer.hint, answer) : undefined;
}

/** A refusal by the server, or by something in front of it, which gives no `code`. */
export class Problem extends Error {
  /**
   * @param {Hinted & { title?: string, detail?: string, code?: string, pointer?: string }} problem
   * @param {Response} response
   */
  constructor(problem, { status, headers }) {
    super(problem.detail ?? "Something in front of the server refused.");
    this.title = problem.title ?? `HTTP ${status}`;
    this.status = status;
    this.retryAfterMs = 1000 * Number(headers.get("Retry-After")) || 0;
    this.code = problem.code;
    /** The request's field at fault. */
    this.field = problem.pointer?.split("/")[1];
    this.advice = adviceOf(this.message, problem);
  }
}

let apiKey = "";

/** @param {string} key */
export function setApiKey(key) {
  apiKey = key;
}

/** @returns {boolean} */
export function hasApiKey() {
  return apiKey !== "";
}

/**
 * Relative to the page, so that both work behind a path prefix.
 * @param {string} path
 * @returns {string}
 */
export function urlOf(path) {
  return new URL(path, document.baseURI).href;
}

/** @param {Response} response @returns {Promise<Problem>} */
async function problemOf(response) {
  const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
  return new Problem(isProblem ? await response.json() : {}, response);
}

/**
 * A GET, or a POST if there is a body. Throws a Problem for any status but success.
 * @template T
 * @param {string} path
 * @param {object | Blob | FormData} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer<T>>}
 */
export async function call(path, body, signal) {
  const response = await fetch(urlOf(path), {
    method: body ? "POST" : "GET",
    headers: apiKey ? { Authorization: `Bearer ${apiKey}` } : {},
    body: body instanceof Blob || body instanceof FormData ? body : JSON.stringify(body),
    signal,
  });
  if (!response.ok) throw await problemOf(response);
  const timing = /\bsolve;dur=([\d.]+)/.exec(response.headers.get("Server-Timing") ?? "");
  const answer = { body: await response.json(), solveMs: Number(timing?.[1] ?? 0) };
  signal?.throwIfAborted();
  return answer;
}

/** Runs one task at a time: a new one aborts the one before, whose answer nobody wants now. */
export class Latest {
  #controller = new AbortController();
  #onError;

  /** @param {(error: unknown) => void} onError  is not told of aborted tasks */
  constructor(onError) {
    this.#onError = onError;
  }

  abort() {
    this.#controller.abort();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} task @returns {Promise<void>} */
  run(task) {
    this.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    return task(signal).catch((error) => (signal.aborted ? undefined : this.#onError(error)));
  }
}
