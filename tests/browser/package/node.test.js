// The JavaScript package under Node.js.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { startServer } from "../harness.js";
import { installPackage } from "./install.js";

const project = installPackage();
const installed = join(project, "node_modules/mazed");
const { load, MazedError } = await import(pathToFileURL(join(installed, "mazed.js")));
const mazed = await load();

const QUESTIONS = {
  "/v1/solve": "solve", "/v1/batch": "batch", "/v1/table": "table", "/v1/field": "field", "/v1/fleet": "fleet",
  "/v1/fleet/next": "fleetNext", "/v1/generate": "generate",
};

function outcome(call) {
  try {
    return call();
  } catch (error) {
    assert.ok(error instanceof MazedError, error.stack);
    return error.problem;
  }
}

async function fromServer(server, path, body, method = "POST") {
  return (await fetch(server.url + path, { method, body: JSON.stringify(body) })).json();
}

function randomOf(seed) {
  return (limit) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) % (1 << 30) / (1 << 30) * limit | 0;
}

/** The examples of openapi.yaml, and any cases in the file that $CASES names, as [path, body]. */
async function requestsToCompare(server) {
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const examples = Object.keys(QUESTIONS).flatMap((path) =>
    Object.values(paths[path]?.post.requestBody.content["application/json"].examples ?? {}).map(({ value }) => [path, value]));
  const lines = process.env.CASES ? readFileSync(process.env.CASES, "utf8").trim().split("\n") : [];
  const cases = lines.map((line) => JSON.parse(line)).filter(({ body }) => body).map(({ route, body }) => {
    const { pathname, searchParams } = new URL(route, server.url);
    const ends = [...searchParams].map(([name, cell]) => [name, JSON.parse(`[${cell}]`)]);
    return [pathname, ends.length ? { maze: body, ...Object.fromEntries(ends) } : body];
  });
  return [...examples, ...cases].filter(([path, body]) => !body.map && (path !== "/v1/generate" || body.seed !== undefined));
}

test("each answer, hint and error is the server's", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const requests = await requestsToCompare(server);
  assert.ok(requests.length > 30);
  for (const [path, body] of requests) {
    assert.deepEqual(outcome(() => mazed[QUESTIONS[path]](body)), await fromServer(server, path, body), JSON.stringify(body));
  }
});

test("a map that is patched and prepared costs what a live map does", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const random = randomOf(1);
  const cell = () => [random(24), random(24)];
  const edit = () => ({ cell: cell(), cost: [0, 0, 1, 3][random(4)] });
  const maze = Array.from({ length: 24 }, () => Array.from({ length: 24 }, () => Number(random(5) > 0)));
  const map = mazed.map({ maze, diagonal: "no_corner_cutting" });
  await fromServer(server, "/v1/live/level", { maze, diagonal: "no_corner_cutting" }, "PUT");
  for (let step = 0; step < 200; step++) {
    const overlay = random(3) ? { edits: [edit(), edit()], links: random(4) ? [] : [{ from: cell(), to: cell() }] } : null;
    const patch = random(2) ? { edits: [edit()] } : { overlays: { [`name${random(4)}`]: overlay } };
    assert.equal(map.patch(patch).version, (await fromServer(server, "/v1/live/level", patch, "PATCH")).version);
    if (random(20) === 0) map.prepare();
    const question = { source: cell(), destination: cell(), blocked: [cell()] };
    const [ours, theirs] = [map.solve(question), await fromServer(server, "/v1/solve", { map: "level", ...question })];
    assert.equal(ours.reason, theirs.reason, `step ${step}`);
    assert.ok(Math.abs((ours.cost ?? 0) - (theirs.cost ?? 0)) < 1e-6, `step ${step}`);
  }
  map.free();
});

test("each profile of a prepared map follows edits and overlays by value", () => {
  const map = mazed.map({ maze: [".~.~.", "....."], profiles: { boat: { open: ["~"] }, walker: { costs: { "~": 5 } } } });
  const answers = () => [
    map.solve({ profile: "boat", source: [0, 1], destination: [0, 3] }),
    map.solve({ profile: "walker", source: [1, 0], destination: [1, 4] }),
  ];
  const costs = () => answers().map(({ cost }) => cost);
  assert.deepEqual(costs(), [undefined, 4]);
  map.patch({ edits: [{ rect: [0, 2, 1, 2], value: "~" }] });
  map.prepare();
  assert.deepEqual(answers().map(({ algorithm }) => algorithm), ["index", "index"]);
  assert.deepEqual(costs(), [2, 8]);
  map.patch({ overlays: { causeway: { edits: [{ rect: [0, 2, 1, 2], value: "." }] } } });
  assert.deepEqual(costs(), [undefined, 4]);
  map.patch({ overlays: { causeway: null } });
  assert.deepEqual(costs(), [2, 8]);
  map.free();
});

test("a map's overlays have the server's limits", () => {
  const map = mazed.map({ maze: ["..."] });
  map.patch({ overlays: Object.fromEntries(Array.from({ length: 10000 }, (_, name) => [name, {}])) });
  assert.equal(outcome(() => map.patch({ overlays: { more: {} } })).code, "too_large");
  assert.equal(map.patch({ overlays: { more: {}, 0: null } }).version, 3);
  map.free();
});

test("a prepared map answers from its index", () => {
  const map = mazed.map({ maze: ["S...", ".##.", "...E"], diagonal: "no_corner_cutting" });
  assert.notEqual(map.solve().algorithm, "index");
  map.prepare();
  assert.equal(map.solve().algorithm, "index");
  map.free();
});

