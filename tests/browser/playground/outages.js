// A server that stops, hangs, or wants a key.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { OUTPUT, startServer } from "../harness.js";
import { YARD } from "./page.js";

const KEY = "a-key-for-this-test";
const KEY_FILE = join(OUTPUT, "key");

export default function define(check) {
  check("says that the server is gone, and recovers by itself", async (playground, { t, server }) => {
    await playground.openRows(...YARD);
    await server.stop();
    await playground.click([0, 2]);
    await playground.says(/The server is gone/);
    await playground.press("Compare");
    await playground.find("p", "Waiting for the server");
    const second = await startServer("--port", server.port);
    t.after(second.stop);
    await playground.says(/^Length6/);
    await playground.find("p", "Times are the server's");

    await second.stop();
    await playground.drop({ "late.txt": "S.E" });
    await playground.says(/The server is gone.*late.txt will be opened then/);
    t.after((await startServer("--port", server.port)).stop);
    await playground.says(/^Length2/);
  }, { flags: [] });

  check("takes the old route down while a request hangs", async (playground, { server }) => {
    await playground.openRows(...YARD);
    server.freeze();
    await playground.click([0, 2]);
    await playground.says(/The server is gone/);
    assert.deepEqual([await playground.colourAt([0, 1]), await playground.colourAt([0, 2])], ["floor", "wall"]);
    await playground.click([1, 2]);
    server.thaw();
    await playground.says(/^Length8/);
  }, { flags: [] });

  writeFileSync(KEY_FILE, KEY);
  check("asks for the key, lets a wrong one be retyped, and then reads a waiting file", async (playground, { page }) => {
    await playground.drop({ "early.txt": "S..E" });
    assert.match(await playground.outcome(), /needs an API key.*early.txt will be opened then/);
    await page.keyboard.type("wrong\n");
    await playground.says(/That API key was not accepted/);
    await page.keyboard.type(`${KEY}\n`);
    await playground.says(/^Length3/);
    await playground.keeping(() => playground.choose("Algorithm", "bfs"));

    await playground.reload();
    assert.deepEqual(await playground.figures(), { length: 3, cost: 3, algorithm: "bfs" });
    const [snippet] = await playground.texts("#snippet");
    assert.ok(snippet.includes("Bearer $API_KEY") && !snippet.includes(KEY));
  }, { flags: ["--api-key-file", KEY_FILE] });
}
