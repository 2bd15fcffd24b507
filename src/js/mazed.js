// Carries JSON to the WebAssembly module and back. Every rule and check is in the module.

import packedModule from "./module.js";

/**
 * The functions of exports.h, with pointers as numbers.
 * @typedef {Record<string, (...numbers: number[]) => number> & { memory: WebAssembly.Memory }} Exports
 * @typedef {{ maze?: unknown } | undefined} Body
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A refusal, with the problem that the server would answer with. */
export class MazedError extends Error {
  /** @param {{ detail: string }} problem */
  constructor(problem) {
    super(problem.detail);
    this.name = "MazedError";
    this.problem = problem;
  }
}

/** @param {unknown} value @returns {value is Float64Array} for any typed array */
function isTyped(value) {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

/** One instance of the module, with memory of its own. */
class Engine {
  #bytes = new Uint8Array();

  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  /** @param {number} start @param {number} size @returns {Uint8Array} */
  view(start, size) {
    // Growing the memory empties every older view of it.
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.exports.memory.buffer);
    return this.#bytes.subarray(start, start + size);
  }

  /** @returns {any} */
  reply() {
    return JSON.parse(decoder.decode(this.view(this.exports.js_reply(), this.exports.js_reply_size())));
  }

  /** @param {number} result  of an export, which is 0 on failure @returns {number} */
  check(result) {
    if (!result) throw new MazedError(this.reply());
    return result;
  }

  /** @param {string} text @returns {number} its size in bytes */
  #writeText(text) {
    const { read, written } = encoder.encodeInto(text, this.view(this.check(this.exports.js_body(text.length)), text.length));
    if (read === text.length) return written;
    const bytes = encoder.encode(text);
    this.view(this.check(this.exports.js_body(bytes.length)), bytes.length).set(bytes);
    return bytes.length;
  }

  /** @param {Float64Array} cells */
  #writeCells(cells) {
    const areBytes = cells instanceof Uint8Array || cells instanceof Uint8ClampedArray;
    const start = this.check(this.exports.js_cells(cells.length, Number(areBytes)));
    const room = new (areBytes ? Uint8Array : Float64Array)(this.exports.memory.buffer, start, cells.length);
    room.set(cells instanceof BigInt64Array || cells instanceof BigUint64Array ? Float64Array.from(cells, Number) : cells);
  }

  /** @param {Body} body @returns {number} the size of its JSON */
  write(body = {}) {
    const maze = /** @type {{ data?: unknown } | undefined} */ (body?.maze);
    if (isTyped(maze?.data)) {
      const size = this.#writeText(JSON.stringify({ ...body, maze: { ...maze, data: [] } }));
      this.#writeCells(maze.data);
      return size;
    }
    // JSON.stringify() would make an object of a typed row.
    const rows = Array.isArray(maze) && maze.some(isTyped) && maze.map((row) => (isTyped(row) ? Array.from(row, Number) : row));
    return this.#writeText(JSON.stringify(rows ? { ...body, maze: rows } : body) ?? "");
  }

  /** @param {number} result @returns {unknown} */
  answer(result) {
    this.check(result);
    return this.reply();
  }

  /** @returns {string[]} */
  questionNames() {
    const names = [];
    for (let name; (name = this.exports.js_question_name(names.length)); ) {
      const text = this.view(name, 32);
      names.push(decoder.decode(text.subarray(0, text.indexOf(0))));
    }
    return names;
  }
}

/**
 * @param {Engine} engine
 * @param {string[]} names
 * @param {() => number} mapToAsk  0 if the body brings its maze
 * @returns {Record<string, (body: Body) => unknown>}
 */
function questions(engine, names, mapToAsk) {
  const ask = (/** @type {number} */ question) => (/** @type {Body} */ body) => {
    const size = engine.write(body);
    return engine.answer(engine.exports.js_ask(question, mapToAsk(), size));
  };
  return Object.fromEntries(names.map((name, question) => [name, ask(question)]));
}

/** @param {Engine} engine @param {string[]} names @param {Body} body @returns {object} */
function newMap(engine, names, body) {
  const { exports } = engine;
  let map = engine.check(exports.js_map_new(engine.write(body)));
  const { rows, cols, hint, hint_options } = engine.reply();
  const kept = () => map || engine.check(exports.js_refuse_freed_map());
  // The body is written first, since its toJSON() may run any code.
  const change = (/** @type {Exports[string]} */ run) => (/** @type {Body} */ changes) => {
    const size = engine.write(changes);
    return engine.answer(run(kept(), size));
  };
  return {
    rows,
    cols,
    ...(hint && { hint, hint_options }),
    ...questions(engine, names, kept),
    patch: change(exports.js_map_patch),
    prepare: change(exports.js_map_prepare),
    free() {
      exports.js_map_free(map);
      map = 0;
    },
  };
}

/** The module is a gzipped string, so that no bundler or server has to know of a second file. */
async function compile() {
  const packed = Uint8Array.from(atob(packedModule), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/**
  * The module reads the clock for deadlines, and draws seeds. libc's other imports are never called.
 * @param {WebAssembly.Module} module
 * @param {() => Engine} engine
 * @returns {WebAssembly.ModuleImports}
 */
function systemCalls(module, engine) {
  const NOT_SUPPORTED = 52;
  return {
    ...Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => NOT_SUPPORTED])),
    /** @param {number} _clock @param {bigint} _precision @param {number} result */
    clock_time_get(_clock, _precision, result) {
      const nanoseconds = performance.now() * 1e6;
      const words = new Uint32Array(engine().exports.memory.buffer, result, 2);
      [words[0], words[1]] = [nanoseconds % 2 ** 32, nanoseconds / 2 ** 32];
      return 0;
    },
    /** @param {number} start @param {number} size */
    random_get(start, size) {
      crypto.getRandomValues(engine().view(start, size));
      return 0;
    },
  };
}

/** @param {object} [limits] @returns {Promise<object>} */
export async function load(limits) {
  const module = await (compiled ??= compile());
  const imports = { wasi_snapshot_preview1: systemCalls(module, () => engine) };
  const { exports } = await WebAssembly.instantiate(module, imports);
  /** @type {Engine} */
  const engine = new Engine(/** @type {Exports} */ (exports));
  engine.exports._initialize();
  engine.check(engine.exports.js_start(engine.write(limits)));
  const names = engine.questionNames();
  return {
    ...questions(engine, names, () => 0),
    map: (/** @type {Body} */ body) => newMap(engine, names.filter((name) => name !== "generate"), body),
    memoryBytes: () => engine.exports.memory.buffer.byteLength,
  };
}
