// The current request as code to paste. The API key is never in it, only a variable for it.

import { hasApiKey, urlOf } from "./api.js";
import { byId, oncePerFrame } from "./dom.js";
import { solveRequest } from "./request.js";
import { on } from "./state.js";
import { formatJson } from "./text.js";

/** @typedef {(json: string) => string} Language */

const PREVIEW_CELLS = 5000;

/**
 * A here-document, since a large maze would not fit in an argument.
 * @type {Language}
 */
function asCurl(json) {
  const key = hasApiKey() ? '  -H "Authorization: Bearer $API_KEY" \\\n' : "";
  return `curl '${urlOf("v1/solve").replaceAll("'", "%27")}' \\\n${key}  --data-binary @- <<'JSON'\n${json}\nJSON\n`;
}

/** @type {Language} */
function asFetch(json) {
  const key = hasApiKey() ? ", Authorization: `Bearer ${API_KEY}`" : "";
  return `const response = await fetch(${JSON.stringify(urlOf("v1/solve"))}, {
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
  const request = solveRequest();
  const { maze } = request;
  const small = maze.length * maze[0].length <= PREVIEW_CELLS;
  const shown = small ? request : { ...request, maze: `(${maze.length} rows, which the copy has in full)` };
  byId("snippet", HTMLElement).textContent = language(formatJson(shown));
}

/** @param {string} text */
async function copy(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP from another machine there is no navigator.clipboard.
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("the browser refused to copy");
}

/** @param {string} id @param {Language} wanted */
function copyOnClick(id, wanted) {
  const button = byId(id, HTMLButtonElement);
  const label = button.textContent;
  button.addEventListener("click", async () => {
    language = wanted;
    preview();
    button.textContent = await copy(wanted(formatJson(solveRequest()))).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = label), 1500);
  });
}

export function startSnippets() {
  on("question", oncePerFrame(preview));
  copyOnClick("copy-curl", asCurl);
  copyOnClick("copy-fetch", asFetch);
}
