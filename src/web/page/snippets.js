// The current request as code to paste. The API key is never in it, only a variable for it.

import { hasApiKey, urlOf } from "./api.js";
import { copyOnClick } from "./clipboard.js";
import { oncePerFrame, setText } from "./dom.js";
import { requestOf } from "./request.js";
import { on, state } from "./state.js";
import { formatJson } from "./text.js";

/** @typedef {(url: string, json: string) => string} Language */

const PREVIEW_CELLS = 5000;
const PREVIEW_ENTRIES = 500;

/**
 * A here-document, since a large maze would not fit in an argument.
 * @type {Language}
 */
function asCurl(url, json) {
  const key = hasApiKey() ? '  -H "Authorization: Bearer $API_KEY" \\\n' : "";
  return `curl '${url.replaceAll("'", "%27")}' \\\n${key}  --data-binary @- <<'JSON'\n${json}\nJSON\n`;
}

/** @type {Language} */
function asFetch(url, json) {
  const key = hasApiKey() ? ", Authorization: `Bearer ${API_KEY}`" : "";
  return `const response = await fetch(${JSON.stringify(url)}, {
  method: "POST",
  headers: { "Content-Type": "application/json"${key} },
  body: JSON.stringify(${json.replaceAll("\n", "\n  ")}),
});
const answer = await response.json();
`;
}

/** @type {Language} */
let language = asCurl;

function preview() {
  const { path, body } = requestOf(state.shown);
  const abridged = Object.entries(body).map(([name, value]) => {
    if (!Array.isArray(value)) return [name, value];
    const long = name === "maze" ? state.shown.costs.length > PREVIEW_CELLS : value.length > PREVIEW_ENTRIES;
    return [name, long ? `(${value.length} ${name === "maze" ? "rows" : "entries"}, which the copy has in full)` : value];
  });
  setText("snippet", language(urlOf(path), formatJson(Object.fromEntries(abridged))));
}

/** @param {Language} wanted @returns {string} */
function inFull(wanted) {
  language = wanted;
  preview();
  const { path, body } = requestOf(state.shown);
  return wanted(urlOf(path), formatJson(body));
}

export function startSnippets() {
  on("scene", oncePerFrame(preview));
  on("key", preview);
  copyOnClick("copy-curl", () => inFull(asCurl));
  copyOnClick("copy-fetch", () => inFull(asFetch));
}
