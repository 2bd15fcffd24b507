// Renders the parts of an OpenAPI document that describe values: prose, types and fields.

import { element } from "./dom.js";

/**
 * As much of JSON Schema as openapi.yaml uses.
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [description]
 * @property {string | string[]} [type]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Schema} [items]
 * @property {Schema[]} [prefixItems]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | boolean} [additionalProperties]
 * @property {string[]} [required]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 */

/** @typedef {Record<string, Schema>} Schemas  the document's, by name */

/** @param {string} reference @returns {string} */
export function nameOf(reference) {
  return reference.slice(reference.lastIndexOf("/") + 1);
}

/**
 * The Markdown that the document uses: paragraphs, `code` and **bold**.
 * @param {string} markdown
 * @returns {HTMLElement[]}
 */
export function prose(markdown = "") {
  const inline = (/** @type {string} */ part) => {
    if (part.startsWith("`")) return element("code", {}, part.slice(1, -1));
    return part.startsWith("**") ? element("strong", {}, part.slice(2, -2)) : part;
  };
  const paragraphs = markdown.split("\n\n").filter(Boolean);
  return paragraphs.map((text) => element("p", {}, ...text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map(inline)));
}

/** @param {Schema} schema @returns {(Node | string)[]} */
function typeParts(schema) {
  const choices = schema.oneOf ?? schema.anyOf;
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (schema.$ref) return [element("a", { href: `#${nameOf(schema.$ref)}` }, nameOf(schema.$ref))];
  if (choices) return choices.flatMap((choice) => [" | ", ...typeParts(choice)]).slice(1);
  if (values) return [values.map((value) => JSON.stringify(value)).join(" | ")];
  if (schema.prefixItems) return ["[", ...schema.prefixItems.flatMap((item) => [", ", ...typeParts(item)]).slice(1), "]"];
  if (schema.items) return ["[", ...typeParts(schema.items), ", …]"];
  if (schema.properties) return [`{${Object.keys(schema.properties).join(", ")}}`];
  const entry = schema.additionalProperties;
  if (typeof entry === "object") return ["{value: ", ...typeParts(entry), "}"];
  const range = schema.maximum === undefined ? "" : `, ${schema.minimum} to ${schema.maximum}`;
  return [[schema.type].flat().join(" | ") + range];
}

/** @param {Schema} schema @returns {HTMLElement} */
export function typeOf(schema) {
  return element("div", { className: "type" }, ...typeParts(schema));
}

/** @param {(Node | string)[]} term @param {(Node | string)[]} meaning @returns {HTMLElement} */
export function row(term, meaning) {
  return element("div", { className: "row" }, element("dt", {}, ...term), element("dd", {}, ...meaning));
}

/**
 * @param {string} name
 * @param {Schema} schema
 * @param {boolean | undefined} required
 * @param {string} [description]
 * @returns {HTMLElement}
 */
export function fieldRow(name, schema, required, description) {
  const flag = required ? [element("span", { className: "required" }, "required")] : [];
  return row([element("code", {}, name), ...flag], [...prose(description), typeOf(schema)]);
}

/**
 * A row for each field, those of `allOf` included.
 * @param {Schema} schema
 * @param {Schemas} schemas
 * @returns {HTMLElement[]}
 */
export function fieldRows(schema, schemas) {
  if (schema.$ref) return fieldRows(schemas[nameOf(schema.$ref)], schemas);
  const own = Object.entries(schema.properties ?? {}).map(([name, field]) => {
    const description = field.description ?? schemas[nameOf(field.$ref ?? "")]?.description;
    return fieldRow(name, field, schema.required?.includes(name), description);
  });
  return [...own, ...(schema.allOf ?? []).flatMap((part) => fieldRows(part, schemas))];
}
