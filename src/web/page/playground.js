// Starts the playground, and wires the controls that make a new maze.

import { startComparison } from "./compare.js";
import { startCursor } from "./cursor.js";
import { byId, onClick, setText } from "./dom.js";
import { startDrawing } from "./draw.js";
import { closeFile, startFiles } from "./files.js";
import { startFleet } from "./fleet.js";
import { GENERATORS, generate, openWrappedEdges, seededRandom } from "./generators.js";
import { startKeeping } from "./keep.js";
import { startKeyForm } from "./key.js";
import { startKeyboard } from "./keyboard.js";
import { startLiveAnswers } from "./live.js";
import { withMoreAgents } from "./placement.js";
import { startPointer } from "./pointer.js";
import { rulesForNextMaze, startRules } from "./rules.js";
import { startSnippets } from "./snippets.js";
import { commit, on, state } from "./state.js";
import { startStatus } from "./status.js";
import { startToolbar } from "./toolbar.js";
import { canvas, startViewport } from "./viewport.js";

/** @import { Scene } from "./scene.js" */

const OPENING_SEED = 7;

const generator = byId("generator", HTMLSelectElement);
const size = byId("size", HTMLSelectElement);

/**
 * The chosen kind and size, in the shape of the board.
 * @param {() => number} random
 * @returns {Scene}
 */
function generateChosen(random) {
  const sides = [canvas.clientHeight, canvas.clientWidth].map((side) => Math.max(side, 1));
  const stretch = (/** @type {number} */ side) => Math.min(3, side / Math.min(...sides));
  const [rows, cols] = sides.map((side) => Math.floor(Number(size.value) * stretch(side)) | 1);
  return generate(generator.value, rows, cols, random);
}

/** The rules stay, and so does the size of a fleet. */
function generateAnother() {
  const { scene } = state;
  const next = { ...generateChosen(Math.random), rules: rulesForNextMaze(scene) };
  openWrappedEdges(next, String(next.rules.wrap));
  closeFile();
  commit(scene.agents.length > 0 ? withMoreAgents(next, scene.agents.length) : next);
}

function startGenerators() {
  generator.append(...GENERATORS.map((kind) => new Option(kind)));
  generator.addEventListener("change", generateAnother);
  size.addEventListener("change", generateAnother);
  onClick("generate", generateAnother);
  on("scene", () => setText("dimensions", `${state.scene.rows} × ${state.scene.cols}`));
}

startKeyForm();
startGenerators();
startToolbar();
startRules();
startViewport();
startDrawing();
startFleet();
startCursor();
startStatus();
startLiveAnswers();
startComparison();
startSnippets();
await startKeeping(() => generateChosen(seededRandom(OPENING_SEED)));
startPointer();
startKeyboard();
startFiles();
