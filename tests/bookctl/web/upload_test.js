// Tests the client's empty state, and the files that are dropped on it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  dropFile,
  getButton,
  openPage,
  useBrowser,
  waitForText,
  waitForTooltip,
  waitForValue,
} from "./browser.js";
import { kExamplePgn } from "./example_games.js";
import { Sandbox } from "./sandbox.js";

useBrowser();

test("an empty book invites a drop, imports and stores compressed games, and undoes that", async (t) => {
  const sandbox = new Sandbox(t);
  const page = await openPage(t, await sandbox.startServer("my.book", "--create"));
  const welcome = page.getByText("This book is empty");
  await welcome.waitFor();
  await dropFile(page, "games.pgn.gz", gzipSync(kExamplePgn));
  await getButton(page, "Import").click();
  await waitForText(page, "#toast", "4 games imported");
  await waitForText(page, "[data-move=e4] :is(.games, .elo)", "2 2650");
  assert.ok((await welcome.isHidden()) && (await getButton(page, "Filters").isVisible()));
  await getButton(page, "Undo").click();
  await welcome.waitFor();
  assert.deepEqual(sandbox.getMoveFields(""), {});
});

test("the user chooses between games and a repertoire, and sees the skipped games", async (t) => {
  const sandbox = new Sandbox(t).createExampleBook();
  const page = await openPage(t, await sandbox.startServer());
  await dropFile(page, "games.pgn", `${kExamplePgn}[Result "1-0"]\n\n1.e4 e4 1-0`);
  await getButton(page, "Import").waitFor();
  await page.getByLabel("Repertoire or analysis").check();
  await waitForText(page, "#preview-summary", /new moves/);
  await page.getByLabel("Count the moves").check();
  await getButton(page, "Import").click();
  await waitForText(page, "#import-status", "4 games imported, 1 skipped");
  await waitForText(page, "#import-warnings", /^Skipped: games\.pgn:\d+: 1\.\.\.e4 is illegal/);
  await getButton(page, "Close").click();
  assert.equal(sandbox.getMoveFields("", "games").e4, 2);

  sandbox.runOrThrow("add", "other.book", "--line", "1.a3!");
  await dropFile(page, "other", readFileSync(sandbox.getPath("other.book")));
  await waitForText(page, "#import-status", /merged into this book/);
  await getButton(page, "Import").click();
  await waitForTooltip(page, "Undo", "Undo: serve: import other");
  await waitForText(page, "[data-move=a3] .rating b", "7.00");
});

test("Enter starts the import", async (t) => {
  const page = await openPage(t, await new Sandbox(t).startServer("my.book", "--create"));
  await dropFile(page, "games.pgn", kExamplePgn);
  await getButton(page, "Import").waitFor();
  await page.keyboard.press("Enter");
  await waitForText(page, "#toast", "4 games imported");
});

test("a repertoire that names its side is read as that side's", async (t) => {
  const sandbox = new Sandbox(t);
  const page = await openPage(t, await sandbox.startServer("my.book", "--create"));
  await dropFile(page, "caro.pgn", '[TrainingSide "Black"]\n[Result "*"]\n\n1.e4 c6 *');
  await getButton(page, "Accept").click();
  await waitForText(page, "[data-move=e4] .rating b", "0.00");
  assert.equal(sandbox.getMoveFields("e4", "rating").c6, 7);
});

test("the side of a repertoire without a TrainingSide tag follows from its variations", async (t) => {
  const page = await openPage(t, await new Sandbox(t).startServer("my.book", "--create"));
  const variations = "1.e4 c5 {or (1.d4)} (1...e5 2.Nf3) (1...e6 2.d4) 2.c3";
  for (const [pgn, expected] of [
    [`${variations} *`, "white"],
    ["1.e4 c6 *\n\n1.d4 d5 *\n\n1.c4 e5 *", "black"],
    [`[Result "1-0"]\n\n${variations} 1-0`, ""],
    ['[Orientation "black"]\n\n1.e4 c6 *', "black"],
    ["1.e4 (1.d4) c6 (1...e5) *", ""],
  ]) {
    await dropFile(page, "study.pgn", pgn);
    await getButton(page, "Accept").waitFor();
    assert.equal(await page.locator("#preview-side").inputValue(), expected, pgn);
    await getButton(page, "Cancel").click();
  }
});

test("shows the progress of an import, cancels it, and can start it again", async (t) => {
  const page = await openPage(t, await new Sandbox(t).startServer("my.book", "--create"));
  const progress = { phase: "reading", done: 1, total: 4, games: 1200 };
  const { promise: cancelRequest, resolve } = Promise.withResolvers();
  await page.route(/api\/import-progress/, (route) => route.fulfill({ json: progress }));
  await page.route(/api\/cancel-import/, (route) => route.fulfill({ json: {} }).then(resolve));
  const failOnCancel = (route) => cancelRequest.then(() => route.fulfill({ status: 400, body: "cancelled" }));
  await page.route(/api\/import\?/, failOnCancel, { times: 1 });
  await dropFile(page, "games.pgn", kExamplePgn);
  await getButton(page, "Import").click();
  await waitForText(page, "#import-status", "Reading… 1,200 games");
  assert.equal(await page.locator("progress").evaluate((bar) => bar.value), 0.25);
  await page.keyboard.press("Escape");
  await waitForText(page, "#preview[open] #import-status", "cancelled");
  await getButton(page, "Import").click();
  await waitForText(page, "#toast", "4 games imported");
});

test("the preview of a repertoire lists every change", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer());
  // Each line has its own position after its third ply, and adds three moves.
  const listPawnMoves = (rank) => [..."abcdefgh"].map((file) => file + rank);
  const lines = listPawnMoves(3).flatMap((first) =>
    listPawnMoves(6).flatMap((reply) =>
      listPawnMoves(4)
        .filter((second) => second[0] !== first[0])
        .map(
          (second) =>
            `1.${first} ${reply} 2.${second} ${reply[0]}5 3.${first === "c3" ? "Nf3" : "Nc3"} *\n\n`,
        ),
    ),
  );
  await dropFile(page, "wide.pgn", lines.join(""));
  await waitForText(page, "#preview-summary", /new moves/);
  const newMoveCount = Number(
    (await page.locator("#preview-summary").textContent()).match(/([\d,]+) new/)[1].replace(",", ""),
  );
  const countNewRows = () =>
    page.$$eval(
      "#preview-changes td:first-child",
      (cells) => cells.filter((cell) => cell.textContent === "new").length,
    );
  assert.ok(newMoveCount > 1000);
  assert.equal(await countNewRows(), 1000);
  await page.locator("#preview-changes button").click();
  await waitForValue(countNewRows, newMoveCount);
  assert.equal(await page.locator("#preview-changes button").count(), 0);
});
