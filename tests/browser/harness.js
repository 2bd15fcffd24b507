// Starts the real server and a browser, and fails a test whose page logs an error.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

import puppeteer from "puppeteer-core";

export const OUTPUT = process.env.OUTPUT;
mkdirSync(OUTPUT, { recursive: true });

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 320, height: 640, deviceScaleFactor: 2, hasTouch: true };
export const PHONE_SIDEWAYS = { ...PHONE, width: 740, height: 340 };

export const IS_FIREFOX = process.env.BROWSER_PATH?.includes("firefox");

/** A later flag wins, so `--port` can start a server where another one was. */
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
  const [freeze, thaw] = ["SIGSTOP", "SIGCONT"].map((signal) => () => child.kill(signal));
  const stop = async () => {
    thaw();
    child.kill("SIGTERM");
    assert.equal((await exited)[0], 0, stderr);
  };
  return { url, port: new URL(url).port, stop, freeze, thaw };
}

export function startBrowser() {
  return puppeteer.launch({
    browser: IS_FIREFOX ? "firefox" : "chrome",
    executablePath: process.env.BROWSER_PATH,
    args: IS_FIREFOX ? [] : ["--no-sandbox", "--disable-gpu", "--disable-quic", "--no-proxy-server"],
    networkEnabled: false,
    timeout: 120_000,
  });
}

/** A page with storage of its own. `errors` gathers its exceptions, console errors and CSP violations. */
export async function openPage(browser, viewport = {}) {
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: OUTPUT } });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  await page.setViewport({ ...DESKTOP, ...viewport });
  const errors = [];
  page.on("pageerror", (error) => {
    const handled = error.message.startsWith("Failed to read data from the ReadableStream"); // Firefox logs it anyway
    if (!handled) errors.push(error.stack);
  });
  page.on("console", (message) => {
    const refused = message.text().startsWith("Failed to load resource"); // which the page has to handle
    if (message.type() === "error" && !refused) errors.push(message.text());
  });
  await page.evaluateOnNewDocument(() => {
    addEventListener("securitypolicyviolation", (event) => console.error(`CSP forbids ${event.blockedURI}`));
  });
  return { page, errors, close: () => context.close() };
}

/** Runs `work` on a new page, and fails if that has errors. */
export async function withPage(browser, viewport, work) {
  const { page, errors, close } = await openPage(browser, viewport);
  try {
    await work(page);
    assert.deepEqual(errors, []);
  } finally {
    await close();
  }
}

export function screenshot(page, name) {
  return page.screenshot({ path: join(OUTPUT, `${name}-${IS_FIREFOX ? "firefox" : "chromium"}.png`) });
}

export function scrollsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}
