// Has the server read a file, and makes a scene of the cells that it sends back.

import { Problem } from "./api.js";
import { ask } from "./connection.js";
import { withOpenEnds } from "./placement.js";
import { withRules } from "./scene.js";
import { RULE_FIELDS, readScene } from "./scene_read.js";
import { sentencesOf } from "./wording.js";

/** @import { Scene, Upload } from "./scene.js" */
/** @import { Fields } from "./scene_read.js" */
/** @typedef {Record<string, unknown>} Json */

/**
 * @typedef {Pick<Fields, "maze" | "source" | "destination" | "destinations"> & {
 *   world?: Json, reason?: string, hint?: string, hint_options?: Record<string, string> }} Cells
 */

/**
 * @typedef {object} Reading
 * @property {Scene} scene
 * @property {boolean} isRequest  the file is a request, with rules of its own
 * @property {string} hint  in the server's words
 * @property {Record<string, string>} [proposal]  the options that the hint proposes
 */

/** They are the scene's, and the server need not know of them to read the cells. */
const NOT_FOR_READING = [...RULE_FIELDS, "clearance", "agents", "output"];

/**
 * The fields of a file that is a JSON request, and not a bare maze or a Tiled map.
 * @param {File} file
 * @returns {Promise<Json | undefined>}
 */
export async function requestIn(file) {
  if (!/^\s*\{/.test(await file.slice(0, 1000).text())) return undefined;
  try {
    const fields = Object.entries(JSON.parse(await file.text())).filter(([, value]) => value !== null);
    return fields.some(([name]) => name === "maze" || name === "map") ? Object.fromEntries(fields) : undefined;
  } catch {
    return undefined; // the server says what is wrong with it
  }
}

/** @param {Upload} upload @param {Json | undefined} request @returns {object} */
function bodyOf({ files, options }, request) {
  if (request) {
    const { agent_size, destination, destinations } = request;
    const kept = Object.entries(request).filter(([name]) => !NOT_FOR_READING.includes(name) && !(name in options));
    // The default end depends on the agent's size.
    return { ...Object.fromEntries(kept), ...(!destination && !destinations && { agent_size }) };
  }
  if (files.length === 1) return files[0];
  const form = new FormData();
  files.forEach((file, i) => form.append(i === 0 ? "map" : "file", file));
  return form;
}

/** @param {object} body @param {Record<string, string>} options @param {AbortSignal} signal @returns {Promise<Cells>} */
async function askForCells(body, options, signal) {
  const query = new URLSearchParams({ ...options, output: "maze" }).toString().replaceAll("+", "%20");
  return /** @type {Cells} */ ((await ask(`v1/solve?${query}`, body, signal)).body);
}

/**
 * The rules that a stored map brings to a request.
 * @param {Json} request
 * @param {AbortSignal} signal
 * @returns {Promise<Json>}
 */
async function storedRules({ map, coordinates = "row_col" }, signal) {
  if (!map) return {};
  const end = `${encodeURIComponent(String(map))}?coordinates=${coordinates}`;
  const { body } = await ask(`v1/maps/${end}`, undefined, signal).catch(() => ask(`v1/live/${end}`, undefined, signal));
  const { diagonal, diagonal_cost, agent_size, radius, clearance } = /** @type {Json} */ (body);
  return { diagonal, ...(diagonal !== "never" && { diagonal_cost }), agent_size, radius, clearance };
}

/** @param {Upload} upload @param {Json} request @param {AbortSignal} signal @returns {Promise<Reading>} */
async function readRequest(upload, request, signal) {
  const { world, hint = "", hint_options, ...cells } = await askForCells(bodyOf(upload, request), upload.options, signal);
  const { maze, source, destination, destinations } = cells;
  const asked = { ...(await storedRules(request, signal)), ...request };
  const scene = readScene({ ...asked, ...world, maze, source, destination, destinations });
  return { scene, isRequest: true, ...(request.agents ? { hint: "" } : { hint, proposal: hint_options }) };
}

/** @param {Upload} upload @param {AbortSignal} signal @returns {Promise<Reading>} */
async function readMap(upload, signal) {
  const { options } = upload;
  const body = bodyOf(upload, undefined);
  let endsUnknown = false;
  const cells = await askForCells(body, options, signal).catch((error) => {
    endsUnknown = error instanceof Problem && error.code === "missing_field" && /`source`/.test(error.message);
    if (!endsUnknown) throw error;
    return askForCells(body, { source: "0,0", destination: "0,0", ...options }, signal);
  });
  const { maze, source, destination, destinations, world, reason, hint = "", hint_options: proposal } = cells;
  const read = readScene({ ...world, maze, source, destination, destinations });
  const scene = withRules(read, { coordinates: read.frame ? "world" : "" });

  // Walls at the default ends may mean that the file was misread, and the hint then says so.
  endsUnknown ||= Boolean(reason?.endsWith("_blocked") && (read.frame || !proposal));
  const placed = endsUnknown && !options.source && !options.destination ? withOpenEnds(scene) : scene;
  if (placed === scene) return { scene, isRequest: false, hint, proposal };
  const rest = sentencesOf(hint).filter((sentence) => !/`(source|destination)\b/.test(sentence));
  const advice = ["The file does not mark its ends: drag S and E where you want them.", ...rest].join(" ");
  return { scene: placed, isRequest: false, hint: advice, proposal: /`\w+=/.test(advice) ? proposal : undefined };
}

/** @param {Upload} upload @param {AbortSignal} signal @returns {Promise<Reading>} */
export async function readUpload(upload, signal) {
  const request = await requestIn(upload.files[0]);
  const reading = await (request ? readRequest(upload, request, signal) : readMap(upload, signal));
  return { ...reading, scene: { ...reading.scene, upload } };
}
