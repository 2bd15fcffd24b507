import assert from "node:assert/strict";
import { test } from "node:test";

import { screenshot, scrollsSideways, startBrowser, startServer, withPage } from "./harness.js";

test("the reference has every operation and example", async (t) => {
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
      assert.equal((await texts(`#${operationId} figure`)).length, 2 * examples.length);
    }
    assert.match((await texts("#solve"))[0], /agent_size.*mover fills/s);
    const dead = await page.evaluate(() =>
      [...document.links].filter(({ hash }) => hash && !document.querySelector(hash)).map(({ hash }) => hash),
    );
    assert.deepEqual(dead, []);
    await screenshot(page, "reference");
    await page.setViewport({ width: 390, height: 844 });
    assert.equal(await scrollsSideways(page), false);
  });
});
