// Opens files that are picked or dropped, and reads them again when an option changes.

import { Latest, Problem } from "./api.js";
import { byId, controlsIn, onClick, setText } from "./dom.js";
import { actionsFor, messagesAbout, withOptions } from "./file_advice.js";
import { readUpload, requestIn } from "./file_read.js";
import { canStandFor, gatherFiles, isRobotMap, kindOf } from "./file_set.js";
import { carryOver } from "./merge.js";
import { parsePair, readCell, writeCell } from "./points.js";
import { rulesForNextMaze } from "./rules.js";
import { agree, withRules } from "./scene.js";
import { commit, on, state, tell, update } from "./state.js";
import { formatList } from "./text.js";
import { describeError, nameInPage } from "./wording.js";

/** @import { Remedies } from "./file_advice.js" */
/** @import { Cell, Scene, Upload } from "./scene.js" */

const picker = byId("file", HTMLInputElement);
const details = byId("file-details", HTMLDetailsElement);
const profile = byId("profile", HTMLSelectElement);
const controls = controlsIn(details);

/** What is being read, or was refused. It is not the scene's upload yet. @type {Upload | undefined} */
let pending;
/** The files for lack of which it was refused. @type {string[]} */
let missing = [];

/** @type {Remedies} */
const remedies = { read, chooseFile: () => picker.click() };

/** @returns {Upload | undefined} */
function currentUpload() {
  return pending ?? state.scene.upload;
}

/** @param {Upload} upload @returns {boolean} */
function isOnShow({ files }) {
  return files[0] === state.scene.upload?.files[0];
}

async function showUpload() {
  const upload = currentUpload();
  const { profiles = [], profile: chosen = "" } = upload?.findings ?? {};
  profile.replaceChildren(...[...(chosen ? [] : [""]), ...profiles].map((name) => new Option(name || "None", name)));
  profile.value = chosen;
  byId("profiles", HTMLElement).hidden = profiles.length === 0;
  details.hidden = !upload;
  if (!upload) return;
  setText("file-name", formatList(upload.files.map(({ name }) => name)));
  byId("reset-options", HTMLElement).hidden = Object.keys(upload.options).length === 0;
  /** @type {Record<string, Cell>} */
  const markers = isOnShow(upload) ? { source: state.scene.source, destination: state.scene.destinations[0] } : {};
  for (const control of controls) {
    const [option = "", marker] = [upload.options[control.name], markers[control.name]];
    control.value = marker && (!option || parsePair(option)) ? String(writeCell(state.scene, marker)) : option;
  }
  const kind = await kindOf(upload.files[0]);
  for (const { parentElement: label, value } of controls) {
    if (label) label.hidden = !value && !(label.dataset.for ?? kind).includes(kind);
  }
}

/** @param {Upload | undefined} upload @param {typeof state.opening} opening */
function setPending(upload, opening) {
  [pending, missing] = [upload, []];
  update({ opening }, "status", "picture");
  showUpload();
}

/**
 * An end that is typed as a point moves its marker and nothing else, in the units that the page shows.
 * @param {string} name
 * @param {number[]} point
 */
