// Fences, one-way lanes, links, wrap, hexagons and agents.

import assert from "node:assert/strict";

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
    await playground.press("Erase");
    await playground.click([0, 8]);
    assert.match(await playground.outcome(), /No path/);
  });

  check("keeps a link or an agent when another is drawn to it, and drops a half-made one", async (playground) => {
    await playground.openRows(...YARD);
    await playground.press("More");
    await playground.press("Link");
    for (const cell of [[1, 1], [1, 3], [1, 3], [2, 4]]) await playground.click(cell);
    assert.deepEqual((await playground.request()).links, [{ from: [1, 1], to: [1, 3] }, { from: [1, 3], to: [2, 4] }]);

    await playground.press("Agent");
    await playground.drag([0, 0], [0, 3]);
    await playground.drag([2, 0], [0, 3]);
    await playground.says(/Not added.*the goal of agent 1/);
    for (const cell of [[0, 3], [2, 2]]) await playground.click(cell);
    assert.deepEqual((await playground.request()).agents.map(({ destination }) => destination), [[0, 3], [2, 2]]);

    await playground.press("Link");
    await playground.click([1, 1]);
    await playground.press("Generate");
    await playground.settle();
    await playground.click([3, 3]);
    assert.equal((await playground.request()).links, undefined);
  });

  check("leaves alone what a fleet has set aside", async (playground) => {
    await playground.openRequest({ maze: ["S.3.E", "..3.."], costs: { 3: 3 } });
    await playground.press("More");
    await playground.press("Agent");
    await playground.drag([1, 0], [1, 4]);
    await playground.drag([0, 2], [0, 3]);
    await playground.press("Erase");
    for (const cell of [[0, 2], [1, 2]]) await playground.click(cell);
    assert.equal((await playground.request()).agents.length, 1);
    await playground.press("Wall");
    await playground.drag([0, 1], [0, 0]);
    await playground.press("Remove the fleet");
    assert.deepEqual((await playground.request()).maze, [".#3..", "..3.."]);
  });

  check("draws an enormous warehouse without a shape for each cell of its lanes", async (playground, { page }) => {
    await playground.choose("Kind", "Warehouse");
    await page.evaluate(() => {
      window.shapes = 0;
      for (const name of ["rect", "moveTo"]) {
        const draw = Path2D.prototype[name];
        Path2D.prototype[name] = function (...numbers) {
          window.shapes++;
          draw.apply(this, numbers);
        };
      }
    });
    await playground.choose("Size", "Enormous");
    await playground.click([500, 500]);
    assert.ok((await playground.length()) > 2000);
    assert.ok((await page.evaluate(() => window.shapes)) < 20_000);
  });

  check("draws small hexagons as hexagons", async (playground) => {
    const maze = Array.from({ length: 100 }, () => ".#".repeat(50));
    await playground.openRequest({ maze, hex: "odd_r", destination: [1, 0] });
    assert.ok((await playground.cellSize()) < 9);
    // In a shifted row, the edge of a square is the middle of a hexagon.
    for (const row of [50, 51]) {
      const colours = [];
      for (const col of [1.75, 2.25, 2.75, 3.25, 96.75, 97.25]) colours.push(await playground.colourAt([row, col]));
      assert.deepEqual(colours, ["floor", "floor", "wall", "wall", "wall", "wall"], `row ${row}`);
    }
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
}
