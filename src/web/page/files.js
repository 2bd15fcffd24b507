// Opens a file that is picked or dropped. The server reads it, and sends back its cells.

import { Latest, call } from "./api.js";
import { byId, onClick } from "./dom.js";
import { WALL, filledScene } from "./scene.js";
import { checkpoint, showScene } from "./state.js";
import { showBusy, showError } from "./status.js";

/** @import { Answer } from "./api.js" */
/** @import { Cell } from "./scene.js" */

const picker = byId("file", HTMLInputElement);
const details = byId("file-details", HTMLDetailsElement);
const options = byId("file-options", HTMLFormElement);

const reading = new Latest((error) => {
  showError(error);
  details.open = true;
});

/**
 * Read again when an option changes.
 * @type {File | undefined}
 */
let current;

/**
 * A saved request may name an `output`, which would clash with the one that is asked for here.
 * @param {File} file
 * @returns {Promise<object>}
 */
async function bodyOf(file) {
  if (!/^\s*\{/.test(await file.slice(0, 100).text())) return file;
  try {
    const { output, ...request } = JSON.parse(await file.text());
    return output ? request : file;
  } catch {
    return file; // the server says what is wrong with it
  }
}

/** @param {File} file @param {AbortSignal} signal */
async function read(file, signal) {
  const query = new URLSearchParams({ output: "maze" });
  new FormData(options).forEach((value, name) => value && query.set(name, String(value)));
  /** @type {Answer<{ maze: number[][], source: Cell, destination?: Cell, hint?: string }>} */
  const answer = await call(`v1/solve?${query.toString().replaceAll("+", "%20")}`, await bodyOf(file), signal);
  const { maze, source, destination, hint } = answer.body;
  const scene = filledScene(maze.length, maze[0].length, WALL);
  maze.forEach((costs, row) => scene.costs.set(costs, row * scene.cols));
  checkpoint();
  showScene({ ...scene, source, destination: destination ?? scene.destination, hint });
  // Options left over from another file must not work unseen.
  details.open ||= Boolean(hint) || [...query].length > 1;
}

/** @param {File | undefined} file */
function open(file) {
  if (!file) return;
  current = file;
  showBusy();
  reading.run((signal) => read(file, signal));
}

/** Call it when another maze takes the file's place. */
export function closeFile() {
  reading.abort();
  current = undefined;
}

/** @param {DragEvent} event */
function drag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") open(event.dataTransfer.files[0]);
}

export function startFiles() {
  onClick("choose-file", () => picker.click());
  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    picker.value = ""; // so that the same file can be picked again
  });
  options.addEventListener("change", () => open(current));
  document.addEventListener("dragover", drag);
  document.addEventListener("dragleave", drag);
  document.addEventListener("drop", drag);
}
