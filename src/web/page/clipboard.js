// Buttons that copy.

import { byId } from "./dom.js";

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

/** @param {string} id @param {() => string | Promise<string>} compose  gives "" if there is nothing to copy */
export function copyOnClick(id, compose) {
  const button = byId(id, HTMLButtonElement);
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const text = await compose();
    if (!text) return;
    button.textContent = await copy(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = label), 1500);
  });
}
