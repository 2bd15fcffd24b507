// The playground as a person uses it.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";

import { OUTPUT } from "../harness.js";

export const YARD = ["S...E", ".....", "....."];

export class Playground {
  constructor(page) {
    this.page = page;
  }

  async visit(url) {
    await this.page.goto(url);
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** Does something that changes the maze, and waits until the address has it. */
  async keeping(change) {
    await this.page.evaluate(async () => {
      for (let seen; seen !== location.href; await new Promise((wake) => setTimeout(wake, 300))) seen = location.href;
    });
    const before = await this.address();
    await change();
    await this.page.waitForFunction((old) => location.href !== old, {}, before);
    return this.address();
  }

  address() {
    return this.page.evaluate(() => location.href);
  }

  /** Waits until the answer has come and has been drawn. */
  async settle() {
    await this.page.evaluate(async () => {
      const idle = () => document.getElementById("status").getAttribute("aria-busy") === "false";
      const giveUp = performance.now() + 60_000;
      for (let idleFrames = 0; idleFrames < 2; idleFrames = idle() ? idleFrames + 1 : 0) {
        if (performance.now() > giveUp) throw new Error("the page stays busy");
        await new Promise(requestAnimationFrame);
      }
    });
  }

  /** The texts of the visible elements that match. */
  texts(selector) {
    return this.page.evaluate(
      (wanted) => [...document.querySelectorAll(wanted)].filter((found) => found.checkVisibility()).map((found) => found.textContent),
      selector,
    );
  }

  /** Waits for a visible element whose label or text starts with `name`. */
  find(selector, name) {
    const search = (wanted, start) =>
      [...document.querySelectorAll(wanted)].find(
        (found) => found.checkVisibility() && (found.getAttribute("aria-label") ?? found.textContent).trim().startsWith(start),
      );
    return this.page.waitForFunction(search, {}, selector, name).catch((cause) => {
      throw new Error(`no ${selector} says "${name}"`, { cause });
    });
  }

  async field(label) {
    return (await this.find("label:not(:has([type=radio]))", label)).evaluateHandle((found) => found.control);
  }

  async outcome() {
    await this.settle();
    return (await this.texts("#outcome"))[0];
  }

  /** Waits until the outcome matches. */
  async says(pattern) {
    const matches = (source) => new RegExp(source).test(document.getElementById("outcome").textContent);
    await this.page.waitForFunction(matches, {}, pattern.source).catch(async (cause) => {
      throw new Error(`"${await this.texts("#outcome")}" does not match ${pattern}`, { cause });
    });
  }

  async figures() {
    const outcome = await this.outcome();
    const [length, cost, algorithm] = await this.texts("#outcome dd");
    if (!length) throw new Error(`no route: ${outcome}`);
    const number = (text) => Number(text.replaceAll(",", ""));
    return { length: number(length), cost: number(cost), algorithm };
  }

  async length() {
    return (await this.figures()).length;
  }

  /** The request as "Request" shows it. */
  async request() {
    await this.settle();
    return JSON.parse(/^\{.*^\}/ms.exec((await this.texts("#snippet"))[0])[0]);
  }

  /** Drops files, given as { name: content }, on the page. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    await this.page.evaluate((sent) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of sent) {
        const text = atob(base64);
        dataTransfer.items.add(new File([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))], name));
      }
      document.getElementById("board").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, encoded);
    await this.settle();
  }

  /** The same, through the file chooser. */
  async pick(files) {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(OUTPUT, name), content);
    await (await this.page.$("#file")).uploadFile(...Object.keys(files).map((name) => join(OUTPUT, name)));
    await this.find("#file-name", Object.keys(files)[0]);
    await this.settle();
  }

  openRows(...rows) {
    return this.drop({ "maze.txt": rows.join("\n") });
  }

  /** Goes to a link to this scene, which unlike a file need not be a request that the API takes. */
  async follow(scene) {
    await this.page.evaluate(async (hash) => {
      const { on } = await import("/assets/state.js");
      location.hash = hash;
      await new Promise((shown) => on("history", shown, { once: true }));
    }, `#maze=${deflateSync(JSON.stringify(scene)).toString("base64url")}`);
  }

  openRequest(request) {
    return this.drop({ "request.json": JSON.stringify(request) });
  }

