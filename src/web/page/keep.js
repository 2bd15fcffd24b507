// Keeps the work: in the address, which can be sent to someone; in the browser, for a visit without that
// address; and in a file. The address holds the scene as deflated JSON, after a #, so no server sees it.

import { copyOnClick } from "./clipboard.js";
import { element, onClick, sleep } from "./dom.js";
import { requestOf, writeScene } from "./request.js";
import { readScene } from "./scene_read.js";
import { BLANK, commit, on, state, update } from "./state.js";
import { fetchStored, store } from "./storage.js";
import { formatJson } from "./text.js";

/** @import { Scene, Upload } from "./scene.js" */
/** @import { Action } from "./state.js" */
/** @typedef {{ hash: string, packed: Blob, upload?: Upload }} Kept */

const LINK = "#maze=";
/** A maze that is too large for a link is in this browser only, and the address just names it. */
const LOCAL = "#kept=";
const localHash = LOCAL + Math.random().toString(36).slice(2);
const LONGEST_LINK_BYTES = 24_000;
/** Browsers limit how often the address may change. */
const REST_MS = 100;

/** @param {Blob} blob @param {GenericTransformStream} transform @returns {Response} */
function through(blob, transform) {
  return new Response(blob.stream().pipeThrough(transform));
}

/** @param {Scene} scene @returns {Promise<Kept>} */
async function pack(scene) {
  const packed = await through(new Blob([JSON.stringify(writeScene(scene))]), new CompressionStream("deflate")).blob();
  if (packed.size > LONGEST_LINK_BYTES) return { hash: localHash, packed, upload: scene.upload };
  const base64 = btoa(String.fromCharCode(...new Uint8Array(await packed.arrayBuffer())));
  return { hash: LINK + base64.replace(/[+/=]/g, (odd) => ({ "+": "-", "/": "_" })[odd] ?? ""), packed, upload: scene.upload };
}

/** @param {Kept} kept @returns {Promise<Scene>} */
async function unpack({ packed, upload }) {
  return { ...readScene(await through(packed, new DecompressionStream("deflate")).json()), upload };
}

/** @param {string} hash @returns {Promise<Scene>} */
async function sceneAt(hash) {
  const kept = /** @type {Kept | undefined} */ (await fetchStored(hash.startsWith(LOCAL) ? "large" : "last"));
  if (kept?.hash === hash) return unpack(kept);
  const bytes = atob(hash.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
  return unpack({ hash, packed: new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]) });
}

/** @param {string} title @param {string} text @param {Action[]} [actions] */
function tell(title, text, actions) {
  const about = state.scene;
  update({ notice: { title, text, actions, holds: (scene) => scene === about } }, "status");
}

/** @returns {boolean} */
function addressHasMaze() {
  return [LINK, LOCAL].some((start) => location.hash.startsWith(start));
}

async function followAddress() {
  const { hash } = location;
  if (!addressHasMaze()) return;
  try {
    commit(await sceneAt(hash));
  } catch {
    const why = hash.startsWith(LOCAL) ? "It was too large for a link: ask for it as a file." : "The link may be cut short.";
    tell("This is not the maze of that address", why);
  }
}

let [saving, changed] = [false, false];

async function remember() {
  changed = true;
  if (saving) return;
  for (saving = true; changed; await sleep(REST_MS)) {
    changed = false;
    const kept = await pack(state.scene);
    if (kept.hash === localHash && !(await store("large", kept))) {
      tell("This maze will not survive a reload", "The browser has no room for it.", [{ label: "Save", run: saveFile }]);
    }
    history.replaceState(null, "", kept.hash);
    await store("last", kept);
  }
  saving = false;
}

function saveFile() {
  const href = URL.createObjectURL(new Blob([formatJson(requestOf(state.scene).body), "\n"], { type: "application/json" }));
  element("a", { href, download: "maze.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @returns {Promise<string>} */
async function link() {
  const { hash } = await pack(state.scene);
  if (hash !== localHash) return new URL(hash, location.href).href;
  tell("Too large for a link", "Send it as a file.", [{ label: "Save", run: saveFile }]);
  return "";
}

/**
 * Shows the maze of the address, else the last one. Undo leads from the first to the second.
 * @param {() => Scene} opening  makes the maze of a first visit
 */
export async function startKeeping(opening) {
  const kept = /** @type {Kept | undefined} */ (await fetchStored("last"));
  const last = kept && (await unpack(kept).catch(() => undefined));
  const linked = addressHasMaze() && kept?.hash !== location.hash && (await sceneAt(location.hash).catch(() => null));
  if (last) commit(last);
  if (linked) commit(linked);
  if (state.scene === BLANK) commit(opening());
  if (linked === null) await followAddress();
  else if (last || linked) remember();

  on("history", remember);
  addEventListener("hashchange", followAddress);
  // Of several tabs, the last one used is the one to come back to.
  addEventListener("focus", () => addressHasMaze() && linked !== null && remember());
  copyOnClick("copy-link", link);
  onClick("save", saveFile);
}
