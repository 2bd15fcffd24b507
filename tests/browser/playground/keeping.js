// The work outlives the page: in the address, in the browser and in a file.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { OUTPUT, withPage } from "../harness.js";
import { Playground } from "./page.js";

const WORK = {
  maze: ["..3..", ".#...", "....."],
  costs: { 3: 3 },
  via: [[2, 0]],
  diagonal: "corner_cutting",
  wrap: "horizontal",
  fences: [{ cell: [0, 3], sides: "D", blocks: "in" }],
  one_way: [{ rect: [2, 1, 2, 3], direction: "L" }],
  links: [{ from: [0, 1], to: [1, 3], cost: 4, one_way: true }],
};

async function doSomeWork(playground) {
  await playground.drop({ "work.json": JSON.stringify(WORK) });
  await playground.click([1, 2]);
  await playground.drag([2, 4], [0, 4]);
  const address = await playground.keeping(() => playground.press("Distance field"));
  return { address, request: await playground.request() };
}

export default function define(check) {
  check("keeps the work over a reload, and a visit to the reference", async (playground, { page }) => {
    const { request } = await doSomeWork(playground);
    await playground.reload();
    assert.deepEqual(await playground.request(), request);
    assert.equal(await playground.valueOf("Distance field"), true);
    for (const link of ["API reference", "Playground"]) await Promise.all([page.waitForNavigation(), playground.press(link)]);
    assert.deepEqual(await playground.request(), request);
    assert.deepEqual(await playground.texts("#file-name"), ["work.json"]);
  });

  check("sends the work in a link, which does not cost the other their own", async (playground, { browser, server }) => {
    const { address, request } = await doSomeWork(playground);
    assert.equal(await playground.copied("Copy link"), address);
    await withPage(browser, {}, async (page) => {
      const other = new Playground(page);
      await other.visit(address);
      assert.deepEqual(await other.request(), request);

      await other.keeping(() => other.openRows("S.E"));
      await other.visit(`${server.url}/?another-page${new URL(address).hash}`);
      assert.deepEqual(await other.request(), request);
      await other.press("Undo");
      assert.deepEqual((await other.request()).maze, ["..."]);

      await page.evaluate((cut) => void (location.hash = cut), new URL(address).hash.slice(0, -20));
      await other.says(/link may be cut short/);
    });
  });

  check("saves a file that the page and the API both take", async (playground, { solve }) => {
    const { request } = await doSomeWork(playground);
    const [length, path] = [await playground.length(), join(OUTPUT, "maze.json")];
    rmSync(path, { force: true });
    await playground.press("Save");
    for (let tries = 0; tries < 600 && !(existsSync(path) && readFileSync(path, "utf8").endsWith("}\n")); tries++) await sleep(100);
    assert.equal((await solve(JSON.parse(readFileSync(path)))).length, length);
    await playground.press("Generate");
    await playground.drop({ "maze.json": readFileSync(path) });
    assert.deepEqual(await playground.request(), request);
  });

  check("keeps a maze that is too large for a link, and says so", async (playground) => {
    const noise = createHash("shake256", { outputLength: 600 * 600 }).digest();
    const rows = Array.from({ length: 600 }, (_, row) => [...noise.subarray(row * 600, row * 600 + 598)].map((byte) => (byte < 64 ? "#" : ".")));
    await playground.keeping(() => playground.openRows(...rows.map((row) => `.${row.join("")}.`)));
    const length = await playground.length();
    await playground.reload();
    assert.equal(await playground.length(), length);
    await playground.press("Copy link");
    await playground.says(/Too large for a link/);
  });
}
