// Opens files that are picked or dropped, and reads them again when an option changes.

import { Latest, Problem } from "./api.js";
import { byId, controlsIn, onClick, setText } from "./dom.js";
import { readUpload, requestIn } from "./file_read.js";
import { gatherFiles, kindOf } from "./file_set.js";
import { carryOver } from "./merge.js";
import { rulesForNextMaze } from "./rules.js";
import { ALL_BUT_RULES, agree, withRules } from "./scene.js";
import { commit, on, state, update } from "./state.js";
import { formatList } from "./text.js";
import { describeError, describeOptions, inPageWords } from "./wording.js";

/** @import { Reading } from "./file_read.js" */
/** @import { Scene, Upload } from "./scene.js" */
/** @import { Action } from "./state.js" */

const picker = byId("file", HTMLInputElement);
const details = byId("file-details", HTMLDetailsElement);
const controls = controlsIn(details);

/** What is being read, or was refused. It is not the scene's upload yet. @type {Upload | undefined} */
let pending;
/** The scene's rules came with its file, and go with it. */
let rulesAreFromFile = false;

/** @returns {Upload | undefined} */
function currentUpload() {
  return pending ?? state.scene.upload;
}

async function showUpload() {
  const upload = currentUpload();
  details.hidden = !upload;
  if (!upload) return;
  setText("file-name", formatList(upload.files.map(({ name }) => name)));
  for (const control of controls) control.value = upload.options[control.name] ?? "";
  const kind = await kindOf(upload.files[0]);
  for (const { parentElement: label, value } of controls) {
    if (label) label.hidden = !value && !(label.dataset.for ?? kind).includes(kind);
  }
}

/** @param {Upload | undefined} upload @param {typeof state.opening} opening */
function setPending(upload, opening) {
  pending = upload;
  update({ opening }, "status", "picture");
  showUpload();
}

/** @param {Record<string, string>} changes  an empty value removes its option */
function changeOptions(changes) {
  const upload = currentUpload();
  if (!upload) return;
  const opposite = { ...(changes.open && { walls: "" }), ...(changes.walls && { open: "" }) };
  const options = Object.entries({ ...upload.options, ...opposite, ...changes }).filter(([, value]) => value);
  details.open = true;
  read({ files: upload.files, options: Object.fromEntries(options) });
}

/**
 * Buttons that do what the server's text advises.
 * @param {string} text
 * @param {Record<string, string> | undefined} proposal
 * @returns {Action[]}
 */
function remedies(text, proposal) {
  const layers = [.../(?: Layers: (.*?)\. Tile properties)|$/.exec(text)?.[1]?.matchAll(/"(.*?)"/g) ?? []].slice(0, 8);
  return [
    ...(proposal ? [{ label: describeOptions(proposal), run: () => changeOptions(proposal) }] : []),
    ...(text.includes("Send it with the map") ? [{ label: "Choose it…", run: () => picker.click() }] : []),
    ...layers.map(([, name]) => ({
      label: `Walls are “${name}”`,
      run: () => changeOptions({ wall_layers: name.includes(",") ? JSON.stringify([name]) : name }),
    })),
  ];
}

/** @param {unknown} error */
async function refuse(error) {
  const upload = pending;
  const name = state.opening?.name ?? "";
  const { text } = describeError(error, Boolean(upload && (await requestIn(upload.files[0]))));
  if (upload !== pending) return;
  const actions = error instanceof Problem ? remedies(error.message, error.options) : [];
  actions.push({ label: "Dismiss", run: closeFile });
  details.open = true;
  setPending(upload, { name, refusal: { title: `${name} was not opened`, text, actions } });
}

const reading = new Latest(refuse);

/** Forgets a file that is being read, or was refused. */
export function closeFile() {
  reading.abort();
  if (state.opening) setPending(undefined, null);
}

/** @param {Reading} read @returns {Scene} */
function withStandingRules({ scene, isRequest }) {
  const { field = false } = state.scene.rules;
  if (isRequest || rulesAreFromFile) return withRules(scene, { field });
  return withRules(scene, { ...rulesForNextMaze(state.scene), hex: "", wrap: "", ...scene.rules });
}

/** @param {Upload} upload @param {string} remark  is said along with any hint */
function read(upload, remark = "") {
  setPending(upload, { name: upload.files[0].name });
  reading.run(async (signal) => {
    const fresh = await readUpload(upload, signal);
    const before = state.scene.upload;
    const original = before?.files[0] === upload.files[0] && (await readUpload(before, signal).catch(() => null));
    signal.throwIfAborted();
    const scene = original ? carryOver(original.scene, state.scene, fresh.scene) : withStandingRules(fresh);
    const holds = (/** @type {Scene} */ now) =>
      fresh.hint.includes(" is missing") ? now.upload === upload : agree(now, fresh.scene, ALL_BUT_RULES);
    const text = `${remark} ${inPageWords(fresh.hint)}`.trim();
    const notice = text ? { text, actions: remedies(fresh.hint, fresh.proposal), holds } : null;
    [pending, rulesAreFromFile] = [undefined, fresh.isRequest];
    update({ opening: null, notice });
    commit(scene);
    setPending(undefined, null);
  });
}

/** @param {File[]} given */
function open(given) {
  if (given.length === 0) return;
  const earlier = currentUpload();
  setPending(undefined, { name: given[0].name });
  reading.run(async (signal) => {
    // Copies, since a file can no longer be read once it has changed on disk.
    const copy = async (/** @type {File} */ file) => new File([await file.arrayBuffer()], file.name);
    const dropped = await Promise.all(given.map(copy)).catch(() => {
      throw new Error("The browser cannot read it. If it is a folder, drop the files that are in it.");
    });
    const files = await gatherFiles(dropped, earlier?.files ?? []);
    signal.throwIfAborted();
    const unused = dropped.filter((file) => !files.includes(file)).map(({ name }) => name);
    const options = files[0] === earlier?.files[0] ? earlier.options : {};
    read({ files, options }, unused.length > 0 ? `${files[0].name} was opened, and does not need ${formatList(unused)}.` : "");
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
  for (const control of controls) control.addEventListener("change", () => changeOptions({ [control.name]: control.value }));
  document.addEventListener("dragover", drag);
  document.addEventListener("dragleave", drag);
  document.addEventListener("drop", drag);
  document.addEventListener("paste", ({ clipboardData }) => open([...(clipboardData?.files ?? [])]));
  // Whoever goes on with the maze on show has given up on a file that was refused.
  on("scene", () => state.opening?.refusal && closeFile());
  on("history", showUpload);
  showUpload();
}
