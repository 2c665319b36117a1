// Tests the drill in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickSquares,
  focusWindow,
  getButton,
  getSquare,
  openPage,
  pasteText,
  useBrowser,
  waitForLine,
  waitForText,
  waitForValue,
} from "./browser.js";
import { Sandbox } from "./sandbox.js";

useBrowser();

function createRepertoire(t, side, line) {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--side", side, "--line", line);
  return sandbox;
}

const waitForStatus = (page, text) => waitForText(page, "#drill-status", text);
const waitForCounts = (page, text) => waitForText(page, "#drill-progress .counts", `${text} `);

async function startDrill(t, server, query = "", options = {}) {
  const page = await openPage(t, server, query, options);
  await getButton(page, "Drill").click();
  await waitForStatus(page, "Your move");
  return page;
}

/** Types `san`, and waits for the question after `nextLine`. */
async function answer(page, san, nextLine) {
  await page.keyboard.type(`${san}\n`);
  await waitForLine(page, nextLine);
  await waitForStatus(page, "Your move");
}

test("accepts only the repertoire's moves, and lists a mistake as a weak line after a restart", async (t) => {
  const sandbox = createRepertoire(t, "white", "1.e4 {<b>Best</b> by test.} c5 2.c3");
  const server = await sandbox.startServer();
  const page = await startDrill(t, server);
  await waitForCounts(page, "0 due 0 scheduled 2 new");
  assert.deepEqual(
    [await page.locator(".moves").isVisible(), await page.locator(".arrows g").count()],
    [false, 0],
  );
  await clickSquares(page, "d2", "d4");
  await waitForStatus(page, "d4 is not in the book. Try again.");
  await clickSquares(page, "e2", "e4");
  await waitForLine(page, "e4 c5");
  await waitForStatus(page, "Your move");
  await waitForText(page, "#drill-comment", "<b>Best</b> by test.");
  await clickSquares(page, "c2", "c3");
  await waitForStatus(page, "End of the line");
  await waitForText(page, "#drill-feedback", "✓ 2.c3 · due again in 5 days");
  await waitForText(page, "#drill-score", "1 of 2 correct on the first try · 1 line finished");

  await server.stop();
  const nextPage = await startDrill(t, await sandbox.startServer());
  await waitForText(
    nextPage,
    "#drill-progress li",
    /^Starting position1 of 1 wrong · due (now|in 1 minute)$/,
  );
  await getButton(nextPage, "Show the move").click();
  await waitForStatus(nextPage, "The book plays e4");
  assert.equal(await nextPage.locator(".arrows g").count(), 1);
  await nextPage.locator("#drill-progress li button").click();
  await waitForStatus(nextPage, "Your move");
  await waitForText(nextPage, "#drill-progress li", /2 of 2 wrong/);
  assert.equal(await nextPage.locator(".arrows g").count(), 0);
});

test("typed lines and navigation neither bypass a question nor count one twice, and Back leaves", async (t) => {
  const page = await openPage(t, await createRepertoire(t, "white", "1.e4 c5 2.c3 d5 3.exd5").startServer());
  await page.keyboard.type("e4\n");
  await waitForLine(page, "e4");
  await getButton(page, "Drill").click();
  await waitForLine(page, "e4 c5");
  await waitForStatus(page, "Your move");
  await page.keyboard.type("c3 d5 exd5\n");
  await waitForText(page, "#toast", "Play one move at a time, or stop the drill.");
  await page.keyboard.press("Escape");
  await pasteText(page, "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1");
  await answer(page, "c3", "e4 c5 c3 d5");

  for (const line of ["e4 c5 c3", "e4 c5"]) {
    await getButton(page, "Back").click();
    await waitForLine(page, line);
  }
  await clickSquares(page, "c2", "c3");
  await waitForStatus(page, "The drill is at another position");
  await getButton(page, "Resume").click();
  await waitForStatus(page, "Your move");
  await clickSquares(page, "e4", "d5");
  await waitForStatus(page, "End of the line");
  for (const [name, line] of [
    ["Back", "e4 c5 c3 d5"],
    ["Forward", "e4 c5 c3 d5 exd5"],
  ]) {
    await getButton(page, name).click();
    await waitForLine(page, line);
  }
  await focusWindow(page);
  await waitForText(page, "#drill-score", "2 of 2 correct on the first try · 1 line finished");

  await page.goBack();
  await waitForLine(page, "e4");
  await page.locator(".moves .play").waitFor();
  await page.goBack();
  await waitForLine(page, "");
});

