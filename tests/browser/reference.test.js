import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { OUTPUT, screenshot, scrollsSideways, startBrowser, startServer, withPage } from "./harness.js";

test("the reference has every operation, and examples whose curl lines run", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());

  await withPage(browser, {}, async (page) => {
    const texts = (selector) => page.$$eval(selector, (all) => all.map((found) => found.textContent));
    await page.goto(`${server.url}/reference`);
    await page.waitForSelector("#types");
    const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
    const operations = Object.values(paths).flatMap(Object.values).filter((item) => item.operationId);
    for (const { operationId, summary, requestBody } of operations) {
      const examples = Object.keys(requestBody?.content["application/json"].examples ?? {});
      assert.deepEqual(await texts(`#${operationId} h3`), [summary]);
      assert.equal((await texts(`#${operationId} figure`)).length, 3 * examples.length);
    }
    assert.match((await texts("#solve"))[0], /agent_size.*fills/s);
    assert.match((await texts("main section"))[0], /-H 'Authorization: Bearer KEY'/);
    const commands = await texts("#solve .command pre");
    const printed = execSync(commands.join("\n"), { encoding: "utf8", env: { ...process.env, no_proxy: "*" } });
    const routes = printed.split("\n").filter((line) => line.includes('"reachable"'));
    assert.equal(routes.length, commands.length - 1); // one example is an error
    assert.ok(commands.some((command) => /v1\/maps.*\n.*"map":/.test(command)));
    const dead = await page.evaluate(() =>
      [...document.links].filter(({ hash }) => hash && !document.querySelector(hash)).map(({ hash }) => hash),
    );
    assert.deepEqual(dead, []);
    const folds = await page.$$eval("#solve .parameters", (all) => all.map(({ open }) => open));
    assert.deepEqual(folds, [false]);
    await screenshot(page, "reference");
    await page.setViewport({ width: 320, height: 640 });
    assert.equal(await scrollsSideways(page), false);

    const API_KEY = "a-key-for-the-reference";
    writeFileSync(join(OUTPUT, "reference-key"), API_KEY);
    const locked = await startServer("--api-key-file", join(OUTPUT, "reference-key"));
    t.after(locked.stop);
    await page.goto(`${locked.url}/reference`);
    await page.waitForSelector("#types");
    const [command] = await texts("#solve .command pre");
    assert.match(execSync(command, { encoding: "utf8", env: { ...process.env, no_proxy: "*", API_KEY } }), /"reachable":true/);
  });
});
