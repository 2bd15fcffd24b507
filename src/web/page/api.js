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
 * @typedef {{ reachable: false, reason: string, via_index?: number, closest?: Route }} NotFound
 * @typedef {(Found | NotFound) & { source: number[] }} Solution
 */

/**
 * @typedef {Pick<Route, "moves" | "links"> & { source?: number[] }} Plan
 * @typedef {{ solved: true, sum_of_costs: number, makespan: number, lower_bound: number, plans: Plan[] }} Plans
 * @typedef {{ solved: false, reason: string, agent_index?: number }} NoPlans
 * @typedef {Plans | NoPlans} Fleet
 */

/** @template T @typedef {{ body: T, solveMs: number }} Answer */

/** A refusal by the server, or by something in front of it, which gives no `code`. */
export class Problem extends Error {
  /**
   * @param {{ title: string, status: number, detail: string, code?: string, pointer?: string,
   *   hint_options?: Record<string, string> }} problem
   */
  constructor({ title, status, detail, code, pointer, hint_options }) {
    super(detail);
    this.title = title;
    this.status = status;
    this.code = code;
    /** The request's field at fault. */
    this.field = pointer?.split("/")[1];
    this.options = hint_options;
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
  if (response.headers.get("Content-Type")?.includes("problem+json")) return new Problem(await response.json());
  const { status } = response;
  return new Problem({ title: `HTTP ${status}`, status, detail: "Something in front of the server refused." });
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

  /** @param {(signal: AbortSignal) => Promise<void>} task */
  run(task) {
    this.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    task(signal).catch((error) => signal.aborted || this.#onError(error));
  }
}
