// Drives the client in a real browser: $CHROMIUM, or `chromium` on the PATH.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { getSourcePath } from "./sandbox.js";

// The dependencies are installed in bookctl/web/, which is not an ancestor of this directory.
const { chromium } = createRequire(getSourcePath("bookctl/web/package.json"))("playwright-core");

const kTimeoutMs = 15_000;
export let browser;

/** Runs one browser for the tests of the calling file or suite. */
export function useBrowser() {
  before(async () => {
    const executablePath =
      process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  after(() => browser.close());
}

/** Opens the web UI. Fails the test on an uncaught exception, a CSP violation or a request to another host. */
export async function openPage(t, server, query = "", options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const errors = [];
  page.setDefaultTimeout(kTimeoutMs);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on(
    "console",
    (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()),
  );
  page.on(
    "request",
    (request) => request.url().includes(`${new URL(server.url).origin}/`) || errors.push(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(server.url + query);
  await page.locator(".piece").first().waitFor();
  return page;
}

/** Polls `read` until its result equals or matches `expected`. */
export async function waitForValue(read, expected) {
  for (const deadline = Date.now() + kTimeoutMs; ; await sleep(20)) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const waitForText = (page, selector, text) =>
  waitForValue(async () => (await page.locator(selector).allTextContents()).join(" "), text);
export const waitForLine = (page, moves) =>
  waitForValue(() => new URL(page.url()).searchParams.get("at") ?? "", moves);
export const getSquare = (page, name) => page.locator(`[data-square=${name}]`);
export const getButton = (page, name) => page.getByRole("button", { name, exact: true });
export const getCommentField = (page) => page.getByRole("textbox", { name: "Comment" });
export const focusWindow = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));
export const waitForTooltip = (page, name, text) =>
  waitForValue(() => getButton(page, name).getAttribute("title"), text);

/** Returns an array that collects the endpoint of each edit that `page` sends. */
export function recordEdits(page) {
  const endpoints = [];
  page.on("request", (request) => {
    const endpoint = new URL(request.url()).pathname.split("/").at(-1);
    if (request.method() === "POST" && !["read", "drill-answer"].includes(endpoint)) endpoints.push(endpoint);
  });
  return endpoints;
}

export async function clickSquares(page, ...squares) {
  for (const name of squares) await getSquare(page, name).click();
}

/** `content` is a string or a Buffer. */
export async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(
        new File([Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0))], file.name),
      );
      return transfer;
    },
    { name, base64: Buffer.from(content).toString("base64") },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

export function pasteText(page, text) {
  return page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}
