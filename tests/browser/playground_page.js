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
    await this.page.locator('#status[aria-busy="false"]').waitFor();
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async outcome() {
    await this.settle();
    return this.page.locator("#outcome").textContent();
  }

  async figures() {
    const outcome = await this.outcome();
    const [length, cost, algorithm] = await this.page.locator("#outcome dd").allTextContents();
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
    return JSON.parse(/^\{.*^\}/ms.exec(await this.page.locator("#snippet").textContent())[0]);
  }

  async openFile(content) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("Open a file…");
    await (await chooser).setFiles({ name: "maze", mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    await this.settle();
  }

  openRows(...rows) {
    return this.openFile(rows.join("\n"));
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  pickTool(name) {
    return this.page.getByRole("radio", { name }).check();
  }

  choose(label, option) {
    return this.page.getByRole("combobox", { name: label }).selectOption({ label: option });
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
