// Numbers and JSON, written for people.

const WIDTH = 64;

/**
 * Two decimals, or three digits of a number that is small or vast.
 * @param {number} value
 * @returns {string}
 */
export function formatNumber(value) {
  const size = Math.abs(value);
  if (size < 1 || size >= 1e15) return String(Number(value.toPrecision(3)));
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** @param {number} count @param {string} noun @returns {string} */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items @returns {string} */
export function formatList(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** @param {number} milliseconds @returns {string} */
export function formatTime(milliseconds) {
  if (milliseconds < 0.001) return "< 1 µs";
  if (milliseconds < 1) return `${Math.round(milliseconds * 1000)} µs`;
  return `${formatNumber(Number(milliseconds.toPrecision(3)))} ms`;
}

/**
 * JSON in which short values and lists of numbers keep to one line, so a maze looks like itself.
 * @param {unknown} value
 * @param {string} indent
 * @returns {string}
 */
export function formatJson(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const list = Array.isArray(value);
  if (list && value.every((item) => typeof item === "number")) return `[${value.join(", ")}]`;

  const inner = `${indent}  `;
  const items = Object.entries(value).map(
    ([key, item]) => (list ? "" : `${JSON.stringify(key)}: `) + formatJson(item, inner),
  );
  const [open, close] = list ? "[]" : "{}";
  const line = items.join(", ");
  if (line.length + indent.length < WIDTH && !line.includes("\n")) return open + line + close;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}
