// Starts the real server and Chromium, and fails a test whose page logs an error.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

import { chromium } from "playwright-core";

export const OUTPUT = process.env.OUTPUT;
mkdirSync(OUTPUT, { recursive: true });

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export async function startServer(...flags) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("MAZED_")));
  const command = ["serve", "--port", "0", "--store", "memory", ...flags];
  const child = spawn(process.env.MAZED_BINARY, command, { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  let stderr = "";
  const url = await new Promise((listening, failed) => {
    child.stderr.on("data", (text) => {
      stderr += text;
      const address = /listening on (http:\/\/\S+:\d+)\D/.exec(stderr);
      if (address) listening(address[1]);
    });
    exited.then(() => failed(new Error(`the server did not start:\n${stderr}`)), failed);
  });
  const stop = async () => {
    child.kill("SIGTERM");
    assert.equal((await exited)[0], 0, stderr);
  };
  return { url, stop };
}

export function startBrowser() {
  const places = process.env.PATH.split(delimiter).map((folder) => resolve(folder, process.env.CHROMIUM));
  return chromium.launch({
    executablePath: places.find((place) => existsSync(place)) ?? process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"],
  });
}

/** Runs `work` on a new page. A console error or CSP violation fails it; `refusals` are statuses to expect. */
export async function withPage(browser, { refusals = [], ...device }, work) {
  const context = await browser.newContext({ ...DESKTOP, ...device });
  try {
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => {
      const expected = refusals.some((status) => message.text().includes(`responded with a status of ${status}`));
      if (message.type() === "error" && !expected) errors.push(message.text());
    });
    await work(page);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

export function screenshot(page, name) {
  return page.screenshot({ path: join(OUTPUT, `${name}.png`), caret: "initial" });
}

export function scrollsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}
