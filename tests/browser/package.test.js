// The JavaScript package in a browser: with no bundler, in a worker, and under Vite.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";

import * as vite from "vite";

import { startBrowser, withPage } from "./harness.js";
import { installPackage } from "./package/install.js";

const project = installPackage();
const browser = await startBrowser();
after(() => browser.close());

/** Writes a page that solves one maze itself and one in a worker, importing the package by this name. */
async function writePage(specifier) {
  const solve = (maze) => `import { load } from "${specifier}";
    const length = load().then((mazed) => mazed.solve({ maze: ${JSON.stringify(maze)} }).length);`;
  await writeFile(join(project, "worker.js"), `${solve(["S..E"])} length.then((found) => postMessage(found));`);
  await writeFile(join(project, "main.js"), `${solve(["S.E"])}
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = async ({ data }) => (document.title = \`found \${await length} and \${data}\`);`);
  await writeFile(join(project, "index.html"), '<title></title><script type="module" src="./main.js"></script>');
}

function expectAnswersAt(port) {
  return withPage(browser, {}, async (page) => {
    await page.goto(`http://127.0.0.1:${port}/index.html`);
    await page.waitForFunction(() => document.title.startsWith("found"));
    assert.equal(await page.title(), "found 2 and 3");
  });
}

async function expectAnswersFrom(t, folder) {
  const site = createServer(async (request, response) => {
    response.setHeader("Content-Type", request.url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(await readFile(join(folder, request.url)).catch(() => ""));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  await expectAnswersAt(site.address().port);
}

test("the package works in a page and a worker with no bundler", async (t) => {
  await writePage("./node_modules/mazed/mazed.js");
  await expectAnswersFrom(t, project);
});

test("the package works under Vite's server and in its build", async (t) => {
  await writePage("mazed");
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0, hmr: false } });
  t.after(() => server.close());
  await server.listen();
  await expectAnswersAt(server.httpServer.address().port);
  await vite.build({ root: project, logLevel: "error" });
  await expectAnswersFrom(t, join(project, "dist"));
});
