// Renders the server's OpenAPI document as the API reference.

import { Problem, call, urlOf } from "./api.js";
import { byId, element } from "./dom.js";
import { fieldRow, fieldRows, nameOf, prose, row, typeOf } from "./schemas.js";
import { formatJson } from "./text.js";

/** @import { Answer } from "./api.js" */
/** @import { Schema, Schemas } from "./schemas.js" */

/**
 * @typedef {{ summary?: string, value: unknown, "x-after"?: string[] }} Example
 * @typedef {Record<string, { schema: Schema, examples?: Record<string, Example> }>} Content
 * @typedef {{ $ref?: string, description?: string, content?: Content, "x-on-accept"?: Content }} Body
 * @typedef {{ $ref?: string, name: string, in: string, example?: string, required?: boolean, description?: string, schema: Schema }} Parameter
 *
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string[]} tags
 * @property {string} summary
 * @property {string} [description]
 * @property {Parameter[]} [parameters]
 * @property {Body} [requestBody]
 * @property {Record<string, Body>} responses
 *
 * @typedef {Operation & { method: string, path: string }} Route
 *
 * @typedef {object} OpenApi
 * @property {{ summary: string, version: string, description: string }} info
 * @property {{ name: string, description: string }[]} tags
 * @property {Record<string, Record<string, Operation> & { parameters?: Parameter[] }>} paths
 * @property {{ schemas: Schemas, responses: Record<string, Body>, parameters: Record<string, Parameter> }} components
 */

/** A longer list of parameters is folded away. */
const MOST_UNFOLDED = 6;

const needsKey = await call("v1/info").then(() => false, (error) => error instanceof Problem && error.code === "unauthorized");

/**
 * @template {{ $ref?: string }} T
 * @param {T} node
 * @param {Record<string, T>} shared
 * @returns {T}
 */
function resolve(node, shared) {
  return node.$ref ? shared[nameOf(node.$ref)] : node;
}

/** @param {OpenApi} api @returns {Route[]} */
function routesOf(api) {
  return Object.entries(api.paths).flatMap(([path, { parameters = [], ...operations }]) =>
    Object.entries(operations).map(([method, operation]) => {
      return { ...operation, method, path, parameters: [...parameters, ...(operation.parameters ?? [])] };
    }),
  );
}

/** @param {Route} route @returns {(Node | string)[]} */
function signature({ method, path }) {
  return [element("span", { className: `method ${method}` }, method), " ", element("code", {}, path)];
}

/**
 * Nothing if there are no items.
 * @param {string} title
 * @param {"dl" | "div"} tag
 * @param {HTMLElement[]} items
 * @returns {HTMLElement[]}
 */
function part(title, tag, items) {
  return items.length > 0 ? [element("h4", {}, title), element(tag, {}, ...items)] : [];
}

/** @param {string} caption @param {string} text @returns {HTMLElement} */
function listing(caption, text) {
  return element("figure", {}, element("figcaption", {}, caption), element("pre", { tabIndex: 0 }, text));
}

/** @param {string} text @returns {string} */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {Route} route @returns {Record<string, Example>} */
function examplesOf(route) {
  return route.requestBody?.content?.["application/json"].examples ?? {};
}

/**
 * A command that sends the named example to this server.
 * @param {string} name
 * @param {OpenApi} api
 * @returns {string}
 */
function curlLine(name, api) {
  const [route] = routesOf(api).filter((one) => name in examplesOf(one));
  const target = route.path.replace(/\{(\w+)\}/, (_, key) => route.parameters?.find((one) => one.name === key)?.example ?? key);
  const verb = route.method === "post" ? "" : `-X ${route.method.toUpperCase()} `;
  const key = needsKey ? '-H "Authorization: Bearer $API_KEY" ' : "";
  return `curl -s ${key}${verb}${quoted(urlOf(target.slice(1)))} -d ${quoted(JSON.stringify(examplesOf(route)[name].value))}`;
}

/**
 * Each request example, beside the answer example of the same name.
 * @param {Route} route
 * @param {OpenApi} api
 * @returns {HTMLElement[]}
 */
function examples(route, api) {
  return Object.entries(examplesOf(route)).map(([name, { summary, value, "x-after": earlier = [] }], i) => {
    const answers = Object.entries(route.responses).flatMap(([status, { content = {} }]) =>
      Object.values(content).flatMap((media) => {
        const answer = media.examples?.[name];
        return answer ? listing(`Answer ${status}`, formatJson(answer.value)) : [];
      }),
    );
    const command = listing("From a shell", [...earlier, name].map((step) => curlLine(step, api)).join("\n"));
    command.className = "command";
    const parts = element("div", { className: "example" }, listing("Request", formatJson(value)), ...answers, command);
    return element("details", { open: i === 0 }, element("summary", {}, summary ?? name), parts);
  });
}

