// Has the server read a file, and makes a scene of the cells that it sends back.

import { Problem, adviceIn } from "./api.js";
import { ask } from "./connection.js";
import { kindOf } from "./file_set.js";
import { withOpenEnds } from "./placement.js";
import { writeCell } from "./points.js";
import { WALL, withRules } from "./scene.js";
import { RULE_FIELDS, readScene } from "./scene_read.js";

/** @import { Advice, Hinted } from "./api.js" */
/** @import { Scene, Upload } from "./scene.js" */
/** @import { Fields } from "./scene_read.js" */
/** @typedef {Record<string, unknown>} Json */
/** @typedef {Pick<Fields, "maze" | "source" | "destination" | "destinations" | "via"> & Hinted & { world?: Json, reason?: string }} Cells */

/**
 * What a reading found besides the cells. It is kept with the upload, so it outlasts edits and reloads.
 * @typedef {object} Findings
 * @property {boolean} isRequest  the file is a request, with rules of its own
 * @property {Advice} [advice]
 * @property {string} [remark]  about where the page has put the ends
 * @property {Pick<Scene, "source" | "destinations">} ends  as they were read
 * @property {"0" | "1"} [floor]  in a file of 0s and 1s
 * @property {string[]} [profiles]
 * @property {string} [profile]  the one that was read
 */

/** @typedef {Omit<Findings, "ends"> & { scene: Scene }} Reading */

/** They are the scene's, and the server need not know of them to read the cells. */
const NOT_FOR_READING = [...RULE_FIELDS, "clearance", "agents", "horizon", "state", "rotate", "output", "routes"];
const MEANINGS = ["open", "walls", "costs"];
const ENDS = ["source", "destination"];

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

