// Calls to the server that served this page.

/** @import { Cell } from "./scene.js" */

/** @typedef {{ length: number, cost: number, corners: Cell[], smooth?: Cell[] }} Route */

/**
 * @typedef {Route & { reachable: true, optimal: boolean, algorithm: string, order?: number[] }} Found
 * @typedef {{ reachable: false, reason: string, via_index?: number, closest?: Route }} NotFound
 * @typedef {Found | NotFound} Solution
 */

/** @template T @typedef {{ body: T, solveMs: number }} Answer */

/** A refusal by the server; its message is the problem's `detail`. */
export class Problem extends Error {
  /** @param {{ title: string, detail: string, code?: string }} problem */
  constructor({ title, detail, code }) {
    super(detail);
    this.title = title;
    this.code = code;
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
  return new Problem({ title: `HTTP ${response.status}`, detail: "Something in front of the server refused." });
}

/**
 * A GET, or a POST if there is a body. Throws a Problem for any status but success.
 * @template T
 * @param {string} path
 * @param {object | Blob} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer<T>>}
 */
export async function call(path, body, signal) {
  const response = await fetch(urlOf(path), {
    method: body ? "POST" : "GET",
    headers: apiKey ? { Authorization: `Bearer ${apiKey}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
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
