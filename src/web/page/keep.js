// Keeps the work: in the address, which can be sent to someone; in the browser; and in a file. The
// address holds the scene as deflated JSON, after a #, so no server sees it.
//
// A page writes only to a record that it has made itself, and starts another whenever it turns to a
// link or to a kept maze. So no tab and no link can replace another's work.

import { copyOnClick } from "./clipboard.js";
import { byId, element, onClick, sleep } from "./dom.js";
import { requestOf, writeScene } from "./request.js";
import { describeExclusions } from "./rules.js";
import { readScene } from "./scene_read.js";
import { BLANK, canRedo, canUndo, commit, on, state, tell } from "./state.js";
import { fetchAll, store, tabStorage } from "./storage.js";
import { formatJson } from "./text.js";

/** @import { Scene, Upload } from "./scene.js" */
/** @typedef {{ hash: string, packed: Blob, upload?: Upload, title?: string, savedAt?: number }} Kept */

const LINK = "#maze=";
/** A maze that is too large for a link is in this browser only, and the address just names it. */
const LOCAL = "#kept=";
const LONGEST_LINK_BYTES = 24_000;
/** Browsers limit how often the address may change. */
const REST_MS = 100;
/** Beyond these, the oldest records go. */
const MOST_RECORDS = 100;
const MOST_BYTES = 500e6;
const TAB_ADDRESS = "mazed-address";

const SAVE = { label: "Save", run: saveFile };

const newKey = () => Math.random().toString(36).slice(2);
let ownKey = newKey();
/** The scene that is kept already, or on its way there. */
let keptScene = BLANK;

/** @param {Blob} blob @param {GenericTransformStream} transform @returns {Response} */
function through(blob, transform) {
  return new Response(blob.stream().pipeThrough(transform));
}

/** @param {Scene} scene @param {string} key @returns {Promise<Kept>} */
async function pack(scene, key) {
  const { upload, rows, cols } = scene;
  const packed = await through(new Blob([JSON.stringify(writeScene(scene))]), new CompressionStream("deflate")).blob();
  const kept = { packed, upload, title: `${upload?.files[0].name ?? "Maze"}, ${rows} × ${cols}`, savedAt: Date.now() };
  if (packed.size > LONGEST_LINK_BYTES) return { ...kept, hash: LOCAL + key };
  const base64 = btoa(String.fromCharCode(...new Uint8Array(await packed.arrayBuffer())));
  return { ...kept, hash: LINK + base64.replace(/[+/=]/g, (odd) => ({ "+": "-", "/": "_" })[odd] ?? "") };
}

/** @param {Kept} kept @returns {Promise<Scene>} */
async function unpack({ packed, upload }) {
  return { ...readScene(await through(packed, new DecompressionStream("deflate")).json()), upload };
}

/** @returns {Promise<(Kept & { key: string })[]>} the newest first */
async function keptMazes() {
  /** @type {(Kept & { key: string })[]} */
  const all = await fetchAll();
  // Release 1 kept no times, and called its newest record "last".
  const timeOf = (/** @type {typeof all[0]} */ { savedAt, key }) => savedAt ?? Number(key === "last");
  return all.sort((a, b) => timeOf(b) - timeOf(a));
}

/** @param {string} hash */
function setAddress(hash) {
  history.replaceState(null, "", hash);
  tabStorage()?.setItem(TAB_ADDRESS, hash);
}

/** @param {Kept} kept */
async function show(kept) {
  const scene = await unpack(kept);
  [ownKey, keptScene] = [newKey(), scene];
  commit(scene);
  setAddress(kept.hash);
  listOthers();
}

/** @param {string} hash @returns {boolean} */
function namesMaze(hash) {
  return [LINK, LOCAL].some((start) => hash.startsWith(start));
}

/** @param {string} hash @returns {Promise<boolean>} whether its maze is now on show */
async function follow(hash) {
  try {
    const kept = (await keptMazes()).find((one) => one.hash === hash);
    const bytes = kept ? "" : atob(hash.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
    await show(kept ?? { hash, packed: new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]) });
    return true;
  } catch {
    return false;
  }
}

