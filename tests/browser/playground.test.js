// The playground's tests share a server and a tab, since a new tab takes longer than most tests.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { DESKTOP, openPage, startBrowser, startServer } from "./harness.js";
import answers from "./playground/answers.js";
import editing from "./playground/editing.js";
import files from "./playground/files.js";
import keeping from "./playground/keeping.js";
import outages from "./playground/outages.js";
import { Playground } from "./playground/page.js";
import phones from "./playground/phones.js";
import playback from "./playground/playback.js";
import worlds from "./playground/worlds.js";

describe("the playground", () => {
  let server, browser, tab;
  before(async () => {
    [server, browser] = await Promise.all([startServer(), startBrowser()]);
    tab = await openPage(browser);
    await tab.page.evaluateOnNewDocument(() => {
      if (location.search !== "?first-visit") return;
      indexedDB.deleteDatabase("mazed");
      sessionStorage.removeItem("mazed-address");
      history.replaceState(null, "", "/");
    });
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  /** Starts as on a first visit. With `flags` the test has a server of its own. */
  function check(name, work, { viewport = DESKTOP, flags } = {}) {
    it(name, async (t) => {
      const { page, errors } = tab;
      const own = flags ? await startServer(...flags) : server;
      if (flags) t.after(own.stop);
      const solve = async (body, path = "v1/solve") =>
        (await fetch(`${own.url}/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
      const playground = new Playground(page);
      await page.setViewport(viewport);
      await playground.visit(`${own.url}/?first-visit`);
      await work(playground, { t, page, browser, server: own, solve });
      assert.deepEqual(errors.splice(0), []);
    });
  }

  for (const [topic, define] of Object.entries({ answers, editing, files, keeping, outages, worlds, playback, phones })) {
    describe(topic, () => define(check));
  }
});
