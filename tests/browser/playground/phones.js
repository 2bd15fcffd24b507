// Fingers and small screens.

import assert from "node:assert/strict";

import { PHONE, PHONE_SIDEWAYS, screenshot, scrollsSideways } from "../harness.js";
import { YARD } from "./page.js";

/** The texts that do not fit their boxes, or the screen. */
function cutLabels(page) {
  return page.evaluate(() => {
    const pen = document.createElement("canvas").getContext("2d");
    const isCut = (found) => {
      if (found.getBoundingClientRect().right > found.closest(".card, header").getBoundingClientRect().right) return true;
      pen.font = `${getComputedStyle(found).fontSize} ${getComputedStyle(found).fontFamily}`;
      const text = found.selectedOptions?.[0].text ?? found.placeholder;
      return text ? pen.measureText(text).width > found.clientWidth - 20 : found.scrollWidth > found.clientWidth + 1;
    };
    const all = [...document.querySelectorAll("label, button, select, input[placeholder], dl, nav")];
    return all.filter((found) => found.checkVisibility() && isCut(found)).map((found) => found.textContent || found.name);
  });
}

export default function define(check) {
  check("pinches, taps and drags", async (playground, { page }) => {
    const { maze } = await playground.request();
    const fitted = await playground.cellSize();
    const [x, y] = await playground.pointOf([10, 10]);
    const fingers = [await page.touchscreen.touchStart(x - 30, y), await page.touchscreen.touchStart(x + 30, y)];
    await fingers[0].move(x - 60, y);
    await fingers[1].move(x + 60, y);
    for (const finger of fingers) await finger.end();
    assert.deepEqual((await playground.request()).maze, maze, "a pinch draws nothing");
    assert.ok((await playground.cellSize()) > 1.8 * fitted);

    await playground.openRows(...YARD);
    await playground.tap([0, 2]);
    assert.equal(await playground.length(), 6);
    const finger = await page.touchscreen.touchStart(...(await playground.pointOf([0, 4])));
    await finger.move(...(await playground.pointOf([2, 1])));
    await finger.end();
    assert.equal(await playground.length(), 3);
  }, { viewport: PHONE });

  check("gives a tap beside a marker to that cell, and reads a cell's distance", async (playground, { page }) => {
    await playground.openRows(...Array(30).fill(".".repeat(30)));
    await playground.tap([0, 1]);
    const { maze, source } = await playground.request();
    assert.deepEqual([maze[0].slice(0, 3), source], [".#.", [0, 0]]);

    await playground.press("Distance field");
    await playground.press("Pan");
    await page.evaluate(() => scrollTo(0, 0));
    await playground.tap([0, 2]);
    await playground.find("#position", "row 0, col 2 · cost 1 · 4 from the start");
  }, { viewport: PHONE });

  check("removes the stop that a finger lands on, and carries one that it drags", async (playground, { page }) => {
    await playground.openRequest({ maze: Array(40).fill(".".repeat(40)), via: [[10, 10], [20, 20]], destination: [39, 39] });
    await playground.press("Stop");
    await playground.tap([11, 11]);
    const finger = await page.touchscreen.touchStart(...(await playground.pointOf([21, 20])));
    await finger.move(...(await playground.pointOf([30, 5])));
    await finger.end();
    assert.deepEqual((await playground.request()).via, [[30, 5]]);
  }, { viewport: PHONE });

  check("cuts no label at 320 px", async (playground, { page }) => {
    await screenshot(page, "phone");
    assert.deepEqual(await cutLabels(page), []);
    await playground.openRows(...YARD);
    await playground.choose("Diagonals", "No corner cutting");
    for (const name of ["API key", "Options for", "Robots", "Watch", "More"]) await playground.press(name);
    assert.deepEqual(await cutLabels(page), []);
    for (const name of ["Add a fleet", "Run a shift"]) await playground.press(name);
    await playground.choose("Wrap", "Up and down");
    await playground.settle();
    assert.deepEqual(await cutLabels(page), []);
    assert.equal(await scrollsSideways(page), false);
  }, { viewport: PHONE });

  check("wraps a long note in the panel", async (playground, { page }) => {
    await playground.choose("Diagonals", "Always");
    await playground.fill("Agent size", "2");
    await playground.press("More");
    await playground.choose("Cells", "Hex");
    const note = await playground.find("p", "Set aside on hexagons");
    assert.equal(await note.evaluate((found) => found.scrollWidth - found.clientWidth), 0);
    assert.equal(await scrollsSideways(page), false);
  }, { viewport: PHONE });

  check("shows the maze, the tools and the result together when held sideways", async (playground, { page }) => {
    const offScreen = () =>
      page.$$eval("#board, #tools, #outcome dd", (all) =>
        all.filter((found) => found.getBoundingClientRect().bottom > innerHeight).map(({ id, textContent }) => id || textContent),
      );
    await screenshot(page, "phone-sideways");
    assert.deepEqual([await offScreen(), await cutLabels(page), await scrollsSideways(page)], [[], [], false]);
    await playground.press("More");
    assert.deepEqual(await offScreen(), []);
    const isClipped = () => page.$eval("#outcome", (found) => found.scrollHeight > found.clientHeight + 1);
    for (const name of ["Watch", "Add a fleet", "Run a shift"]) {
      await playground.press(name);
      await playground.settle();
      assert.deepEqual([await cutLabels(page), await isClipped()], [[], false], name);
    }
  }, { viewport: PHONE_SIDEWAYS });
}