  /** Presses Save, and returns the file. */
  async saved() {
    const path = join(OUTPUT, "maze.json");
    rmSync(path, { force: true });
    await this.press("Save");
    for (let tries = 0; tries < 600 && !(existsSync(path) && readFileSync(path, "utf8").endsWith("}\n")); tries++) await sleep(100);
    return readFileSync(path, "utf8");
  }

  /** A button, a link, a tool, a checkbox or a fold. */
  async press(name) {
    await (await this.find("button, a, summary, label:has([type=radio], [type=checkbox])", name)).click();
  }

  async choose(label, option) {
    const select = await this.field(label);
    await select.select(await select.evaluate(({ options }, text) => [...options].find((one) => one.text === text).value, option));
    await this.settle();
  }

  async valueOf(label) {
    return (await this.field(label)).evaluate((found) => (found.type === "checkbox" ? found.checked : found.value));
  }

  isEnabled(selector) {
    return this.page.$eval(selector, (found) => !found.disabled);
  }

  async fill(label, text) {
    const input = await this.field(label);
    await input.evaluate((found) => (found.focus(), found.select()));
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type(`${text}\n`);
  }

  /** Such as "ArrowUp" or "Control+z". */
  async type(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
  }

  /** Presses a button that copies, and pastes the result. */
  async copied(button) {
    await this.press(button);
    await this.find("button", "Copied");
    const box = await this.page.evaluateHandle(() => document.body.appendChild(document.createElement("textarea")));
    await box.focus();
    await this.type("Control+v");
    await this.page.waitForFunction((found) => found.value, {}, box);
    return box.evaluate((found) => (found.remove(), scrollTo(0, 0), found.value));
  }

  /** Where a cell's centre is on the page. Fractions of a cell are allowed. */
  pointOf(cell) {
    return this.page.evaluate(async (at) => {
      const { canvas, centreOf } = await import("/assets/viewport.js");
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))); // for any resize
      const [[x, y], box] = [centreOf(at), canvas.getBoundingClientRect()];
      return [box.left + x, box.top + y];
    }, cell);
  }

  async cellSize() {
    return (await this.pointOf([0, 1]))[0] - (await this.pointOf([0, 0]))[0];
  }

  /** `aside` is in pixels, to the right. */
  async click(cell, aside = 0) {
    const [x, y] = await this.pointOf(cell);
    await this.page.mouse.click(x + aside, y);
  }

  async tap(cell) {
    await this.page.touchscreen.tap(...(await this.pointOf(cell)));
  }

  /** Drags, and keeps the button down. */
  async hold(from, ...onward) {
    await this.page.mouse.move(...(await this.pointOf(from)));
    await this.page.mouse.down();
    for (const cell of onward) await this.page.mouse.move(...(await this.pointOf(cell)));
  }

  async drag(...cells) {
    await this.hold(...cells);
    await this.page.mouse.up();
  }

  /** The name of the theme's colour that is nearest to what is drawn at a cell. */
  async colourAt(cell) {
    await this.settle();
    return this.page.evaluate(([x, y]) => {
      const canvas = document.getElementById("board");
      const box = canvas.getBoundingClientRect();
      const at = [x - box.left, y - box.top].map((offset) => offset * devicePixelRatio);
      const pixel = canvas.getContext("2d").getImageData(...at, 1, 1).data;
      const away = (name) => {
        const channels = getComputedStyle(canvas).getPropertyValue(`--${name}`).match(/\w\w/g);
        return Math.hypot(...channels.map((hex, i) => parseInt(hex, 16) - pixel[i]));
      };
      return ["floor", "wall", "mud", "water", "route", "near", "midway", "far", "destination", "stop", "link"].sort((a, b) => away(a) - away(b))[0];
    }, await this.pointOf(cell));
  }

  /** The cells, of those given, on which an agent is drawn. */
  async agentsOn(cells) {
    const found = [];
    for (const cell of cells) {
      const opaqueAndDark = ([x, y]) => {
        const canvas = document.getElementById("agents");
        const box = canvas.getBoundingClientRect();
        const [red, green, blue, alpha] = canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data;
        return alpha === 255 && red + green + blue < 600;
      };
      if (await this.page.evaluate(opaqueAndDark, await this.pointOf([cell[0], cell[1] + 0.29]))) found.push(cell);
    }
    return found;
  }
}
