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
      const logged = page.waitForEvent("console");
      await page.evaluate(() => document.body.append(Object.assign(document.createElement("script"), { text: "0" })));
      await logged;
    };
    return assert.rejects(withPage(browser, {}, inject), /Content Security Policy/);
  });

  check("draws walls and terrain, erases and undoes", async (playground) => {
    await playground.openRows(...YARD);
    await playground.drag([0, 2], [1, 2]);
    assert.equal(await playground.length(), 8);
    await playground.click([2, 2]);
    assert.match(await playground.outcome(), /No path.*cut off/);

    await playground.pickTool("Mud");
    await playground.click([2, 2]);
    assert.equal((await playground.figures()).cost, 10);
    await playground.pickTool("Water");
    await playground.click([0, 2]);
    assert.equal((await playground.figures()).cost, 10);
    assert.equal(await playground.colourAt([0.3, 2]), "water");
    await playground.pickTool("Erase");
    await playground.click([1, 2]);
    assert.equal(await playground.length(), 6);
    await playground.press("Undo");
    assert.deepEqual((await playground.request()).maze, ["..9..", "..#..", "..3.."]);
  });

  check("drags the ends, and adds, orders and removes stops", async (playground, page) => {
    await playground.openRows(...YARD);
    await playground.drag([0, 0], [2, 0]);
    await playground.drag([0, 4], [2, 4]);
    const { source, destination, maze } = await playground.request();
    assert.deepEqual([source, destination, maze.join("").includes("#")], [[2, 0], [2, 4], false]);

    await playground.pickTool("Stop");
    await playground.click([2, 3]);
    await playground.click([2, 1]);
    assert.equal(await playground.length(), 8);
    await page.getByLabel("Best stop order").check();
    assert.equal(await playground.length(), 4);
    await playground.click([2, 3]);
    await playground.drag([2, 1], [0, 1]);
    assert.deepEqual((await playground.request()).via, [[0, 1]]);
  });

  check("follows the rules", async (playground, page) => {
    await playground.openRows("S...", "....", "..E.", "....");
    await playground.choose("Diagonals", "No corner cutting");
    await page.getByLabel("Diagonal cost").fill("1.5");
    await playground.choose("Algorithm", "dijkstra");
    assert.deepEqual(await playground.figures(), { length: 2, cost: 3, algorithm: "dijkstra" });
    await page.getByLabel("Agent size").fill("3");
    assert.match(await playground.outcome(), /The end is blocked/);
    await playground.choose("Algorithm", "auto");
    await page.getByLabel("Closest if cut off").check();
    assert.match(await playground.outcome(), /closest cell is 1 move away/);

    await page.reload();
    await playground.openRows("S.#..", ".....", "....E");
    await page.getByLabel("Fewest turns").check();
    assert.equal(await playground.colourAt([2, 1]), "route");
    await playground.openRows("S....", ".....", "....E");
    await page.getByLabel("Any angle").check();
    assert.equal(await playground.colourAt([0.75, 1.5]), "route");
  });

  check("generates solvable mazes of every kind", async (playground, page) => {
    for (const size of ["Small", "Large"]) {
      await playground.choose("Size", size);
      for (const kind of await page.locator("#generator option").allTextContents()) {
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
    await page.getByLabel("Distance field").check();
    await page.locator("#field-scale").waitFor();
    assert.equal(await page.locator("#field-most").textContent(), "7");
    assert.deepEqual([await playground.colourAt([0, 4]), await playground.colourAt([0, 7])], ["midway", "far"]);
    await page.mouse.move(...(await playground.pointOf([0, 5])));
    await page.getByText("5 from the start").waitFor();
    await page.getByLabel("Distance field").uncheck();
    assert.equal(await playground.colourAt([0, 7]), "floor");
  });

  check("compares the algorithms", async (playground, page) => {
    await playground.openRows(...YARD);
    await playground.press("Compare");
    await page.getByText("Times are the server's").waitFor();
    const cells = (name) => page.getByRole("row", { name }).getByRole("cell").allTextContents();
    for (const name of ["auto", "backtracking", "bfs", "bitboard", "dijkstra", "astar"]) {
      assert.match((await cells(name)).join("|"), /^4\|4\|.* [µm]s$/, name);
    }
    assert.match((await cells("jps"))[0], /Unsupported combination/);
    const [ratLength] = await cells(/^rat/);
    assert.ok(Number(ratLength) > 4);
    await playground.press("rat");
    assert.equal(await playground.length(), Number(ratLength));
    await playground.click([1, 1]);
    await page.getByText("The question has changed").waitFor();
  }, { refusals: [422] });

  check("copies a curl command and a fetch call that work", async (playground, page) => {
    const copied = async (button) => {
      await page.evaluate(() => navigator.clipboard.writeText("nothing yet"));
      await playground.press(button);
      for (let tries = 0; tries < 300; tries++) {
        const text = await page.evaluate(() => navigator.clipboard.readText());
        if (text !== "nothing yet") return text;
        await page.waitForTimeout(100);
      }
      assert.fail(`${button} copied nothing`);
    };
    const run = (program, args) => execFileSync(program, args, { env: { PATH: process.env.PATH }, stdio: "pipe" });
    const length = await playground.length();
    assert.equal(JSON.parse(run("sh", ["-c", await copied("Copy curl")])).length, length);
    const script = `${await copied("Copy fetch")}console.log(answer.length)`;
    assert.equal(Number(run(process.execPath, ["--input-type=module", "-e", script])), length);
  }, { permissions: ["clipboard-read", "clipboard-write"] });

  check("takes a dropped file, reads it as told, and stores nothing", async (playground, page) => {
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["\ufeff0;2\r\n1;0\r\n"], "maze.csv"));
      return transfer;
    });
    await page.dispatchEvent("#board", "drop", { dataTransfer });
    assert.match(await playground.outcome(), /Bad cell/);
    await page.getByLabel("Open values").fill("0");
    await page.getByLabel("Costs").fill("2:2.5");
    await page.getByLabel("Costs").blur();
    assert.equal((await playground.figures()).cost, 3.5);
    assert.deepEqual((await (await fetch(`${server.url}/v1/maps`)).json()).maps, []);
  }, { refusals: [422] });

  check("opens the request that it shows", async (playground) => {
    const [request, length] = [await playground.request(), await playground.length()];
    await playground.openRows(...YARD);
    await playground.openFile(JSON.stringify(request));
    assert.equal(await playground.length(), length);
  });

  check("passes on the hint about a file that looks inverted", async (playground, page) => {
    await playground.openRows("0,0,0", "1,1,0", "0,0,0");
    assert.match(await playground.outcome(), /The start is blocked.*open/);
    await page.getByLabel("Open values").fill("0");
    await page.keyboard.press("Enter");
    assert.equal(await playground.length(), 4);
  });

  check("shows an error's detail as text", async (playground, page) => {
    const body = '{"maze": [[1]], "<b>bold</b>": 1}';
    const { detail } = await (await fetch(`${server.url}/v1/solve`, { method: "POST", body })).json();
    assert.match(detail, /<b>/);
    await playground.openFile(body);
    assert.ok((await playground.outcome()).endsWith(detail));
    assert.equal(await page.locator("#outcome b").count(), 0);
  }, { refusals: [422] });

  check("aborts a request that is out of date", async (playground, page) => {
    await playground.openRows(...YARD);
    let hold;
    const held = new Promise((resolve) => (hold = resolve));
    await page.route("**/v1/solve", hold, { times: 1 });
    await playground.click([0, 2]);
    const stale = (await held).request();
    const aborted = page.waitForEvent("requestfailed", (request) => request === stale);
    await playground.click([1, 2]);
    await aborted;
    assert.equal(await playground.length(), 8);
  });

  check("copes with a picture of 2001 × 2001", async (playground, page) => {
    const side = 2001;
    const pixels = Buffer.alloc(side * side, 255);
    for (let row = 1; row < side; row += 2) {
      pixels.fill(0, row * side, (row + 1) * side);
      pixels[row * side + (row % 4 === 1 ? side - 1 : 0)] = 255;
    }
    await playground.openFile(Buffer.concat([Buffer.from(`P5 ${side} ${side} 255\n`), pixels]));
    assert.equal(await playground.length(), 1001 * 2000 + 2000);

    const fitted = await playground.cellSize();
    await page.mouse.move(...(await playground.pointOf([1000, 1000])));
    await page.mouse.wheel(0, -2000);
    await playground.settle();
    assert.ok((await playground.cellSize()) > 20);
    await playground.click([1001, 1000]);
    assert.equal(await playground.length(), 1001 * 2000 + 2000 - 2000);
    await playground.press("Fit");
    assert.ok(Math.abs((await playground.cellSize()) - fitted) < 1e-6);
  });

  check("works by keyboard", async (playground, page) => {
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await playground.openRows(...YARD);
    await page.getByRole("button", { name: "Fit" }).focus();
    await type("Tab", "ArrowRight", "Space");
    assert.equal(await playground.length(), 6);
    assert.equal(await page.locator("#position").textContent(), "row 0, col 1 · wall");
    await type("6", "Shift+ArrowDown", "Enter", "7", "ArrowRight", "Space");
    const { destination, via } = await playground.request();
    assert.deepEqual([destination, via], [[2, 1], [[2, 2]]]);
    await type("Control+z");
    assert.equal(await playground.length(), 3);
  });

  check("works by touch on a phone", async (playground, page) => {
    await screenshot(page, "phone");
    assert.equal(await scrollsSideways(page), false);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...points) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });

    const { maze } = await playground.request();
    const fitted = await playground.cellSize();
    const [x, y] = await playground.pointOf([10, 10]);
    await touch("touchStart", [x - 30, y], [x + 30, y]);
    await touch("touchMove", [x - 60, y], [x + 60, y]);
    await touch("touchEnd");
    assert.deepEqual((await playground.request()).maze, maze, "a pinch draws nothing");
    assert.ok((await playground.cellSize()) > 1.8 * fitted);

    await playground.openRows(...YARD);
    await page.evaluate(() => scrollTo(0, 0));
    await page.touchscreen.tap(...(await playground.pointOf([0, 2])));
    assert.equal(await playground.length(), 6);
    await touch("touchStart", await playground.pointOf([0, 4]));
    await touch("touchMove", await playground.pointOf([2, 1]));
    await touch("touchEnd");
    assert.equal(await playground.length(), 3);
  }, PHONE);

  it("asks for the API key, keeps it over a reload, and leaves it out of the code", async (t) => {
    const key = "a-key-for-this-test";
    writeFileSync(join(OUTPUT, "key"), key);
    const guarded = await startServer("--api-key-file", join(OUTPUT, "key"));
    t.after(guarded.stop);
    await withPage(browser, { refusals: [401] }, async (page) => {
      const playground = new Playground(page);
      await playground.visit(guarded.url);
      assert.match(await playground.outcome(), /Unauthorized/);
      await page.keyboard.type(`${key}\n`);
      const length = await playground.length();
      await playground.choose("Algorithm", "bfs");
      await playground.visit(guarded.url);
      assert.equal(await playground.length(), length);
      const snippet = await page.locator("#snippet").textContent();
      assert.ok(snippet.includes("Bearer $API_KEY") && !snippet.includes(key));
    });
  });

  check("links a reference with every operation and example", async (_, page) => {
    await page.getByRole("link", { name: "API reference" }).click();
    await page.locator("#types").waitFor();
    const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
    const operations = Object.values(paths).flatMap(Object.values).filter((item) => item.operationId);
    for (const { operationId, summary, requestBody } of operations) {
      const examples = Object.keys(requestBody?.content["application/json"].examples ?? {});
      assert.equal(await page.locator(`#${operationId} h3`).textContent(), summary);
      assert.equal(await page.locator(`#${operationId} figure`).count(), 2 * examples.length);
    }
    assert.match(await page.locator("#solve").textContent(), /agent_size.*mover fills/s);
    const dead = await page.evaluate(() =>
      [...document.links].filter(({ hash }) => hash && !document.querySelector(hash)).map(({ hash }) => hash),
    );
    assert.deepEqual(dead, []);
    await screenshot(page, "reference");
    await page.setViewportSize(PHONE.viewport);
    assert.equal(await scrollsSideways(page), false);
  });
});
