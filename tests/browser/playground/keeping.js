// The work outlives the page: in the address, in the browser and in a file.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";

import { withPage } from "../harness.js";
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

/** Rows that do not pack into a link. */
function noisyRows(seed) {
  const noise = createHash("shake256", { outputLength: 600 * 600 }).update(seed).digest();
  const symbols = (row) => [...noise.subarray(row * 600, row * 600 + 598)].map((byte) => (byte < 64 ? "#" : "."));
  return Array.from({ length: 600 }, (_, row) => `.${symbols(row).join("")}.`);
}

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
    const [length, file] = [await playground.length(), await playground.saved()];
    assert.equal((await solve(JSON.parse(file))).length, length);
    await playground.press("Generate");
    await playground.drop({ "maze.json": file });
    assert.deepEqual(await playground.request(), request);
  });

  check("saves what is in effect, and says what it left out", async (playground, { solve }) => {
    await playground.choose("Diagonals", "Always");
    await playground.press("More");
    await playground.choose("Cells", "Hex");
    assert.equal((await solve(JSON.parse(await playground.saved()))).length, await playground.length());
    await playground.says(/The file leaves out.*“Diagonals”/);
  });

  check("keeps the maze of each tab, when the tabs are closed and opened again", async (playground, { page }) => {
    const inNewTab = async (address, work) => {
      const tab = await page.browserContext().newPage();
      const other = new Playground(tab);
      await other.visit(address);
      return work(other).finally(() => tab.close());
    };
    const mazes = [];
    for (const name of ["one.txt", "two.txt"]) {
      await inNewTab(await playground.address(), async (other) => {
        const address = await other.keeping(() => other.drop({ [name]: noisyRows(name).join("\n") }));
        mazes.push({ name, address, length: await other.length() });
      });
    }
    for (const { name, address, length } of mazes) {
      assert.match(address, /#kept=/);
      await inNewTab(address, async (other) => assert.deepEqual([await other.texts("#file-name"), await other.length()], [[name], length]));
    }
    await page.bringToFront();
  });

  check("keeps one's own maze when someone else's link is opened and edited", async (playground) => {
    await playground.keeping(() => playground.drop({ "mine.txt": "S..E" }));
    await playground.follow({ maze: ["...", "..."], source: [0, 0], destination: [0, 2] });
    await playground.keeping(() => playground.click([0, 1]));
    await playground.reload();
    assert.equal(await playground.length(), 4);
    await playground.press("Other mazes");
    await playground.press("mine.txt, 1 × 4");
    await playground.says(/^Length3/);
    await playground.press("Maze, 2 × 3");
    await playground.says(/^Length4/);
  });

  check("opens the work that release 1 kept", async (playground, { page, server }) => {
    const pack = (line) => [...deflateSync(JSON.stringify({ source: [0, 0], destination: [0, line.length - 1], maze: [line] }))];
    await page.evaluate(async (records) => {
      const { store } = await import("/assets/storage.js");
      for (const [key, hash, bytes] of records) await store(key, { hash, packed: new Blob([new Uint8Array(bytes)]) }, []);
    }, [["large", "#kept=old", pack(".....")], ["last", "#maze=short", pack("...")]]);
    await playground.visit(`${server.url}/?bare`);
    assert.equal(await playground.length(), 2);
    await playground.visit(`${server.url}/#kept=old`);
    assert.equal(await playground.length(), 4);
  });

  check("keeps a maze that is too large for a link, and says so", async (playground) => {
    await playground.keeping(() => playground.openRows(...noisyRows("")));
    const length = await playground.length();
    await playground.reload();
    assert.equal(await playground.length(), length);
    await playground.press("Copy link");
    await playground.says(/Too large for a link/);
  });
}