test("a failed request can be repeated at each stage, and the answer counts once", async (t) => {
  const page = await openPage(t, await createRepertoire(t, "white", "1.e4 c5 2.c3").startServer());
  // The server receives each request, and only its response is lost.
  const dropResponse = (pattern) =>
    page.route(pattern, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const retry = async () => {
    await waitForStatus(page, /not responding/);
    await getButton(page, "Retry").click();
  };
  await dropResponse(/drill-start/);
  await getButton(page, "Drill").click();
  await retry();
  await waitForStatus(page, "Your move");
  await dropResponse(/drill-answer/);
  await clickSquares(page, "d2", "d4");
  await retry();
  await waitForStatus(page, "d4 is not in the book. Try again.");
  await dropResponse(/drill-step/);
  await dropResponse(/position\?at=e4\+c5/);
  await clickSquares(page, "e2", "e4");
  await retry();
  await getButton(page, "Resume").click();
  await waitForLine(page, "e4 c5");
  await waitForStatus(page, "Your move");
  await waitForText(page, "#drill-progress li", /1 of 1 wrong/);
});

test("a Black repertoire starts as Black, with the feedback visible on a phone", async (t) => {
  const server = await createRepertoire(t, "black", "1.e4! c6 2.d4 d5").startServer("my.book", "--read-only");
  const page = await startDrill(t, server, "", { viewport: { width: 320, height: 568 }, hasTouch: true });
  await waitForLine(page, "e4");
  assert.ok(await page.getByLabel("Black", { exact: true }).isChecked());
  assert.ok((await getSquare(page, "a1").boundingBox()).y < (await getSquare(page, "a8").boundingBox()).y);
  for (const name of ["e7", "e5"]) await getSquare(page, name).tap();
  await waitForStatus(page, "e5 is not in the book. Try again.");
  for (const viewport of [
    { width: 320, height: 568 },
    { width: 740, height: 360 },
  ]) {
    await page.setViewportSize(viewport);
    for (const selector of ["#board", "#drill-status", "#drill-hint"]) {
      const { y, height } = await page.locator(selector).boundingBox();
      assert.ok(y >= 0 && y + height <= viewport.height, `${selector} at a width of ${viewport.width}`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  }
  await waitForText(page, ".unsaved", "Answers are kept only until the server stops: the book is read-only.");
});

test("the Drill button shows the number due, and selects the side that has them", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--line", "1.e4 c5 2.c3 d5");
  const page = await openPage(t, await sandbox.startServer());
  await page.route(/drill-due/, (route) => route.fulfill({ json: { white: 0, black: 2 } }));
  await focusWindow(page);
  await waitForText(page, "#drill-due:visible", "2");
  await getButton(page, "Drill").click();
  await waitForLine(page, "e4");
  await waitForValue(() => page.getByLabel("Black", { exact: true }).isChecked(), true);
});

test("a reload continues the drill at its question, with its side and score, until it is stopped", async (t) => {
  const page = await startDrill(t, await createRepertoire(t, "black", "1.e4 c6 2.d4 d5").startServer());
  await answer(page, "c6", "e4 c6 d4");
  await page.keyboard.type("e5\n");
  await waitForStatus(page, "e5 is not in the book. Try again.");
  await page.reload();
  await waitForStatus(page, "Your move");
  assert.equal(await page.locator(".moves").isVisible(), false);
  assert.equal(await page.locator("#drill-model-option").isVisible(), false);
  await page.keyboard.type("d5\n");
  await waitForText(page, "#drill-score", "1 of 2 correct on the first try · 1 line finished");
  await getButton(page, "Stop").click();
  await page.reload();
  await waitForText(page, ".moves", /no move/);
  assert.equal(await page.locator("#drill").isVisible(), false);
});