/** @param {Json} fields @param {string[]} names @returns {Json} */
function without(fields, names) {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

/** @param {File[]} files @returns {File | FormData} */
function bodyOf(files) {
  if (files.length === 1) return files[0];
  const form = new FormData();
  files.forEach((file, i) => form.append(i === 0 ? "map" : "file", file));
  return form;
}

/** @param {object} body @param {Record<string, string>} options @param {AbortSignal} signal @returns {Promise<Cells>} */
export async function askForCells(body, options, signal) {
  const query = new URLSearchParams({ output: "maze", ...options }).toString().replaceAll("+", "%20");
  return /** @type {Cells} */ ((await ask(`v1/solve?${query}`, body, signal)).body);
}

/**
 * A file holds 0s and 1s if naming the other one as the floor opens all its walls.
 * @param {Scene} scene  as the options read it
 * @param {object} body
 * @param {Record<string, string>} options
 * @param {AbortSignal} signal
 * @returns {Promise<Findings["floor"]>}
 */
async function findFloor({ costs, rows, cols }, body, options, signal) {
  const floor = options.walls ? { 0: "1", 1: "0" }[options.walls] : (options.open ?? "1");
  if ((floor !== "0" && floor !== "1") || options.costs || !costs.includes(WALL)) return undefined;
  const swapped = { ...without(options, ["walls"]), open: floor === "1" ? "0" : "1" };
  const other = await askForCells(body, swapped, signal).catch(() => undefined);
  if (other?.maze.length !== rows || other.maze[0].length !== cols) return undefined;
  return costs.every((cost, i) => cost !== WALL || other.maze[Math.floor(i / cols)][i % cols] !== WALL) ? floor : undefined;
}

/**
 * The rules and the profiles that a stored map brings to a request.
 * @param {Json} request
 * @param {AbortSignal} signal
 * @returns {Promise<Json>}
 */
async function storedRules({ map, coordinates = "row_col" }, signal) {
  if (!map) return {};
  const end = `${encodeURIComponent(String(map))}?coordinates=${coordinates}`;
  const { body } = await ask(`v1/maps/${end}`, undefined, signal).catch(() => ask(`v1/live/${end}`, undefined, signal));
  const { diagonal, diagonal_cost, agent_size, radius, clearance, profiles } = /** @type {Json} */ (body);
  return { diagonal, ...(diagonal !== "never" && { diagonal_cost }), agent_size, radius, clearance, profiles };
}

/**
 * A marker stands on one cell, so an area becomes the cell of it that the best route uses.
 * @param {Json} request
 * @param {Record<string, string>} options
 * @param {AbortSignal} signal
 * @returns {Promise<Partial<Fields> | undefined>} nothing if the request has no areas
 */
async function cellsOfAreas(request, options, signal) {
  const goals = [request.destination, request.destinations, request.via].flat();
  if (!goals.some((goal) => "rect" in Object(goal) || "cell" in Object(goal))) return undefined;
  const body = without(request, ["output", "routes", ...Object.keys(options)]);
  const { reason, destination, via } = await askForCells(body, { ...options, output: "corners" }, signal);
  if (reason) throw new Error("It has areas as goals, which the page can show only if there is a route.");
  return { destination, destinations: undefined, ...(via && { via }) };
}

/** @param {Upload} upload @param {Json} request @param {AbortSignal} signal @returns {Promise<Reading>} */
async function readRequest(upload, request, signal) {
  const { coordinates = request.coordinates } = upload.options;
  const asked = { ...(await storedRules({ ...request, coordinates }, signal)), ...request, coordinates };
  const profiles = /** @type {Record<string, Json>} */ (/** @type {Json} */ (asked).profiles ?? {});
  const hasMeanings = MEANINGS.some((name) => name in request);
  const profile = upload.options.profile ?? request.profile ?? (hasMeanings ? undefined : Object.keys(profiles)[0]);
  const options = { ...upload.options, ...(profile && { profile }) };

  const body = without(request, [...NOT_FOR_READING, ...Object.keys(options)]);
  if (!request.destination && !request.destinations) body.agent_size = request.agent_size; // the default end depends on it
  const cells = await askForCells(body, options, signal);
  const { maze, source, destination, destinations, world } = cells;
  const areas = await cellsOfAreas(request, options, signal);
  const fields = { ...asked, ...profiles[profile], ...world, maze, source, destination, destinations, ...areas };
  const scene = readScene(/** @type {Fields} */ (fields));
  return {
    scene,
    isRequest: true,
    advice: request.agents ? undefined : adviceIn(cells),
    remark: areas && "Each area of the request is shown as the cell of it that the route uses.",
    floor: hasMeanings || profile || request.map ? undefined : await findFloor(scene, without(body, ["open"]), options, signal),
    profiles: Object.keys(profiles),
    profile,
  };
}

/**
 * Puts the ends that the options leave open on the floor. The advice is asked for again, since the
 * first was about other ends.
 * @param {Scene} scene
 * @param {Upload} upload
 * @param {AbortSignal} signal
 * @returns {Promise<Reading>}
 */
async function withChosenEnds(scene, { files, options }, signal) {
  const { source, destinations } = withOpenEnds(scene);
  const placed = { ...scene, ...(!options.source && { source }), ...(!options.destination && { destinations }) };
  const coordinates = options.coordinates ?? "row_col";
  const spelled = withRules(placed, { coordinates });
  const ends = { source: String(writeCell(spelled, source)), destination: String(writeCell(spelled, destinations[0])) };
  const answer = await askForCells(bodyOf(files), { ...ends, coordinates, ...options, output: "corners" }, signal);
  const remark = "The file does not mark its ends: drag S and E where you want them.";
  return { scene: placed, isRequest: false, advice: adviceIn(answer), remark };
}

/** @param {Upload} upload @param {AbortSignal} signal @returns {Promise<Reading>} */
async function readMap(upload, signal) {
  const { files, options } = upload;
  const body = bodyOf(files);
  let endsUnknown = false;
  const cells = await askForCells(body, options, signal).catch((error) => {
    endsUnknown = error instanceof Problem && error.code === "missing_field" && ENDS.includes(error.field ?? "");
    if (!endsUnknown) throw error;
    return askForCells(body, { source: "0,0", destination: "0,0", ...options }, signal);
  });
  const { maze, source, destination, destinations, world, reason } = cells;
  const read = readScene({ ...world, maze, source, destination, destinations, coordinates: options.coordinates });
  const scene = withRules(read, { coordinates: read.frame ? "world" : "" });
  const advice = adviceIn(cells);
  const floor = !read.frame && (await kindOf(files[0])) === "other" ? await findFloor(scene, body, options, signal) : undefined;

  // Walls at the default ends may mean that the file was misread, and the advice then proposes a cure.
  const defaultIsWall = ENDS.some((end) => reason === `${end}_blocked` && !options[end]);
  endsUnknown ||= defaultIsWall && Boolean(read.frame || !advice?.options) && scene.costs.some(Boolean);
  return { ...(endsUnknown ? await withChosenEnds(scene, upload, signal) : { scene, isRequest: false, advice }), floor };
}

/** @param {Upload} upload @param {AbortSignal} signal @returns {Promise<Scene>} with the upload and its findings */
export async function readUpload(upload, signal) {
  const request = await requestIn(upload.files[0]);
  const { scene, ...found } = await (request ? readRequest(upload, request, signal) : readMap(upload, signal));
  const findings = { ...found, ends: { source: scene.source, destinations: scene.destinations } };
  return { ...scene, upload: { ...upload, spares: found.advice?.values.file && upload.spares, findings } };
}
