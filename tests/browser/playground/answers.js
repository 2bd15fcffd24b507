// Routes, rules, the distance field, the comparison and the code to copy.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { openPage, screenshot } from "../harness.js";
import { YARD } from "./page.js";

export default function define(check) {
  check("opens on a solved maze, with the rarer controls folded away", async (playground, { page, solve }) => {
    const { length, path } = await solve({ ...(await playground.request()), output: ["path"] });
    assert.equal(await playground.length(), length);
    assert.equal(await playground.colourAt(path[5]), "route");
    assert.equal(await playground.colourAt([0, 3]), "wall");
    assert.equal((await playground.texts(".tools > label")).length, 8);
    assert.equal((await playground.texts("select, input[type=number]")).length, 6);
    await screenshot(page, "desktop");
  });

  check("is stopped from running an inline script, and the tests notice", async (_, { browser, server, t }) => {
    const { page, errors, close } = await openPage(browser); // its own, since Firefox reports it once more, later
    t.after(close);
    await page.goto(server.url);
    const logged = new Promise((resolve) => page.on("console", (message) => /CSP forbids/.test(message.text()) && resolve()));
    await page.evaluate(() => void document.body.append(Object.assign(document.createElement("script"), { text: "0" })));
    await logged;
    assert.ok(errors.includes("CSP forbids inline"));
  });

  check("follows the rules", async (playground) => {
    await playground.openRows("S...", "....", "..E.", "....");
    await playground.choose("Diagonals", "No corner cutting");
    await playground.fill("Diagonal cost", "1.5");
    await playground.choose("Algorithm", "dijkstra");
    assert.deepEqual(await playground.figures(), { length: 2, cost: 3, algorithm: "dijkstra" });
    await playground.fill("Agent size", "3");
    assert.match(await playground.outcome(), /The end is blocked/);
    await playground.press("Closest if cut off");
    assert.match(await playground.outcome(), /gets as close to the end as it can, in 1 move/);

    await playground.press("Reset");
    await playground.openRows("S.#..", ".....", "....E");
    await playground.press("Fewest turns");
    assert.equal(await playground.colourAt([2, 1]), "route");
  });

  check("gives the length of the any-angle route that it draws", async (playground) => {
    await playground.openRows("S....", ".....", ".....", "....E");
    assert.equal(await playground.length(), 7);
    await playground.press("Any angle");
    assert.equal(await playground.length(), 5);
    assert.equal(await playground.colourAt([1.5, 2]), "route");
  });

  check("says what is true when the rat overspends, or a stop is cut off", async (playground) => {
    await playground.openRequest({ maze: YARD, algorithm: "rat", max_cost: 4 });
    assert.match(await playground.outcome(), /The rat found no route within “Cost limit”/);
    await playground.press("Back to auto");
    assert.equal(await playground.length(), 4);
    await playground.fill("Cost limit", "3");
    assert.match(await playground.outcome(), /No route costs as little/);

    await playground.openRequest({ maze: ["S.E#."], via: [[0, 4]], closest: true });
    assert.match(await playground.outcome(), /Stop 1 is cut off.*only the stops that it can reach, and arrives at the end, in 2 moves/);
  });

  check("resets the rules, but not the world", async (playground) => {
    await playground.openRequest({ maze: ["S..#E"], wrap: "horizontal", fewest_turns: true });
    await playground.press("Reset");
    const { wrap, fewest_turns } = await playground.request();
    assert.deepEqual([wrap, fewest_turns, await playground.texts("#reset-rules")], ["horizontal", undefined, []]);
  });

  check("sets aside each pair of rules that the server does not combine", async (playground, { server }) => {
    const { conflicts } = await (await fetch(`${server.url}/v1/info`)).json();
    const uses = {
      diagonal: { diagonal: "always" },
      agent_size: { agent_size: 2 },
      radius: { radius: 0.5 },
      wrap: { wrap: "both" },
      hex: { hex: "odd_r" },
      fences: { fences: [{ cell: [1, 1], sides: "R" }] },
      turn_cost: { turn_cost: 1 },
      fewest_turns: { fewest_turns: true },
    };
    const pairs = conflicts.filter((pair) => pair.every((name) => name in uses));
    assert.ok(pairs.length >= 10);
    for (const [first, second] of pairs) {
      const request = { maze: Array(5).fill("....."), source: [0, 0], destination: [3, 3], ...uses[first], ...uses[second] };
      await playground.follow(request);
      assert.ok((await playground.length()) > 0);
      assert.match((await playground.texts("#rules-note"))[0], /^Set aside/, `${first} and ${second}`);
    }
  });

  check("shows a small cost", async (playground) => {
    await playground.drop({ "cheap.json": JSON.stringify({ maze: [[1, 0.001, 0.002]], costs: "values" }) });
    assert.equal((await playground.figures()).cost, 0.003);
  });

  check("tells a rule's error in the page's words, with a button that cures it", async (playground) => {
    await playground.choose("Diagonals", "Always");
    await playground.fill("Diagonal cost", "7");
    assert.match(await playground.outcome(), /^[^`]*“Diagonal cost” must be[^`]*$/);
    await playground.press("Reset “Diagonal cost”");
    assert.ok((await playground.length()) > 0);
    assert.equal(await playground.valueOf("Diagonal cost"), "");
  });

  check("generates solvable mazes of every kind", async (playground, { page }) => {
    for (const size of ["Large", "Small"]) {
      await playground.choose("Size", size);
      for (const kind of await page.$$eval("#generator option", (all) => all.map(({ value }) => value))) {
        await page.select("#generator", kind);
        assert.ok((await playground.length()) >= 8, kind);
      }
    }
    await playground.choose("Kind", "Perfect maze");
    const first = await playground.request();
    await playground.press("Generate");
    assert.notDeepEqual((await playground.request()).maze, first.maze);
  });

  check("shows the distance field", async (playground, { page }) => {
    await playground.openRows("SE......", "########");
    await playground.press("Distance field");
    await playground.find("#field-most", "7");
    assert.deepEqual([await playground.colourAt([0.3, 4]), await playground.colourAt([0.3, 7])], ["midway", "far"]);
    await page.mouse.move(...(await playground.pointOf([0, 5])));
    await playground.find("#position", "row 0, col 5 · cost 1 · 5 from the start");
    await playground.press("Distance field");
    assert.equal(await playground.colourAt([0, 7]), "floor");
  });

  check("compares the algorithms, marks the inexact one, and takes a pick back", async (playground, { page }) => {
    await playground.openRows(...YARD);
    await playground.press("Compare");
    await playground.find("p", "Times are the server's");
    const rows = await page.$$eval("#comparison-rows tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    const table = Object.fromEntries(rows.map(([name, ...cells]) => [name, cells]));
    for (const name of ["auto", "backtracking", "bfs", "bitboard", "dijkstra", "astar"]) {
      assert.match(table[name].join("|"), /^4\|4\|.* [µm]s$/, name);
    }
    assert.match(table.jps[0], /^Not for this maze[^`]*“Diagonals”[^`]*$/);
    assert.ok(Number(table.ratinexact[0]) > 4);

    for (const takeBack of ["rat", "Undo", "Back to auto"]) {
      await playground.press("rat");
      assert.equal(await playground.length(), Number(table.ratinexact[0]));
      assert.match(await playground.outcome(), /Cost, inexact/);
      await playground.press(takeBack);
      assert.equal(await playground.length(), 4, takeBack);
    }
    await playground.click([1, 1]);
    await playground.find("p", "The question has changed");
  });

  check("goes back to auto when an edit is beyond the picked algorithm", async (playground) => {
    await playground.openRows("S...E");
    await playground.choose("Algorithm", "bfs");
    await playground.press("Mud");
    await playground.click([0, 2]);
    assert.equal((await playground.figures()).cost, 6);
    assert.match(await playground.outcome(), /Back to auto[^`]*"bfs" cannot[^`]*$/);
    assert.equal(await playground.valueOf("Algorithm"), "");
    await playground.press("Undo");
    assert.deepEqual(await playground.figures(), { length: 4, cost: 4, algorithm: "bfs" });
  });

  check("copies a curl command and a fetch call that work", async (playground) => {
    const run = (program, args) => execFileSync(program, args, { env: { PATH: process.env.PATH }, stdio: "pipe" });
    const length = await playground.length();
    assert.equal(JSON.parse(run("sh", ["-c", await playground.copied("Copy curl")])).length, length);
    await playground.find("button", "Copy curl");
    const script = `${await playground.copied("Copy fetch")}console.log(answer.length)`;
    assert.equal(Number(run(process.execPath, ["--input-type=module", "-e", script])), length);
  });
}