function moveEnd(name, point) {
  const { scene } = state;
  try {
    const cell = readCell(scene, point, String(scene.rules.coordinates));
    commit({ ...scene, ...(name === "source" ? { source: cell } : { destinations: [cell] }) });
  } catch (error) {
    tell({ title: `${nameInPage(name)} was not moved`, text: describeError(error).text });
  }
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
function changeOption({ name, value }) {
  const [upload, point] = [currentUpload(), parsePair(value)];
  if (!upload) return;
  if (!point || (name !== "source" && name !== "destination")) read(withOptions(upload, { [name]: value }));
  else if (isOnShow(upload)) moveEnd(name, point);
  else read(withOptions(upload, { [name]: String(point), ...(isRobotMap(upload.files[0]) && { coordinates: "world" }) }));
}

/** @param {unknown} error */
async function refuse(error) {
  const upload = pending;
  const name = state.opening?.name ?? "";
  const { text } = describeError(error, Boolean(upload && (await requestIn(upload.files[0]))));
  if (upload !== pending) return;
  const advice = error instanceof Problem ? error.advice : undefined;
  const actions = [...(upload && advice ? actionsFor(upload, advice, remedies) : []), { label: "Dismiss", run: closeFile }];
  details.open = true;
  setPending(upload, { name, refusal: { title: `${name} was not opened`, text, actions } });
  missing = advice?.values.file ?? [];
}

const reading = new Latest(refuse);

/** Forgets a file that is being read, or was refused. */
export function closeFile() {
  reading.abort();
  if (state.opening) setPending(undefined, null);
}

/**
 * A request brings its own rules, and takes them with it.
 * @param {Scene} fresh
 * @returns {Scene}
 */
function withStandingRules(fresh) {
  const { field = false } = state.scene.rules;
  if ([fresh, state.scene].some(({ upload }) => upload?.findings?.isRequest)) return withRules(fresh, { field });
  return withRules(fresh, { ...rulesForNextMaze(state.scene), hex: "", wrap: "", ...fresh.rules });
}

/** @param {Upload} upload @param {string} [remark]  is said once the file is open */
function read(upload, remark) {
  setPending(upload, { name: upload.files[0].name });
  reading.run(async (signal) => {
    const fresh = await readUpload(upload, signal);
    const before = state.scene.upload;
    const original = before?.files[0] === upload.files[0] && (await readUpload(before, signal).catch(() => null));
    signal.throwIfAborted();
    const edited = state.scene;
    pending = undefined;
    commit(original ? carryOver(original, edited, fresh) : withStandingRules(fresh));
    setPending(undefined, null);
    if (original && !agree(edited, fresh, ["rows", "cols"]) && !agree(original, edited, ["costs", "sides", "links", "stops"])) {
      tell({ text: "The maze now has another size, so your edits have no place in it. Undo brings them back." });
    } else if (remark && !fresh.upload?.spares) {
      tell({ text: remark });
    }
  });
}

/** @param {File[]} given */
function open(given) {
  if (given.length === 0) return;
  const earlier = currentUpload();
  const wanted = earlier?.findings?.advice?.values.file ?? missing;
  setPending(undefined, { name: given[0].name });
  reading.run(async (signal) => {
    // Copies, since a file can no longer be read once it has changed on disk.
    const copy = async (/** @type {File} */ file) => new File([await file.arrayBuffer()], file.name);
    const dropped = await Promise.all(given.map(copy)).catch(() => {
      throw new Error("The browser cannot read it. If it is a folder, drop the files that are in it.");
    });
    const mayBeMissing = dropped.every((file) => !wanted.includes(file.name) && wanted.some((name) => canStandFor(file, name)));
    const files = earlier && mayBeMissing ? earlier.files : await gatherFiles(dropped, earlier?.files ?? []);
    signal.throwIfAborted();
    const spares = [...dropped, ...(earlier?.files ?? [])].filter((file) => !files.some(({ name }) => name === file.name));
    const unused = dropped.filter((file) => !files.includes(file)).map(({ name }) => name);
    const options = files[0] === earlier?.files[0] ? earlier.options : {};
    read({ files, options, spares }, unused[0] && `${files[0].name} was opened, and does not need ${formatList(unused)}.`);
  });
}

/** @param {DragEvent} event */
function drag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") open([...event.dataTransfer.files]);
}

export function startFiles() {
  onClick("choose-file", () => picker.click());
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]);
    picker.value = ""; // so that the same file can be picked again
  });
  for (const control of [...controls, profile]) control.addEventListener("change", () => changeOption(control));
  onClick("reset-options", () => {
    const upload = currentUpload();
    if (upload) read({ files: upload.files, options: {} });
  });
  document.addEventListener("dragover", drag);
  document.addEventListener("dragleave", drag);
  document.addEventListener("drop", drag);
  document.addEventListener("paste", ({ clipboardData }) => open([...(clipboardData?.files ?? [])]));
  // Whoever goes on with the maze on show has given up on a file that was refused.
  on("scene", () => state.opening?.refusal && closeFile());
  on("history", () => {
    update({ advice: messagesAbout(state.scene, remedies) }, "status");
    showUpload();
  });
  showUpload();
}
