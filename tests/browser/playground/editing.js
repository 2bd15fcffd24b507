// The tools, the history, the view and the keyboard.

import assert from "node:assert/strict";

import { YARD } from "./page.js";

export default function define(check) {
  check("draws walls and terrain, erases, undoes and redoes", async (playground) => {
    await playground.openRows(...YARD);
    await playground.drag([0, 2], [1, 2]);
    assert.equal(await playground.length(), 8);
    await playground.click([2, 2]);
    assert.match(await playground.outcome(), /No path.*cut off/);

    await playground.press("Mud");
    await playground.click([2, 2]);
    assert.equal((await playground.figures()).cost, 10);
    await playground.press("Water");
    await playground.click([0, 2]);
    assert.equal(await playground.colourAt([0.3, 2]), "water");
    await playground.press("Erase");
    await playground.click([1, 2]);
    assert.equal(await playground.length(), 6);
    await playground.press("Undo");
    assert.deepEqual((await playground.request()).maze, ["..9..", "..#..", "..3.."]);
    await playground.press("Redo");
    assert.deepEqual((await playground.request()).maze, ["..9..", ".....", "..3.."]);
    assert.equal(await playground.isEnabled("#redo"), false);
  });

  check("draws a wall from the border, and removes one that is clicked", async (playground) => {
    await playground.openRows("#####", "#S..#", "#..E#", "#####");
    await playground.drag([0, 2], [3, 2]);
    assert.deepEqual((await playground.request()).maze, ["#####", "#.#.#", "#.#.#", "#####"]);
    await playground.click([1, 2]);
    assert.equal(await playground.length(), 3);
  });

  check("makes no step of the history out of what changes nothing", async (playground) => {
    await playground.click([1, 1]);
    await playground.drag([0, 2], [0, 6]);
    await playground.drag([1, 1], [1, 2], [1, 1]);
    await playground.press("Erase");
    await playground.click([3, 3]);
    await playground.press("Start");
    await playground.click([1, 1]);
    assert.equal(await playground.isEnabled("#undo"), false);
  });

  check("drags the ends, and adds, orders and removes stops", async (playground) => {
    await playground.openRows(...YARD);
    await playground.drag([0, 0], [2, 0]);
    await playground.drag([0, 4], [2, 4]);
    const { source, destination, maze } = await playground.request();
    assert.deepEqual([source, destination, maze.join("").includes("#")], [[2, 0], [2, 4], false]);

    await playground.press("Stop");
    await playground.click([2, 3]);
    await playground.click([2, 1]);
    assert.equal(await playground.length(), 8);
    await playground.press("Best stop order");
    assert.equal(await playground.length(), 4);
    await playground.click([2, 3]);
    await playground.drag([2, 1], [0, 1]);
    assert.deepEqual((await playground.request()).via, [[0, 1]]);
  });

  check("shows a stop that is on the end, and lets go of it again", async (playground) => {
    await playground.openRows(...YARD);
    await playground.press("Stop");
    await playground.click([2, 2]);
    await playground.press("Wall");
    await playground.drag([2, 2], [0, 4]);
    assert.deepEqual([await playground.colourAt([-0.25, 4.45]), await playground.colourAt([0.45, 3.75])], ["stop", "destination"]);
    await playground.drag([0, 4], [1, 1]);
    const { via, destination } = await playground.request();
    assert.deepEqual([via, destination], [[[1, 1]], [0, 4]]);
  });

  check("paints and erases under a marker", async (playground) => {
    await playground.openRows("S..E");
    await playground.press("Stop");
    await playground.click([0, 1]);
    await playground.press("Water");
    for (const col of [0, 1, 3]) await playground.click([0, col]);
    assert.deepEqual((await playground.request()).maze, ["99.9"]);
    await playground.press("Erase");
    await playground.click([0, 1]);
    const erased = await playground.request();
    assert.deepEqual([erased.maze, erased.via], [["99.9"], undefined], "a click takes the topmost thing");
    await playground.drag([0, 0], [0, 3]);
    const { maze, source } = await playground.request();
    assert.deepEqual([maze, source], [["...."], [0, 0]]);
  });

  check("takes a click on a marker that is larger than its cell for a click on the marker", async (playground) => {
    const maze = Array.from({ length: 69 }, (_, row) => (row === 30 ? `${".".repeat(31)}#${".".repeat(37)}` : ".".repeat(69)));
    await playground.openRequest({ maze, via: [[30, 30]], destination: [68, 68] });
    assert.ok((await playground.cellSize()) < 12);
    for (const tool of ["Stop", "Erase"]) {
      await playground.press(tool);
      await playground.click([30, 30], 6);
      const request = await playground.request();
      assert.deepEqual([request.via, request.maze], [undefined, maze], tool);
      await playground.press("Undo");
    }
  });

  check("cancels a drag on undo or Escape, and keeps the edit before it", async (playground, { page }) => {
    await playground.openRows(...YARD);
    await playground.click([0, 1]);
    for (const key of ["Control+z", "Escape"]) {
      await playground.hold([0, 3], [1, 3]);
      assert.deepEqual((await playground.request()).maze, [".#.#.", "...#.", "....."]);
      await playground.type(key);
      await page.mouse.move(...(await playground.pointOf([2, 3])));
      await page.mouse.up();
      assert.deepEqual((await playground.request()).maze, [".#...", ".....", "....."], key);
    }
  });

  check("takes the tool keys after a click on the toolbar, but not while one types", async (playground, { page }) => {
    const tool = () => page.$eval("[name=tool]:checked", ({ value }) => value);
    await playground.press("Mud");
    await playground.type("4");
    assert.equal(await tool(), "erase");
    await playground.press("Zoom in");
    await playground.type("l");
    assert.equal(await tool(), "link");
    await playground.fill("Agent size", "1");
    assert.equal(await tool(), "link");
  });

  check("keeps the zoom over a resize, and the fit too", async (playground, { page }) => {
    const fitted = await playground.cellSize();
    await playground.press("Zoom in");
    const zoomed = await playground.cellSize();
    await page.setViewport({ width: 1100, height: 700 });
    assert.equal(await playground.cellSize(), zoomed);
    await playground.press("Fit");
    await page.setViewport({ width: 1280, height: 800 });
    assert.equal(await playground.cellSize(), fitted);
  });

  check("works by keyboard", async (playground, { page }) => {
    await playground.openRows(...YARD);
    await page.focus("#undo");
    await playground.type("Tab", "ArrowRight", " ");
    assert.equal(await playground.length(), 6);
    assert.deepEqual(await playground.texts("#position"), ["row 0, col 1 · wall"]);
    await playground.type("6", "Shift+ArrowDown", "Enter", "7", "ArrowRight", " ");
    const { destination, via } = await playground.request();
    assert.deepEqual([destination, via], [[2, 1], [[2, 2]]]);
    await playground.type("Control+z");
    assert.equal(await playground.length(), 3);
    await playground.type("Control+y", "f", " ", "o", " ", "l", " ", "ArrowUp", " ");
    const { fences, one_way, links } = await playground.request();
    assert.deepEqual(
      [fences, one_way, links],
      [[{ cell: [2, 2], sides: "R" }], [{ cell: [2, 2], direction: "R" }], [{ from: [2, 2], to: [1, 2] }]],
    );
  });

  check("copes with a picture of 2001 × 2001", async (playground, { page }) => {
    const side = 2001;
    const pixels = Buffer.alloc(side * side, 255);
    for (let row = 1; row < side; row += 2) {
      pixels.fill(0, row * side, (row + 1) * side);
      pixels[row * side + (row % 4 === 1 ? side - 1 : 0)] = 255;
    }
    await playground.pick({ "long.pgm": Buffer.concat([Buffer.from(`P5 ${side} ${side} 255\n`), pixels]) });
    assert.equal(await playground.length(), 1001 * 2000 + 2000);

    await page.mouse.move(...(await playground.pointOf([1000, 1000])));
    await page.mouse.wheel({ deltaY: -2000 });
    await page.waitForFunction(async () => (await import("/assets/viewport.js")).view.scale > 20);
    await playground.click([1001, 1000]);
    assert.equal(await playground.length(), 1001 * 2000 + 2000 - 2000);
  });
}
