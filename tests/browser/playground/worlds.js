// Fences, one-way lanes, links, wrap, hexagons and fleets.

import assert from "node:assert/strict";

import { screenshot } from "../harness.js";
import { YARD } from "./page.js";

export default function define(check) {
  check("draws fences", async (playground) => {
    await playground.openRows(...YARD);
    await playground.press("More");
    await playground.press("Fence");
    await playground.drag([-0.4, 1.6], [0.6, 1.4], [1.5, 1.7]);
    assert.equal(await playground.length(), 8);
    assert.equal(await playground.colourAt([0, 1.5]), "wall");
    await playground.click([1, 1.6]);
    assert.equal(await playground.length(), 6);
    await playground.press("Erase");
    await playground.click([0, 2]);
    assert.equal(await playground.length(), 4);
  });

  check("draws one-way lanes", async (playground) => {
    await playground.openRows("S...E", ".###.", ".....");
    await playground.press("More");
    await playground.press("One-way");
    await playground.drag([0, 3], [0, 1]);
    assert.deepEqual((await playground.request()).one_way, [{ rect: [0, 1, 0, 3], direction: "L" }]);
    assert.equal(await playground.length(), 8);
    await playground.drag([0, 0], [0, 3]);
    assert.equal(await playground.length(), 4);
  });

  check("draws links, by a drag or two clicks, and no route between their ends", async (playground) => {
    await playground.openRows("S..#.....#..E");
    await playground.press("More");
    await playground.press("Link");
    await playground.drag([0, 1], [0, 8]);
    await playground.click([0, 11]);
    await playground.click([0, 7]);
    assert.equal(await playground.length(), 5);
    assert.deepEqual([await playground.colourAt([0, 7.5]), await playground.colourAt([0, 4.5])], ["route", "floor"]);
    await playground.press("Any angle");
    assert.equal(await playground.colourAt([0, 4.5]), "floor");
    await playground.click([0, 8]);
    assert.match(await playground.outcome(), /No path/);
  });

  check("wraps, and draws the route out at one edge and in at the other", async (playground) => {
    await playground.openRows(".S..#..E.");
    await playground.press("More");
    await playground.choose("Wrap", "Sideways");
    assert.equal(await playground.length(), 3);
    const colours = [await playground.colourAt([0, -0.3]), await playground.colourAt([0, 3]), await playground.colourAt([0, 8.3])];
    assert.deepEqual(colours, ["route", "floor", "route"]);
  });

  check("switches to hexagons of each layout, and sets aside what they exclude", async (playground, { solve }) => {
    await playground.openRows("S.....", "......", "......", "......", "...E..");
    await playground.choose("Diagonals", "Always");
    await playground.press("More");
    for (const layout of ["Hex", "Hex, even rows", "Hex, odd columns", "Hex, even columns"]) {
      await playground.choose("Cells", layout);
      const { path } = await solve({ ...(await playground.request()), output: ["path"] });
      for (const cell of path.slice(1, -1)) assert.equal(await playground.colourAt(cell), "route", `${layout} ${cell}`);
      await playground.click(path[2]);
      assert.equal((await playground.request()).maze[path[2][0]][path[2][1]], "#", layout);
      await playground.press("Undo");
    }
    await playground.find("p", "Set aside on hexagons: “Diagonals”");
    await playground.choose("Cells", "Square");
    assert.equal(await playground.length(), 4);
  });

  check("moves a fleet along its plans", async (playground, { page, solve }) => {
    await playground.openRows("....", "#.##");
    await playground.press("More");
    await playground.press("Agent");
    await playground.drag([0, 0], [0, 3]);
    await playground.click([0, 2]);
    await playground.click([1, 1]);
    await playground.says(/^Agents2/);
    await playground.find("#step-text", "2 /");

    const { plans, makespan } = await solve({ ...(await playground.request()), output: "path" }, "v1/fleet");
    const floor = [[0, 0], [0, 1], [0, 2], [0, 3], [1, 1]];
    await playground.press("Pause");
    await page.focus("#step");
    await playground.type("End", "Home");
    for (let step = 0; step <= makespan; step++) {
      const wanted = plans.map(({ path }) => path[step] ?? path.at(-1)).sort();
      assert.deepEqual(await playground.agentsOn(floor), wanted, `step ${step}`);
      await playground.type("ArrowRight");
    }
    await playground.press("Remove the fleet");
    await playground.says(/^Length/);
  });

  check("adds a fleet to any maze, and opens a fleet's request", async (playground, { page }) => {
    await playground.choose("Kind", "Warehouse");
    await playground.press("Add a fleet");
    await playground.press("More agents");
    await playground.says(/^Agents20/);
    await screenshot(page, "fleet");
    await playground.choose("Kind", "Landscape");
    assert.match(await playground.outcome(), /^Agents20/);
    await playground.find("p", "Set aside for a fleet: the costs of terrain");

    const agents = [{ source: [0, 0], destination: [0, 3] }, { source: [0, 3], destination: [0, 0] }];
    await playground.drop({ "swap.json": JSON.stringify({ maze: ["...."], agents }) });
    assert.match(await playground.outcome(), /cannot get past each other/);
  });
}
