import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { OUTPUT, PHONE, screenshot, scrollsSideways, startBrowser, startServer, withPage } from "./harness.js";
import { Playground } from "./playground_page.js";

const YARD = ["S...E", ".....", "....."];

describe("the playground", () => {
  let server, browser;
  before(async () => {
    server = await startServer();
    browser = await startBrowser();
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  function check(name, work, options = {}) {
    it(name, () =>
      withPage(browser, options, async (page) => {
        const playground = new Playground(page);
        await playground.visit(server.url);
        await work(playground, page);
      }),
    );
  }

  check("opens on a solved maze", async (playground, page) => {
    const answer = await fetch(`${server.url}/v1/solve`, {
      method: "POST",
      body: JSON.stringify({ ...(await playground.request()), output: ["path"] }),
    });
    const { length, path } = await answer.json();
    assert.equal(await playground.length(), length);
    assert.equal(await playground.colourAt(path[5]), "route");
    assert.equal(await playground.colourAt([0, 3]), "wall");
    await screenshot(page, "desktop");
  });

  it("is stopped from running an inline script, and the tests notice", () => {
    const inject = async (page) => {
      await new Playground(page).visit(server.url);
      const logged = new Promise((resolve) => page.once("console", resolve));
      await page.evaluate(() => document.body.append(Object.assign(document.createElement("script"), { text: "0" })));
      await logged;
    };
    return assert.rejects(withPage(browser, {}, inject), /Content Security Policy|CSP/);
  });

  check("draws walls and terrain, erases and undoes", async (playground) => {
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
    assert.equal((await playground.figures()).cost, 10);
    assert.equal(await playground.colourAt([0.3, 2]), "water");
    await playground.press("Erase");
    await playground.click([1, 2]);
    assert.equal(await playground.length(), 6);
    await playground.press("Undo");
    assert.deepEqual((await playground.request()).maze, ["..9..", "..#..", "..3.."]);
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

  check("follows the rules", async (playground, page) => {
    await playground.openRows("S...", "....", "..E.", "....");
    await playground.choose("Diagonals", "No corner cutting");
    await playground.fill("Diagonal cost", "1.5");
    await playground.choose("Algorithm", "dijkstra");
    assert.deepEqual(await playground.figures(), { length: 2, cost: 3, algorithm: "dijkstra" });
    await playground.fill("Agent size", "3");
    assert.match(await playground.outcome(), /The end is blocked/);
    await playground.choose("Algorithm", "auto");
    await playground.press("Closest if cut off");
    assert.match(await playground.outcome(), /closest cell is 1 move away/);

    await playground.visit(server.url);
    await playground.openRows("S.#..", ".....", "....E");
    await playground.press("Fewest turns");
    assert.equal(await playground.colourAt([2, 1]), "route");
    await playground.openRows("S....", ".....", "....E");
    await playground.press("Any angle");
    assert.equal(await playground.colourAt([0.75, 1.5]), "route");
  });

  check("generates solvable mazes of every kind", async (playground, page) => {
    for (const size of ["Small", "Large"]) {
      await playground.choose("Size", size);
      for (const kind of await page.$$eval("#generator option", (all) => all.map(({ text }) => text))) {
        await playground.choose("Kind", kind);
        assert.ok((await playground.length()) >= 16, kind);
      }
    }
    await playground.choose("Size", "Small");
    await playground.choose("Kind", "Perfect maze");
    const first = await playground.request();
    await playground.press("Generate");
    assert.notDeepEqual((await playground.request()).maze, first.maze);
  });

  check("shows the distance field", async (playground, page) => {
    await playground.openRows("SE......", "########");
    await playground.press("Distance field");
    await page.waitForSelector("#field-scale", { visible: true });
    assert.equal((await playground.texts("#field-most"))[0], "7");
    assert.deepEqual([await playground.colourAt([0, 4]), await playground.colourAt([0, 7])], ["midway", "far"]);
    await page.mouse.move(...(await playground.pointOf([0, 5])));
    await playground.find("#position", "row 0, col 5 · cost 1 · 5 from the start");
    await playground.press("Distance field");
    assert.equal(await playground.colourAt([0, 7]), "floor");
  });

  check("compares the algorithms", async (playground) => {
    await playground.openRows(...YARD);
    await playground.press("Compare");
    await playground.find("p", "Times are the server's");
    const cells = async (name) =>
      (await playground.find("tr", name)).$$eval("td", (all) => all.map((cell) => cell.textContent));
    for (const name of ["auto", "backtracking", "bfs", "bitboard", "dijkstra", "astar"]) {
      assert.match((await cells(name)).join("|"), /^4\|4\|.* [µm]s$/, name);
    }
    assert.match((await cells("jps"))[0], /Unsupported combination/);
    const [ratLength] = await cells("rat");
    assert.ok(Number(ratLength) > 4);
    await playground.press("rat");
    assert.equal(await playground.length(), Number(ratLength));
    await playground.click([1, 1]);
    await playground.find("p", "The question has changed");
  });

  check("copies a curl command and a fetch call that work", async (playground) => {
    const run = (program, args) => execFileSync(program, args, { env: { PATH: process.env.PATH }, stdio: "pipe" });
    const length = await playground.length();
    assert.equal(JSON.parse(run("sh", ["-c", await playground.copied("Copy curl")])).length, length);
    await playground.find("button", "Copy curl");
    const script = `${await playground.copied("Copy fetch")}console.log(answer.length)`;
    assert.equal(Number(run(process.execPath, ["--input-type=module", "-e", script])), length);
  });

  check("takes a dropped file, reads it as told, and stores nothing", async (playground) => {
    await playground.drop({ "maze.csv": "\ufeff0;2\r\n1;0\r\n" });
    assert.match(await playground.outcome(), /Bad cell/);
    await playground.fill("Open values", "0");
    await playground.fill("Costs", "2:2.5");
    assert.equal((await playground.figures()).cost, 3.5);
    assert.deepEqual((await (await fetch(`${server.url}/v1/maps`)).json()).maps, []);
  });

  check("opens the request that it shows", async (playground) => {
    const [request, length] = [await playground.request(), await playground.length()];
    await playground.openRows(...YARD);
    await playground.drop({ maze: JSON.stringify(request) });
    assert.equal(await playground.length(), length);
  });

  check("passes on the hint about a file that looks inverted", async (playground) => {
    await playground.openRows("0,0,0", "1,1,0", "0,0,0");
    assert.match(await playground.outcome(), /The start is blocked.*open/);
    await playground.fill("Open values", "0");
    assert.equal(await playground.length(), 4);
  });

  check("shows an error's detail as text", async (playground) => {
    const body = '{"maze": [[1]], "<b>bold</b>": 1}';
    const { detail } = await (await fetch(`${server.url}/v1/solve`, { method: "POST", body })).json();
    assert.match(detail, /<b>/);
    await playground.drop({ maze: body });
    assert.ok((await playground.outcome()).endsWith(detail));
    assert.equal((await playground.texts("#outcome b")).length, 0);
  });

  check("shows only the answer to the latest question", async (playground) => {
    await playground.openRows(...YARD);
    server.freeze();
    await playground.click([0, 2]);
    await playground.click([1, 2]);
    server.thaw();
    assert.equal(await playground.length(), 8);
  });

  check("copes with a picture of 2001 × 2001", async (playground, page) => {
    const side = 2001;
    const pixels = Buffer.alloc(side * side, 255);
    for (let row = 1; row < side; row += 2) {
      pixels.fill(0, row * side, (row + 1) * side);
      pixels[row * side + (row % 4 === 1 ? side - 1 : 0)] = 255;
    }
    await playground.drop({ maze: Buffer.concat([Buffer.from(`P5 ${side} ${side} 255\n`), pixels]) });
    assert.equal(await playground.length(), 1001 * 2000 + 2000);

    const fitted = await playground.cellSize();
    await page.mouse.move(...(await playground.pointOf([1000, 1000])));
    await page.mouse.wheel({ deltaY: -2000 });
    await playground.settle();
    assert.ok((await playground.cellSize()) > 20);
    await playground.click([1001, 1000]);
    assert.equal(await playground.length(), 1001 * 2000 + 2000 - 2000);
    await playground.press("Fit");
    assert.ok(Math.abs((await playground.cellSize()) - fitted) < 1e-6);
  });

  check("works by keyboard", async (playground, page) => {
    await playground.openRows(...YARD);
    await page.focus("#zoom-fit");
    await playground.type("Tab", "ArrowRight", " ");
    assert.equal(await playground.length(), 6);
    assert.equal((await playground.texts("#position"))[0], "row 0, col 1 · wall");
    await playground.type("6", "Shift+ArrowDown", "Enter", "7", "ArrowRight", " ");
    const { destination, via } = await playground.request();
    assert.deepEqual([destination, via], [[2, 1], [[2, 2]]]);
    await playground.type("Control+z");
    assert.equal(await playground.length(), 3);
  });

  check("works by touch on a phone", async (playground, page) => {
    await screenshot(page, "phone");
    assert.equal(await scrollsSideways(page), false);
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
    await page.evaluate(() => scrollTo(0, 0));
    await page.touchscreen.tap(...(await playground.pointOf([0, 2])));
    assert.equal(await playground.length(), 6);
    const finger = await page.touchscreen.touchStart(...(await playground.pointOf([0, 4])));
    await finger.move(...(await playground.pointOf([2, 1])));
    await finger.end();
    assert.equal(await playground.length(), 3);
  }, PHONE);

  it("asks for the API key, keeps it over a reload, and leaves it out of the code", async (t) => {
    const key = "a-key-for-this-test";
    writeFileSync(join(OUTPUT, "key"), key);
    const guarded = await startServer("--api-key-file", join(OUTPUT, "key"));
    t.after(guarded.stop);
    await withPage(browser, {}, async (page) => {
      const playground = new Playground(page);
      await playground.visit(guarded.url);
      assert.match(await playground.outcome(), /Unauthorized/);
      await page.keyboard.type(`${key}\n`);
      const length = await playground.length();
      await playground.choose("Algorithm", "bfs");
      await playground.visit(guarded.url);
      assert.equal(await playground.length(), length);
      const snippet = (await playground.texts("#snippet"))[0];
      assert.ok(snippet.includes("Bearer $API_KEY") && !snippet.includes(key));
    });
  });
});
