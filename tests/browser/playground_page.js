// The playground as a person uses it.

export class Playground {
  constructor(page) {
    this.page = page;
  }

  async visit(url) {
    await this.page.goto(url);
    await this.settle();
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
    return (await this.find("label", label)).evaluateHandle((found) => found.control);
  }

  async outcome() {
    await this.settle();
    return (await this.texts("#outcome"))[0];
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

  openRows(...rows) {
    return this.drop({ "maze.txt": rows.join("\n") });
  }

  /** A button, a link, a tool, a checkbox or a fold. */
  async press(name) {
    await (await this.find("button, a, summary, label:has([type=radio], [type=checkbox])", name)).click();
  }

  async choose(label, option) {
    const select = await this.field(label);
    await select.select(await select.evaluate(({ options }, text) => [...options].find((one) => one.text === text).value, option));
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
      const [[x, y], box] = [centreOf(at), canvas.getBoundingClientRect()];
      return [box.left + x, box.top + y];
    }, cell);
  }

  async cellSize() {
    return (await this.pointOf([0, 1]))[0] - (await this.pointOf([0, 0]))[0];
  }

  async click(cell) {
    await this.page.mouse.click(...(await this.pointOf(cell)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.pointOf(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pointOf(to)));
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
      return ["floor", "wall", "mud", "water", "route", "near", "midway", "far"].sort((a, b) => away(a) - away(b))[0];
    }, await this.pointOf(cell));
  }
}
