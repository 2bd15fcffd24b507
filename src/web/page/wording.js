// The server writes for people who call the API. The page words the cases that it knows by their
// codes. Otherwise it shows the server's text, with the controls' labels in place of the fields.

import { Problem } from "./api.js";
import { formatList } from "./text.js";

/** @import { Advice } from "./api.js" */
/** @import { Message } from "./state.js" */

/** Fields that have no control of their own name. @type {Record<string, string>} */
const NOUNS = {
  maze: "the maze", via: "stops", destinations: "ends", fences: "fences", one_way: "one-way lanes", links: "links",
  clearance: "“Keep off walls”", agents: "the fleet", watch: "the search on show",
};

/** @param {string} name @returns {HTMLInputElement | HTMLSelectElement | undefined} */
function controlOf(name) {
  return /** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))[0];
}

/** @param {string} name  of a field or a rule @returns {string} */
export function nameInPage(name) {
  const parts = [...(controlOf(name)?.labels?.[0]?.childNodes ?? [])];
  const label = parts.find((part) => part instanceof Text)?.textContent?.trim();
  return Object.hasOwn(NOUNS, name) ? NOUNS[name] : `“${label ?? name}”`;
}

/** @param {string} name @param {string} value @returns {string} */
function settingInPage(name, value) {
  const control = controlOf(name);
  const choice = control instanceof HTMLSelectElement && [...control.options].find((option) => option.value === value);
  return `${nameInPage(name)} to ${choice ? `“${choice.text}”` : value}`;
}

/** @param {Record<string, string>} options  that a hint proposes @returns {string} */
export function describeOptions(options) {
  return `Set ${formatList(Object.entries(options).map(([name, value]) => settingInPage(name, value)))}`;
}

/**
 * @param {string} text  in which a field is written `name`, and a proposal `name=value`
 * @param {boolean} aboutJson  the fields are in the user's own file, so they keep their names
 * @returns {string}
 */
function withLabels(text, aboutJson) {
  const labelled = text
    .replace(/`([a-z_]+)=([^`]*)`/g, (_, name, value) => settingInPage(name, value))
    .replace(/`([^`]*)`/g, (_, name) => (aboutJson ? `“${name}”` : nameInPage(name)));
  return labelled.charAt(0).toUpperCase() + labelled.slice(1);
}

/** @param {Advice} advice @param {boolean} [aboutJson] @returns {string} */
export function describeAdvice({ text, codes, values }, aboutJson = false) {
  if (values.file) {
    const missing = `It needs ${formatList(values.file.map((name) => `“${name}”`))}.`;
    const orLayer = values.layer ? ", or say which layer holds the walls" : "";
    return `${missing} Drop ${values.file.length > 1 ? "them" : "that"} on the page too${orLayer}.`;
  }
  return codes.includes("one_row") ? "The maze has only one row." : withLabels(text, aboutJson);
}

/** @param {unknown} error @param {boolean} [aboutJson] @returns {Message} */
export function describeError(error, aboutJson) {
  if (!(error instanceof Problem)) return { text: error instanceof Error ? error.message : String(error) };
  if (error.code === "deadline_exceeded") return { title: "Out of time", text: "The server's deadline passed." };
  return { title: error.title, text: describeAdvice(error.advice, aboutJson) };
}
