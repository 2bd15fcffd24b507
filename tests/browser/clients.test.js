// Other people's programs calling the API.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { OUTPUT, startBrowser, startServer, withPage } from "./harness.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));

test("a page on another origin calls the API", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>app</title>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const browser = await startBrowser();
  t.after(() => browser.close());

  await withPage(browser, {}, async (page) => {
    await page.goto(`http://localhost:${site.address().port}/`);
    const seen = await page.evaluate(async (url) => {
      // These headers make the browser send a preflight.
      const headers = { "Content-Type": "application/json", "X-Request-Id": "from-the-page" };
      const post = (path, maze) => fetch(url + path, { method: "POST", headers, body: JSON.stringify({ maze }) });
      const solved = await post("/v1/solve", ["S.E"]);
      const stored = await post("/v1/maps", ["S.E"]);
      return {
        length: (await solved.json()).length,
        requestId: solved.headers.get("X-Request-Id"),
        timed: solved.headers.has("Server-Timing"),
        refusal: (await (await post("/v1/solve", [])).json()).code,
        deleted: (await fetch(url + stored.headers.get("Location"), { method: "DELETE" })).status,
      };
    }, server.url);
    assert.deepEqual(seen, { length: 2, requestId: "from-the-page", timed: true, refusal: "empty_maze", deleted: 204 });
  });
});

test("a TypeScript client generated from openapi.yaml compiles and works", async (t) => {
  const run = (tool, ...args) =>
    execFileSync(join(HERE, "node_modules/.bin", tool), args, { cwd: OUTPUT, stdio: ["ignore", "inherit", "inherit"] });
  rmSync(join(OUTPUT, "node_modules"), { force: true });
  symlinkSync(join(HERE, "node_modules"), join(OUTPUT, "node_modules"));
  copyFileSync(join(HERE, "client.mts"), join(OUTPUT, "client.mts"));
  run("openapi-typescript", join(HERE, "../../openapi.yaml"), "--output", "mazed.d.mts");
  run("tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "client.mts");

  const server = await startServer();
  t.after(server.stop);
  const { tour } = await import(pathToFileURL(join(OUTPUT, "client.mjs")));
  assert.deepEqual(await tour(server.url), {
    moves: "RDDR",
    reason: "no_path",
    lengths: [4, 1],
    table: [[0, 4], [4, 0]],
    flow: ["RD#", "#D#", "#R*"],
    rows: 3,
    refusal: "map_not_found",
  });
});
