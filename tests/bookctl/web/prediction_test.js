// Tests the predictions and the drill against a model in the browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { getButton, openPage, useBrowser, waitForLine, waitForText, waitForValue } from "./browser.js";
import { Sandbox, getSourcePath } from "./sandbox.js";

useBrowser();

const getMoves = (page) => new URL(page.url()).searchParams.get("at").split(" ");

test("a model predicts where the book has no move, and plays on in the drill", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("add", "my.book", "--side", "white", "--line", "1.e4 a6 2.d4");
  sandbox.runOrThrow(
    "train",
    "my.model",
    getSourcePath("samples/games.pgn"),
    "--plies",
    "4",
    "--positions",
    "200",
  );
  const server = await sandbox.startServer("my.book", "--model", "my.model");
  const page = await openPage(t, server, "?at=d4");
  const { moves } = JSON.parse(
    sandbox.runOrThrow("suggest", "my.model", "--at", "d4", "--limit", "8", "--json"),
  );
  await waitForText(page, ".predictions b", moves.map(({ san }) => san).join(" "));
  await waitForText(page, ".predictions p", /not book moves/);
  await page.locator(".predictions button").first().click();
  await waitForLine(page, `d4 ${moves[0].san}`);
  await getButton(page, "First position").click();
  await page.locator("[data-move=e4]").waitFor();
  assert.equal(await page.locator(".predictions").count(), 0);

  await getButton(page, "Drill").click();
  await page.getByLabel("Play the model").check();
  await waitForText(page, "#drill-status", "Your move");
  await page.keyboard.type("e4\n");
  await waitForLine(page, "e4 a6");
  await waitForText(page, "#drill-status", "Your move");
  await page.keyboard.type("d4\n");
  await waitForText(page, "#drill-kind", "Out of book: play any move");
  assert.equal(await page.locator(".predictions").isVisible(), false);
  await page.keyboard.type("h3\n");
  await waitForValue(() => getMoves(page).length, 6);
  await waitForText(page, "#drill-score", /^2 of 2 correct/);

  const query = { side: "black", model: "1", kind: "practice", at: "f3 e5 g4 Qh4#" };
  const step = await server.getJson("drill-step", query);
  assert.deepEqual([step.free_play, step.termination], [false, "mate"]);
});
