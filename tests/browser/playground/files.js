// Files that are dropped or picked, their options and their hints.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { IS_FIREFOX, OUTPUT } from "../harness.js";
import { YARD } from "./page.js";

const LEVEL = `<map orientation="orthogonal" width="3" height="2">
 <tileset firstgid="1" source="tiles/yard.tsx"/>
 <layer name="ground"><data encoding="csv">1,1,1,1,3,1</data></layer>
 <layer name="rocks"><data encoding="csv">0,2,0,0,0,0</data></layer>
</map>`;
const TILESET = `<tileset name="yard">
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="cost" type="float" value="4"/></properties></tile>
</tileset>`;
const ROBOT_MAP = "image: room.pgm\nresolution: 0.5\norigin: [-1.0, 0.0, 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";

/** A picture of rows of text, `scale` pixels to a character, in which # is black. */
function picture(rows, scale = 1) {
  const lines = rows.flatMap((row) => Array(scale).fill([...row].flatMap((symbol) => Array(scale).fill(symbol === "#" ? 0 : 254))));
  return `P2 ${lines[0].length} ${lines.length} 255\n${lines.map((line) => line.join(" ")).join("\n")}\n`;
}

function framed(rows) {
  const blank = " ".repeat(rows[0].length + 4);
  return [blank, blank, ...rows.map((row) => `  ${row}  `), blank, blank];
}