test("a typed array is read as the plain one is", () => {
  const types = [Uint8Array, Uint8ClampedArray, Int8Array, Uint16Array, Int32Array, Float32Array, Float64Array];
  for (const [data, fields] of [
    [[1, 1, 0, 0, 1, 1], {}], [[0, 0, 1, 1, 0, 0], {}], [[1, 9, 2, 3, 0, 4], { costs: "values" }],
    [[1, 7, 1, 1, 1, 1], {}], [[1, 1, 1, 1], {}], [[], {}], [[5, 0, 0, 9, 9, 6], { walls: [9], source: { value: 5 } }],
  ]) {
    const answer = (cells) => outcome(() => mazed.solve({ maze: { width: 3, data: cells }, ...fields }));
    for (const Type of types) assert.deepEqual(answer(Type.from(data)), answer(data), `${Type.name} ${data}`);
    assert.deepEqual(answer(BigInt64Array.from(data, BigInt)), answer(data));
  }
  assert.equal(mazed.solve({ maze: [Uint8Array.of(1, 1), Uint8Array.of(0, 1)] }).length, 2);
});

test("text beyond ASCII, and what is no request, get answers or clear errors", () => {
  assert.equal(mazed.solve({ maze: ["S█E", "..."] }).length, 4);
  for (const [body, code] of [[undefined, "missing_field"], [null, "unreadable_file"], ["S.E", "unreadable_file"],
    [{ map: "hall" }, "map_not_found"], [{ width: 1, layers: [] }, "unreadable_file"]]) {
    assert.equal(outcome(() => mazed.solve(body)).code, code);
  }
});

test("a long question meets its deadline", () => {
  const big = { maze: { width: 4000, data: new Uint8Array(16e6).fill(1) }, sources: [[0, 0]], timeout_ms: 1 };
  assert.equal(outcome(() => mazed.field(big)).code, "deadline_exceeded");
  assert.equal(mazed.solve({ maze: [[1, 1]] }).length, 1);
});

test("a lack of memory throws, at any size, and leaves the module usable", async () => {
  const small = await load({ memory: 4 << 20 });
  const codes = new Set();
  for (let side = 100; side <= 2600; side += 100) {
    const maze = { width: side, data: new Uint8Array(side * side).fill(1) };
    codes.add(outcome(() => small.field({ maze, sources: [[0, 0]] })).code);
    assert.equal(small.solve({ maze: [[1, 1]] }).length, 1);
  }
  assert.deepEqual(codes, new Set([undefined, "too_large"]));
  await assert.rejects(load({ memroy: 1 }), ({ problem }) => problem.code === "unknown_field");
});

test("a freed map throws, and its memory is used again", () => {
  const maze = { width: 500, data: new Uint8Array(250000).fill(1) };
  const map = mazed.map({ maze });
  map.free();
  map.free();
  for (const use of [map.solve, map.patch, map.prepare]) assert.equal(outcome(() => use({})).code, "map_not_found");
  const cycle = (times) => {
    for (let i = 0; i < times; i++) {
      const each = mazed.map({ maze });
      each.patch({ edits: [{ cell: [1, 1], cost: 2 }] });
      each.free();
    }
    return mazed.memoryBytes();
  };
  assert.equal(cycle(5), cycle(300));
});

test("memory does not grow over a million questions", async () => {
  const own = await load();
  const map = own.map({ maze: ["....", ".##.", "...."] });
  const ask = (times) => {
    for (let i = 0; i < times; i++) {
      if (i % 100 === 0) outcome(() => own.solve({ maze: [[1], [i % 3]] }));
      if (i % 100 === 1) map.patch({ overlays: { door: i % 3 ? { edits: [{ cell: [0, 1], cost: 0 }] } : null } });
      map.solve({ source: [0, 0], destination: [2, i % 4], output: [] });
    }
    return own.memoryBytes();
  };
  assert.equal(ask(1000), ask(1e6));
});

test("it has no dependencies or scripts, and carries cJSON's notice", () => {
  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  assert.deepEqual(Object.keys(manifest).filter((name) => /dependencies|scripts/i.test(name)), []);
  assert.match(readFileSync(join(installed, "NOTICE"), "utf8"), /Dave Gamble/);
});

test("the manual's programs print what they show", () => {
  const pages = ["README.md", "docs/javascript.md"].map((page) => readFileSync(page, "utf8")).join("");
  const programs = [...pages.matchAll(/```js\n(import \{ load \}.*?)```/gs)].map(([, program]) => program);
  assert.ok(programs.length >= 4);
  for (const program of programs) {
    writeFileSync(join(project, "example.js"), program);
    const shown = [...program.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => `${line}\n`).join("");
    assert.equal(execFileSync("node", ["example.js"], { cwd: project, encoding: "utf8" }), shown);
  }
});

test("its types take right requests and refuse wrong ones", () => {
  writeFileSync(join(project, "typed.ts"), `
    import { load, MazedError } from "mazed";
    const mazed = await load({ max_cells: 100 });
    const route = mazed.solve({ maze: { width: 2, data: new Uint8Array(4) }, source: [0, 0], output: ["moves"] });
    export const found: string | undefined = route.reachable ? route.moves : route.reason;
    const map = mazed.map({ maze: ["S.E"], diagonal: "always" });
    export const version: number = map.patch({ edits: [{ cell: [0, 1], cost: 0 }] }).version;
    export const codeOf = (error: MazedError): string => error.problem.code;
    // @ts-expect-error
    mazed.solve({ maze: [[1]], diagonal: "sometimes" });
    // @ts-expect-error
    map.solve({ maze: [[1]] });
    // @ts-expect-error
    map.table({});
  `);
  const tsc = join(process.cwd(), "tests/browser/node_modules/.bin/tsc");
  execFileSync(tsc, ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"], { cwd: project, stdio: "inherit" });
});
