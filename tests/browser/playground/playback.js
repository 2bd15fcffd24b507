// What plays: a fleet's plans, a shift, and a search.

import assert from "node:assert/strict";

import { screenshot } from "../harness.js";

export default function define(check) {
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

  check("names every agent at fault, and removes them", async (playground) => {
    const ends = [[0, 1], [2, 6], [3, 4], [1, 5], [5, 0]];
    await playground.openRequest({ maze: ["...#..."], agents: ends.map(([from, to]) => ({ source: [0, from], destination: [0, to] })) });
    assert.match(await playground.outcome(), /Agent 3 starts on a wall. Agents 2, 4 and 5 are cut off from their goals./);
    await playground.press("Remove them");
    assert.match(await playground.outcome(), /^Agents1/);
  });

  check("runs a shift, which goes on from where the agents are", async (playground, { page, solve }) => {
    const agents = [{ source: [0, 0], destination: [2, 3] }, { source: [2, 0], destination: [0, 3] }];
    await playground.openRequest({ maze: ["....", ".#..", "...."], agents });
    await page.evaluate(() => {
      const send = fetch;
      window.calls = [];
      window.fetch = async (url, init) => {
        const response = await send(url, init);
        if (url.endsWith("/next")) window.calls.push({ request: JSON.parse(init.body), answer: await response.clone().json() });
        return response;
      };
    });
    await playground.press("Run a shift");
    await page.waitForFunction(() => window.calls.length >= 2);
    const [first, second] = await page.evaluate(() => window.calls);
    const { plans } = await solve({ ...first.request, output: "path" }, "v1/fleet/next");
    assert.deepEqual(second.request.agents.map(({ source }) => source), plans.map(({ path }) => path.at(-1)));
    assert.equal(second.request.state, first.answer.state);

    await playground.press("Pause");
    const counts = async () => (await playground.settle(), await playground.texts("#step-text"))[0].match(/\d+/g).map(Number);
    const [goals, steps] = await counts();
    assert.ok(goals >= plans.flatMap(({ reached }) => reached).length && goals > 2 && steps >= 20);
    await playground.press("Mud");
    await playground.click([1, 2]);
    assert.deepEqual((await playground.request()).costs, { 3: 3 });
    assert.deepEqual(await counts(), [goals, steps], "an edit does not start it again");

    const request = await playground.request();
    await playground.openRows("S.E");
    await playground.openRequest(request);
    assert.match(await playground.outcome(), /^Agents2Goals a step/);
  });

  check("replays the cells that each search visits, and then its route", async (playground, { page, solve }) => {
    const maze = [".....", ".S.#E", "....."];
    const floor = maze.flatMap((line, row) => [...line].flatMap((symbol, col) => (symbol === "." ? [[row, col]] : [])));
    await playground.openRows(...maze);
    await playground.press("Watch");
    for (const [name, algorithm] of Object.entries({ Rat: "rat", Backtracking: "backtracking", BFS: "bfs", "A*": "astar" })) {
      await page.select("#search", algorithm);
      const { visited, path } = await solve({ maze, algorithm, output: ["visited", "path"] });
      assert.equal((await playground.figures()).algorithm, algorithm);
      await page.focus("#step");
      await playground.type("End", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
      await playground.find("#step-text", `4 / ${visited.length}`);
      const shaded = [];
      for (const [row, col] of floor) if ((await playground.colourAt([row + 0.4, col + 0.4])) !== "floor") shaded.push([row, col]);
      assert.deepEqual(shaded, visited.slice(1, 4).sort(), name);
      await playground.type("End");
      assert.equal(await playground.colourAt(path.at(-2)), "route", name);
    }
    await playground.press("Again");
    await playground.find("button", "Again");

    await playground.press("Water");
    await playground.click([0, 0]);
    await page.select("#search", "bfs");
    assert.match(await playground.outcome(), /Nothing to watch.*"bfs" cannot/);
    await playground.press("Stop watching");
    assert.equal(await playground.length(), 5);
  });
}
