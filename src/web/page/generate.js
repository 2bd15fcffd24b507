// Asks the server for a new maze of the chosen kind and size.

import { Latest } from "./api.js";
import { ask } from "./connection.js";
import { byId, onClick, setText } from "./dom.js";
import { askForCells } from "./file_read.js";
import { closeFile } from "./files.js";
import { openWrappedEdges, withMoreAgents } from "./placement.js";
import { rulesForNextMaze } from "./rules.js";
import { FLOOR, filledScene } from "./scene.js";
import { readScene } from "./scene_read.js";
import { BLANK, commit, on, state, tell, update } from "./state.js";
import { canvas } from "./viewport.js";
import { describeError } from "./wording.js";

/** @import { Answer } from "./api.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Fields } from "./scene_read.js" */

const OPENING_SEED = 7;
/** With more rooms on the shorter side, thin walls would pass the server's limit on a list of fences. */
const MOST_ROOMS = 150;
const LONGEST_ASPECT = 3;

const kind = byId("generator", HTMLSelectElement);
const size = byId("size", HTMLSelectElement);

/**
 * In the shape of the board.
 * @returns {{ rows: number, cols: number }}
 */
function chosenSize() {
  const shorter = kind.value === "thin_walls" ? Math.min(Number(size.value), MOST_ROOMS) : Number(size.value);
  const sides = [canvas.clientHeight, canvas.clientWidth].map((side) => Math.max(side, 1));
  const cells = sides.map((side) => Math.floor(shorter * Math.min(LONGEST_ASPECT, side / Math.min(...sides))) | 1);
  const [rows, cols] = "countsRooms" in kind.selectedOptions[0].dataset ? cells.map((count) => (count - 1) / 2) : cells;
  return { rows, cols };
}

/** @param {number | undefined} seed @param {AbortSignal} signal @returns {Promise<Scene>} */
async function askForMaze(seed, signal) {
  /** @type {Answer<{ request: Fields }>} */
  const { body } = await ask("v1/generate", { kind: kind.value, ...chosenSize(), seed }, signal);
  if (!body.request.wall_bits) return readScene(body.request);
  const { maze, world } = await askForCells(body.request, {}, signal);
  return readScene({ ...body.request, ...world, maze });
}

/** @param {unknown} error */
function giveUp(error) {
  if (state.scene === BLANK) commit(filledScene(5, 5, FLOOR));
  update({ generating: false });
  tell({ title: "No maze was generated", text: describeError(error).text });
}

const generation = new Latest(giveUp);

/**
 * The rules stay, and so does the size of a fleet.
 * @param {number} [seed]
 * @returns {Promise<void>}
 */
function generate(seed) {
  closeFile();
  update({ generating: true, sketch: null }, "status", "picture");
  return generation.run(async (signal) => {
    const next = { ...(await askForMaze(seed, signal)), rules: rulesForNextMaze(state.scene) };
    const fleetSize = state.scene.agents.length;
    openWrappedEdges(next, String(next.rules.wrap));
    commit(fleetSize > 0 ? withMoreAgents(next, fleetSize) : next);
    update({ generating: false }, "status");
  });
}

/**
 * A file that is opened first takes its place, unless that file is given up.
 * @returns {Promise<void>}
 */
export async function generateOpeningMaze() {
  const isNeeded = () => state.scene === BLANK && !state.opening && !state.generating;
  on("status", () => isNeeded() && generate(OPENING_SEED));
  if (isNeeded()) await generate(OPENING_SEED);
}

export function startGenerating() {
  for (const choice of [kind, size]) choice.addEventListener("change", () => generate());
  onClick("generate", () => generate());
  on("scene", () => setText("dimensions", `${state.scene.rows} × ${state.scene.cols}`));
  // A file that is opened meanwhile is what the user wants now.
  on("status", () => {
    if (!state.generating || !state.opening) return;
    generation.abort();
    update({ generating: false });
  });
}
