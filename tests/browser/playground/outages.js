// A server that stops, hangs, or wants a key.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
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

  check("tries again after a 500 or a 429 from a proxy", async (playground, { t, server }) => {
    let status = 0;
    const proxy = createServer((incoming, outgoing) => {
      const { method, url, headers } = incoming;
      if (status && method === "POST") return outgoing.writeHead(status).end("Not now");
      const forward = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      incoming.pipe(request(server.url + url, { method, headers }, forward).on("error", () => outgoing.destroy()));
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    t.after(() => proxy.close().closeAllConnections());
    await playground.visit(`http://127.0.0.1:${proxy.address().port}/`);
    await playground.openRows(...YARD);
    for (const [row, refusal, says] of [[0, 500, /The server is gone/], [1, 429, /The server is busy/]]) {
      status = refusal;
      await playground.click([row, 2]);
      await playground.says(says);
      status = 0;
      await playground.says(new RegExp(`^Length${6 + 2 * row}`));
    }
  });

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