/** @param {string} hash */
function excuse(hash) {
  const text = hash.startsWith(LOCAL) ? "It was too large for a link: ask for it as a file." : "The link may be cut short.";
  tell({ title: "This is not the maze of that address", text });
}

async function listOthers() {
  const seen = new Set([location.hash]);
  const others = (await keptMazes()).filter(({ key, hash }) => key !== ownKey && !seen.has(hash) && seen.add(hash));
  const buttons = others.map(({ hash, title = "Maze", savedAt }) => {
    const when = savedAt ? new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "";
    return element("button", { type: "button", onclick: () => follow(hash) }, title, element("small", {}, when));
  });
  byId("others-list", HTMLElement).replaceChildren(...buttons);
  byId("others", HTMLElement).hidden = others.length === 0;
}

/** @param {Scene} scene @param {string} key */
async function keep(scene, key) {
  const kept = await pack(scene, key);
  let bytes = 0;
  const evicted = (await keptMazes()).filter((other) => other.key !== key).filter(({ packed, upload }, i) => {
    bytes += [packed, ...(upload?.files ?? [])].reduce((sum, { size }) => sum + size, 0);
    return i + 1 >= MOST_RECORDS || bytes > MOST_BYTES;
  });
  if (!(await store(key, kept, evicted.map((old) => old.key))) && kept.hash.startsWith(LOCAL)) {
    tell({ title: "This maze will not survive a reload", text: "The browser has no room for it.", actions: [SAVE] });
  }
  if (key === ownKey) setAddress(kept.hash);
}

/** The latest scene for each record that is behind. @type {Map<string, Scene>} */
const unsaved = new Map();
let saving = false;

async function remember() {
  const isOpeningMaze = !canUndo() && !canRedo() && !state.scene.upload;
  if (state.scene === keptScene || isOpeningMaze) return;
  keptScene = state.scene;
  unsaved.set(ownKey, keptScene);
  if (saving) return;
  saving = true;
  for (const [key, scene] of unsaved) { // this also reaches what is added meanwhile
    unsaved.delete(key);
    await keep(scene, key);
    await sleep(REST_MS);
  }
  saving = false;
}

/** The file is a request that the API takes, so it cannot have what is set aside. */
function saveFile() {
  const href = URL.createObjectURL(new Blob([formatJson(requestOf(state.shown).body), "\n"], { type: "application/json" }));
  element("a", { href, download: "maze.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const text = describeExclusions();
  if (text) tell({ title: "The file leaves out what is set aside", text });
}

/** @returns {Promise<string>} */
async function link() {
  const { hash } = await pack(state.scene, ownKey);
  if (hash.startsWith(LINK)) return new URL(hash, location.href).href;
  tell({ title: "Too large for a link", text: "Send it as a file.", actions: [SAVE] });
  return "";
}

/**
 * Shows the maze of the address, else the last one of this tab or of the browser. After someone
 * else's link, undo leads to one's own maze.
 * @param {() => Promise<void>} showOpeningMaze  for a first visit
 */
export async function startKeeping(showOpeningMaze) {
  const { hash } = location;
  const all = await keptMazes();
  const isKept = all.some((kept) => kept.hash === hash);
  const last = all.find((kept) => kept.hash === tabStorage()?.getItem(TAB_ADDRESS)) ?? all[0];
  if (last && !isKept) await show(last).catch(() => undefined);
  const isBroken = namesMaze(hash) && !(await follow(hash));

  on("history", remember);
  addEventListener("hashchange", async () => {
    const changed = location.hash;
    if (namesMaze(changed) && !(await follow(changed))) excuse(changed);
  });
  addEventListener("focus", () => byId("others", HTMLDetailsElement).open || listOthers());
  copyOnClick("copy-link", link);
  onClick("save", saveFile);
  if (state.scene === BLANK) await showOpeningMaze();
  if (isBroken) excuse(hash);
}
