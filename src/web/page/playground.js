// Starts the playground, and wires the controls that need no module of their own.

import { startComparison } from "./compare.js";
import { startCursor } from "./cursor.js";
import { byId, onClick } from "./dom.js";
import { startDrawing } from "./draw.js";
import { closeFile, startFiles } from "./files.js";
import { GENERATORS, generate, seededRandom } from "./generators.js";
import { startKeyForm } from "./key.js";
import { startKeyboard } from "./keyboard.js";
import { startLiveAnswers } from "./live.js";
import { startPointer } from "./pointer.js";
import { optionsForm } from "./request.js";
import { startSnippets } from "./snippets.js";
import { announce, canUndo, checkpoint, on, showScene, state, undo } from "./state.js";
import { ZOOM_STEP, canvas, fit, startViewport, zoomBy } from "./viewport.js";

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

function generateAnother() {
  closeFile();
  checkpoint();
  showScene(generateChosen(Math.random));
}

function startControls() {
  generator.append(...GENERATORS.map((kind) => new Option(kind)));
  generator.addEventListener("change", generateAnother);
  size.addEventListener("change", generateAnother);
  onClick("generate", generateAnother);
  onClick("undo", undo);
  onClick("zoom-in", () => zoomBy(ZOOM_STEP));
  onClick("zoom-out", () => zoomBy(1 / ZOOM_STEP));
  onClick("zoom-fit", fit);
  optionsForm.addEventListener("input", () => announce("question"));

  on("question", () => {
    byId("undo", HTMLButtonElement).disabled = !canUndo();
    byId("dimensions", HTMLElement).textContent = `${state.scene.rows} × ${state.scene.cols}`;
  });
}

startKeyForm();
startControls();
startViewport();
startDrawing();
startCursor();
startPointer();
startKeyboard();
startFiles();
startLiveAnswers();
startComparison();
startSnippets();
showScene(generateChosen(seededRandom(OPENING_SEED)));