export default function define(check) {
  check("names a file that it cannot read, reads it as told, and stores nothing", async (playground, { server }) => {
    await playground.drop({ "floor.csv": "\ufeff0;2\r\n1;0\r\n" });
    assert.match(await playground.outcome(), /^floor.csv was not opened[^`]*$/);
    await playground.fill("Open values", "0");
    await playground.settle();
    await playground.fill("Costs", "2:2.5");
    assert.equal((await playground.figures()).cost, 3.5);
    assert.deepEqual((await (await fetch(`${server.url}/v1/maps`)).json()).maps, []);
  });

  check("opens a file that is dragged in from the desktop", async (playground, { t, page }) => {
    if (IS_FIREFOX) return t.skip("only Chromium lets a test drag from outside the page");
    const path = join(OUTPUT, "dragged.txt");
    writeFileSync(path, "S..E\n");
    const [[x, y], session] = [await playground.pointOf([5, 5]), await page.createCDPSession()];
    const send = (type) => session.send("Input.dispatchDragEvent", { type, x, y, data: { items: [], files: [path], dragOperationsMask: 1 } });
    for (const type of ["dragEnter", "dragOver"]) await send(type);
    await page.waitForSelector("body.dropping");
    await send("drop");
    await playground.says(/^Length3C/);
    assert.equal(await page.$("body.dropping"), null);
    await session.detach();
  });

  check("keeps the work when an option changes, and drops the options with the file", async (playground) => {
    await playground.drop({ "first.csv": "1,1,1,1\n1,0,0,1\n1,1,1,1\n" });
    await playground.drag([0, 0], [2, 0]);
    await playground.click([0, 2]);
    await playground.press("Stop");
    await playground.click([0, 1]);
    await playground.press("Options for first.csv");
    await playground.fill("Costs", "0:3");
    const { source, via, maze } = await playground.request();
    assert.deepEqual({ source, via, maze }, { source: [2, 0], via: [[0, 1]], maze: ["..#.", ".33.", "...."] });

    await playground.drop({ "second.csv": "1,0\n1,1\n" });
    assert.deepEqual((await playground.request()).maze, [".#", ".."]);
    assert.deepEqual([await playground.texts("#file-name"), await playground.valueOf("Costs")], [["second.csv"], ""]);
    await playground.press("Undo");
    assert.deepEqual([await playground.texts("#file-name"), await playground.valueOf("Costs")], [["first.csv"], "0:3"]);
  });

  check("gives a JSON request the API's answer", async (playground, { solve }) => {
    const maze = ["......", "......", "..#...", "......"];
    const { id } = await solve({ maze, diagonal: "always", diagonal_cost: 1.25 }, "v1/maps");
    const requests = [
      { maze, blocked: [[0, 1], [1, 1]], via: [[0, 5], { x: 0, y: 3 }], diagonal: "no_corner_cutting", output: ["path"] },
      { maze, edits: [{ rect: [0, 3, 3, 3], cost: 2.5 }], occupied: [[0, 0], [1, 0]], destinations: [[3, 5], [3, 4]] },
      { maze, coordinates: "xy", source: [5, 0], via: [[0, 0], [4, 1]], optimize_order: true, destination: [0, 3], closest: null },
      { maze, turn_cost: 2, heading: "U", wrap: "vertical", fences: [{ cell: [0, 0], sides: "U", blocks: "out" }] },
      { maze, frame: { resolution: 0.5, origin: [-1, 2] }, coordinates: "world", source: [-0.9, 2.1], destination: [1.6, 2.6], radius: 0.5 },
      { maze, clearance: { distance: 2, cost: 3 }, source: [2, 2], snap: 1 },
      { maze, agent_size: 2 },
      { map: id, via: [[0, 5]] },
      { maze, source: [0, 0], via: [[3, 5], [0, 1], [1, 4]], optimize_order: true },
      { maze: ["S...E"], via: [[0, 4], [0, 1]], optimize_order: true },
      { maze, source: [0, 0], via: [{ cell: [3, 0], within: 1 }], destination: { rect: [0, 4, 1, 5] } },
      { maze, offset: [-2, 7], source: [-1, 7], via: [[1, 9]], links: [{ from: [-2, 7], to: [1, 12] }], destination: [0, 12] },
      { maze, agent_size: 2, source: [0, 0], destination: [0, 4], occupied: [[0, 1], [1, 1]] },
    ];
    for (const request of requests) {
      const { length, cost } = await solve(request);
      await playground.openRequest(request);
      const figures = await playground.figures();
      assert.deepEqual([figures.length, figures.cost], [length, Number(cost.toFixed(2))], JSON.stringify(request));
    }
    await playground.openRows("S.", ".E");
    assert.equal(await playground.length(), 2, "the request's rules go with it");
    await playground.openRows("S.#EE", "..###");
    assert.match(await playground.outcome(), /No path/);
  });

  check("shows which of 0 and 1 is the floor, and keeps its advice over an edit and a reload", async (playground) => {
    await playground.openRows("1,0,1,1,1", "1,0,0,0,1", "1,1,1,0,1", "1,0,0,0,1", "1,0,1,1,1");
    const advice = /0 may be the floor. 1 is read as the floor, and 0 as a wall/;
    assert.match(await playground.outcome(), advice);
    await playground.keeping(() => playground.drag([0, 0], [1, 0]));
    await playground.reload();
    assert.match(await playground.outcome(), advice);
    await playground.press("Swap floor and walls");
    assert.equal(await playground.length(), 8);
    assert.match(await playground.outcome(), /^(?!.*may be).*0 is read as the floor, and 1 as a wall/);

    await playground.drop({ "plain.json": "[[1, 1], [0, 1]]" });
    assert.match(await playground.outcome(), /^Length2.*s1 is read as the floor/);
    await playground.openRows("S.", "#E");
    assert.doesNotMatch(await playground.outcome(), /floor/);
  });

  check("words a hint with its own labels, and applies it", async (playground) => {
    await playground.openRequest({ maze: ["....", "...."], frame: { resolution: 2 }, source: [1, 1], destination: [7, 3] });
    assert.match(await playground.outcome(), /was not opened/);
    await playground.press("Dismiss");
    await playground.openRequest({ maze: Array(6).fill("......"), frame: { resolution: 2 }, source: [1, 1], destination: [5, 1] });
    assert.match(await playground.outcome(), /^Length4[^`]*“Units” to “The map's”[^`]*$/);
    await playground.press("Set “Units”");
    assert.deepEqual([await playground.length(), (await playground.request()).source], [2, [1, 1]]);
    await playground.press("Clear options");
    assert.equal(await playground.length(), 4);
  });

  check("lets one choose a profile, and keeps the edits", async (playground, { solve }) => {
    const profiles = { boat: { open: ["~"] }, walker: { open: ["."], costs: { "~": 5 }, diagonal: "always", diagonal_cost: 1.5 } };
    const map = { maze: ["S~~E", "....", "...."], profiles };
    for (const request of [map, { map: (await solve(map, "v1/maps")).id }]) {
      await playground.openRequest(request);
      for (const profile of ["walker", "boat"]) {
        await playground.choose("Profile", profile);
        assert.equal((await playground.figures()).cost, (await solve({ ...request, profile })).cost, profile);
      }
    }
    await playground.click([0, 1]);
    await playground.choose("Profile", "walker");
    assert.deepEqual((await playground.request()).maze, [".#5.", "....", "...."]);
    await playground.openRows(...YARD);
    assert.deepEqual(await playground.texts("#profiles"), []);
  });

  check("shows an error's detail as text", async (playground) => {
    await playground.drop({ "odd.json": '{"maze": [[1]], "<b>bold</b>": 1}' });
    assert.match(await playground.outcome(), /“<b>bold<\/b>” is not a field/);
    assert.deepEqual(await playground.texts("#outcome b"), []);
    await playground.drop({ "vast.pgm": "P5 60000 60000 255\n" });
    assert.match(await playground.outcome(), /^vast.pgm was not opened.*limit/);
    await playground.press("Dismiss");
    assert.ok((await playground.length()) > 0);
  });

  check("opens a line drawing as rooms and fences", async (playground) => {
    await playground.openRows("+--+--+--+", "|S       |", "+--+--+  +", "|E       |", "+--+--+--+");
    assert.equal(await playground.length(), 5);
    assert.deepEqual([await playground.colourAt([0.5, 1]), await playground.colourAt([0.5, 2])], ["wall", "route"]);

    await playground.press("Mud");
    await playground.click([0, 2]);
    const edited = await playground.request();
    await playground.press("Options for");
    await playground.fill("Start", "0,1");
    assert.deepEqual(await playground.request(), { ...edited, source: [0, 1] }, "a typed start moves only S");
    await playground.fill("Start", "7,7");
    await playground.says(/“Start” was not moved.*not a cell of the maze/);
  });

  check("opens a picture of a maze, and one that does not show its ends", async (playground, { server }) => {
    const inside = ["#   #   #", "### # # #", "#   # # #", "# ### # #", "#     # #"];
    const drawn = picture(framed(["# #######", ...inside, "####### #"]), 6);
    const { length } = await (await fetch(`${server.url}/v1/solve`, { method: "POST", body: drawn })).json();
    await playground.drop({ "drawn.pgm": drawn });
    assert.equal(await playground.length(), length);
    await playground.drop({ "closed.pgm": picture(framed(["#########", ...inside, "#########"]), 6) });
    assert.ok((await playground.length()) > 100);
    assert.match(await playground.outcome(), /sThe file does not mark its ends: drag S and E where you want them.$/);
  });

  check("opens a level with its tileset, together or one by one", async (playground) => {
    await playground.drop({ "yard.tsx": TILESET, "yard.tmx": LEVEL });
    assert.deepEqual((await playground.request()).maze, [".#.", ".4."]);
    await playground.openRows(...YARD);
    await playground.drop({ "yard.tmx": LEVEL });
    assert.match(await playground.outcome(), /^(?!.*(curl|`)).*yard.tsx/);
    await playground.press("Walls are “rocks”");
    assert.deepEqual((await playground.request()).maze, [".#.", "..."]);
    await playground.drop({ "yard.tsx": TILESET });
    assert.deepEqual((await playground.request()).maze, [".#.", ".4."]);
  });

  check("opens a robot's map with its image, in the map's units", async (playground) => {
    const image = picture(["#########", ...Array(5).fill("#       #"), "#########"]);
    await playground.drop({ "room.yaml": ROBOT_MAP });
    assert.match(await playground.outcome(), /It needs “room.pgm”. Drop that on the page too.Choose/);
    await playground.fill("End", "2.6, 0.6");
    await playground.settle();
    await playground.drop({ "room.pgm": image });
    assert.deepEqual([await playground.length(), (await playground.figures()).cost], [10, 5]);
    assert.deepEqual((await playground.request()).source, [-0.25, 2.75]);
    await playground.fill("Robot radius", "0.5");
    assert.match(await playground.outcome(), /The start is blocked/);
    await playground.press("Snap to where it fits");
    assert.equal((await playground.figures()).cost, 3);

    await playground.openRows(...YARD);
    await playground.pick({ "room.yaml": ROBOT_MAP, "room.pgm": image });
    assert.equal((await playground.figures()).cost, 5);
    await playground.fill("Start", "0.2, 1.2");
    await playground.fill("End", "2 1");
    const { source, destination } = await playground.request();
    assert.deepEqual([source, destination], [[0.25, 1.25], [2.25, 1.25]]);
  });

  check("offers a picture of another name as a robot's image", async (playground) => {
    const [map, image] = [{ "room.yaml": ROBOT_MAP }, { "scan (1).pgm": picture(["#####", "#   #", "#####"]) }];
    for (const drops of [[map, image], [{ ...image, ...map }], [image, map]]) {
      await playground.openRows(...YARD);
      for (const files of drops) await playground.drop(files);
      await playground.press("Use scan (1).pgm as room.pgm");
      assert.equal((await playground.figures()).cost, 1);
    }
  });
}
