// The server writes for people who call the API. This says the same in the words of the page.

import { Problem } from "./api.js";
import { formatList } from "./text.js";

/** @import { Message } from "./state.js" */

/** Fields that have no control of their own name. @type {Record<string, string>} */
const NOUNS = {
  maze: "the maze", via: "stops", destinations: "ends", fences: "fences", one_way: "one-way lanes", links: "links",
  clearance: "“Keep off walls”", agents: "the fleet",
};

/** @param {string} name @returns {HTMLInputElement | HTMLSelectElement | undefined} */
function controlOf(name) {
  return /** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))[0];
}

/** @param {string} name  of a field or a rule @returns {string} */
export function nameInPage(name) {
  const parts = [...(controlOf(name)?.labels?.[0]?.childNodes ?? [])];
  const label = parts.find((part) => part instanceof Text)?.textContent?.trim();
  return NOUNS[name] ?? `“${label ?? name}”`;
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

/** @param {string} text @returns {string[]} */
export function sentencesOf(text) {
  return text.split(/(?<=[.?]) (?=[A-Z`"\d])/);
}

/**
 * Leaves out what is about curl or the server's flags.
 * @param {string} text
 * @param {boolean} aboutJson  the fields are in the user's own file, so they keep their names
 * @returns {string}
 */
export function inPageWords(text, aboutJson = false) {
  const plain = text
    .replace(/Send it with the map, in a form: .*?@FILE\./g, "Drop it on the page too.")
    .replace(/, or sent as text: use curl --data-binary| \([^()]*--[a-z][^()]*\)/g, "");
  return sentencesOf(plain)
    .filter((sentence) => !/\bcurl\b| --[a-z]|\/v1\//.test(sentence))
    .join(" ")
    .replace(/`([a-z_]+)=([^`]*)`/g, (_, name, value) => settingInPage(name, value))
    .replace(/`([^`]*)`/g, (_, name) => (aboutJson ? `“${name}”` : nameInPage(name)))
    .replace(/"((?:no_)?corner_cutting|never|always)"/g, (all, rule) => (aboutJson ? all : `“${rule.replaceAll("_", " ")}”`))
    .replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/** @param {unknown} error @param {boolean} [aboutJson] @returns {Message} */
export function describeError(error, aboutJson) {
  if (!(error instanceof Problem)) return { text: error instanceof Error ? error.message : String(error) };
  if (error.code === "deadline_exceeded") return { title: "Out of time", text: "The server's deadline passed." };
  return { title: error.title, text: inPageWords(error.message, aboutJson) };
}