/** @param {Content} content @returns {HTMLElement[]} */
function mediaTypes(content = {}) {
  return Object.entries(content).map(([mediaType, { schema }]) => {
    const type = schema.$ref || schema.properties ? typeOf(schema) : element("div", { className: "type" });
    type.prepend(`${mediaType} `);
    return type;
  });
}

/** @param {Route} route @param {OpenApi} api @returns {HTMLElement[]} */
function parameterList({ parameters = [] }, { components }) {
  const all = parameters.map((given) => resolve(given, components.parameters));
  const list = (/** @type {Parameter[]} */ some) =>
    element("dl", {}, ...some.map(({ name, schema, required, description }) => fieldRow(name, schema, required, description)));
  const folded = all.filter((one) => one.in === "query" && !one.required);
  if (folded.length <= MOST_UNFOLDED) return all.length > 0 ? [list(all)] : [];
  const summary = element("summary", {}, `${folded.length} query parameters`);
  return [list(all.filter((one) => !folded.includes(one))), element("details", { className: "parameters" }, summary, list(folded))];
}

/** @param {Route} route @param {OpenApi} api @returns {HTMLElement} */
function routeSection(route, api) {
  const { components } = api;
  const { "application/json": json, ...files } = route.requestBody?.content ?? {};
  const answers = Object.entries(route.responses).map(([status, given]) => {
    const { description, content, "x-on-accept": others } = resolve(given, components.responses);
    const shapes = Number(status) < 400 ? mediaTypes({ ...content, ...others }) : [];
    return row([element("code", {}, status)], [...prose(description), ...shapes]);
  });
  return element(
    "section",
    { id: route.operationId, className: "card" },
    element("h3", {}, route.summary),
    element("div", {}, ...signature(route)),
    ...prose(route.description),
    ...part("Examples", "div", examples(route, api)),
    ...part("Body", "dl", json ? fieldRows(json.schema, components.schemas) : []),
    ...part("Or as the body", "div", mediaTypes(files)),
    ...part("In the URL", "div", parameterList(route, api)),
    ...part("Answers", "dl", answers),
    element("p", {}, "Every error is a ", element("a", { href: "#Problem" }, "Problem"), "."),
  );
}

/** @param {string} name @param {Schemas} schemas @returns {HTMLElement} */
function schemaSection(name, schemas) {
  const fields = fieldRows(schemas[name], schemas);
  const shape = fields.length > 0 ? element("dl", {}, ...fields) : typeOf(schemas[name]);
  const heading = element("h3", {}, name);
  return element("section", { id: name, className: "card" }, heading, ...prose(schemas[name].description), shape);
}

/** @param {OpenApi} api @param {HTMLElement} page @param {HTMLElement} contents */
function render(api, page, contents) {
  const { info, tags, components } = api;
  const title = element("h2", {}, `API ${info.version}`);
  page.append(element("section", { className: "card" }, title, ...prose(info.description)));
  for (const tag of tags) {
    const routes = routesOf(api).filter((route) => route.tags.includes(tag.name));
    page.append(element("h2", {}, tag.name), ...prose(tag.description));
    page.append(...routes.map((route) => routeSection(route, api)));
    const links = routes.map((route) => element("a", { href: `#${route.operationId}` }, ...signature(route)));
    contents.append(element("strong", {}, tag.name), ...links);
  }

  // Only the types that something links to: the fields of the others are spelled out above.
  page.append(element("h2", { id: "types" }, "Types"));
  contents.append(element("strong", {}, element("a", { href: "#types" }, "Types")));
  /** @param {string} name */
  const unlisted = (name) => !document.getElementById(name) && page.querySelector(`a[href="#${name}"]`);
  for (let name; (name = Object.keys(components.schemas).find(unlisted)); ) {
    page.append(schemaSection(name, components.schemas));
  }
}

const page = byId("reference", HTMLElement);
try {
  /** @type {Answer<OpenApi>} */
  const { body } = await call("openapi.json");
  render(body, page, byId("contents", HTMLElement));
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
} catch (error) {
  page.append(element("p", { role: "alert" }, `The reference could not be loaded. ${error}`));
}
