// Tests browsing and editing in the client.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  browser,
  clickSquares,
  dropFile,
  focusWindow,
  getButton,
  getCommentField,
  getSquare,
  openPage,
  pasteText,
  recordEdits,
  useBrowser,
  waitForLine,
  waitForText,
  waitForTooltip,
  waitForValue,
} from "./browser.js";
import { Sandbox, getSourcePath } from "./sandbox.js";

describe("the client", () => {
  useBrowser();

  test("shows an author's marks, chapter, arrows and highlights", async (t) => {
    const sandbox = new Sandbox(t);
    const movetext = "1.e4! {[%cal Gd2d4][%csl Rf7]} c5!? $14 {[%cal Bg8f6] <b>Sharp.</b>} *";
    writeFileSync(sandbox.getPath("notes.pgn"), `[ChapterName "Sicilian"]\n\n${movetext}`);
    sandbox.runOrThrow("add", "my.book", "notes.pgn");
    const page = await openPage(t, await sandbox.startServer(), "?at=e4");
    const getShapes = () =>
      page.locator("[data-shape]").evaluateAll((nodes) => nodes.map((node) => node.dataset.shape));
    await waitForValue(getShapes, ["Rf7", "Gd2d4"]);
    await waitForText(page, ".moves .symbols", "!? +=");
    await waitForText(page, ".moves .comment", "<b>Sharp.</b>Sicilian");
    await page.locator("tbody[data-move=c5]").hover();
    await waitForValue(getShapes, ["Bg8f6"]);
  });

  test("navigates by click, drag, keyboard and browser history", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const page = await openPage(t, await sandbox.startServer());
    await waitForText(page, ".chance-meter", "27.7% 27.7% 20.3% 14.1% 5.1% 5.1%");
    await waitForText(page, "[data-move=e4] .positions", "2");
    const widths = await page.$$eval(".arrows polygon", (arrows) => arrows.map((arrow) => arrow.points[0].y));
    assert.ok(
      widths.length === 6 && widths[0] === widths[1] && widths[1] > widths[2] && widths[2] > widths[5],
    );

    await clickSquares(page, "e2", "e4");
    await waitForLine(page, "e4");
    await getSquare(page, "c7").dragTo(getSquare(page, "c5"));
    await waitForText(page, ".moves .play", "Nf3 Nc3 c3");
    await page.locator("[data-move=Nc3] .rating").click();
    await waitForLine(page, "e4 c5 Nc3");
    await page.goBack();
    await waitForText(page, ".moves .play", "Nf3 Nc3 c3");
    await page.reload();
    await waitForText(page, "#move-list [aria-current]", "c5");
    for (const [key, moves] of [
      ["ArrowLeft", "e4"],
      ["Home", ""],
      ["End", "e4 c5"],
      ["ArrowRight", "e4 c5 Nf3"],
      ["ArrowLeft", "e4 c5"],
    ]) {
      await page.keyboard.press(key);
      await waitForLine(page, moves);
    }
    for (const key of ["ArrowDown", "ArrowDown", "Enter", "f"]) await page.keyboard.press(key);
    await waitForLine(page, "e4 c5 Nc3");
    assert.ok((await getSquare(page, "a1").boundingBox()).y < (await getSquare(page, "a8").boundingBox()).y);
    await getSquare(page, "e7").focus();
    for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await waitForLine(page, "e4 c5 Nc3 e6");

    await page.keyboard.press("Home");
    await page.selectOption("#mode", "wide");
    await waitForText(page, "[data-move=b4] .chance", "6.1%");
    sandbox.runOrThrow("set", "my.book", "b4=ban");
    await focusWindow(page);
    await waitForText(page, "[data-move=b4] .chance", "banned");
  });

  test("accepts pasted moves, games and FENs, castles and promotes", async (t) => {
    const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer(), "?at=e5");
    await waitForText(page, "#toast", /e5 is illegal/);
    await pasteText(page, '[Event "?"]\n\n1. e4 {Best.} e5 (1... c5) 2. Nf3 *\n\n[Event "?"]\n\n1. d4 *');
    await waitForLine(page, "e4 e5 Nf3");
    await page.keyboard.press("/");
    await page.keyboard.type("Nc6 f1c4\n");
    await waitForLine(page, "e4 e5 Nf3 Nc6 Bc4");

    await pasteText(page, "8/P7/8/7k/8/8/p7/4K2R b K - 0 40 Kg5");
    await waitForLine(page, "Kg5");
    await clickSquares(page, "e1", "h1");
    await waitForLine(page, "Kg5 O-O");
    await getSquare(page, "a2").dragTo(getSquare(page, "a1"));
    await getButton(page, "rook").click();
    await waitForLine(page, "Kg5 O-O a1=R");
    await clickSquares(page, "a7", "a8");
    await getButton(page, "knight").click();
    await waitForText(page, "#move-list .full-move", "40…Kg5 41.O-Oa1=R 42.a8=N");
    assert.equal(await getSquare(page, "a8").getAttribute("aria-label"), "a8, white knight");
    assert.equal(await page.locator(".piece").count(), 5);
  });

  test("rates, bans, adds, removes and undoes", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const page = await openPage(t, await sandbox.startServer(), "?at=e4+c5");
    await page.keyboard.press("e");
    await page.keyboard.press("Tab");
    await page.keyboard.type("9\n");
    await waitForText(page, "#toast.error", /7\.5/);
    await page.getByRole("textbox", { name: "Rating" }).fill("4.5");
    await getButton(page, "Save").click();
    await waitForText(page, ".moves .play", "Nc3 c3 Nf3");
    await getButton(page, "Edit c3").click();
    await getButton(page, "Ban").click();
    await waitForText(page, "[data-move=c3] .chance", "banned");
    await getButton(page, "Edit Nc3").click();
    await getButton(page, "Remove").click();
    await waitForText(page, ".moves .play", "Nf3 c3");
    assert.deepEqual(sandbox.getMoveFields("e4 c5"), { Nf3: 4.5, c3: 0 });
    await getButton(page, "Undo").click();
    await waitForText(page, ".moves .play", "Nc3 Nf3 c3");
    await page.keyboard.press("Control+z");
    await waitForValue(() => sandbox.getMoveFields("e4 c5"), { Nc3: 6, c3: 5, Nf3: 4.5 });

    await clickSquares(page, "d2", "d3");
    await getButton(page, "Add to the book").click();
    await waitForValue(() => sandbox.getMoveFields("e4 c5").d3, 2);
    await page.getByLabel("Add moves as I play").check();
    await clickSquares(page, "d7", "d5");
    await waitForValue(() => sandbox.getMoveFields("e4 c5 d3"), { d5: 7 });

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      getButton(page, "Polyglot").click(),
    ]);
    sandbox.runOrThrow("export", "my.book", "my.bin");
    assert.equal(download.suggestedFilename(), "my.bin");
    assert.deepEqual(readFileSync(await download.path()), readFileSync(sandbox.getPath("my.bin")));
  });

  test("undoes and redoes only the change that it names, with two tabs and the command line", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const server = await sandbox.startServer();
    const [first, second] = [await openPage(t, server), await openPage(t, server)];
    await getButton(first, "Undo").hover();
    sandbox.runOrThrow("set", "my.book", "a3=1");
    // The click that focuses the window also refreshes it.
    await first.mouse.down();
    await focusWindow(first);
    await waitForTooltip(first, "Undo", /a3=1/);
    await first.mouse.up();
    await waitForText(first, "#toast.error", /^Not applied: .*a3=1/);
    assert.equal(sandbox.getMoveFields("").a3, 1);

    const edits = recordEdits(first);
    await getButton(first, "Undo").click();
    await waitForText(first, "#toast", /^Undone: .*a3=1/);
    // The second click of a double click may arrive after the first has completed.
    await first.mouse.down({ clickCount: 2 });
    await first.mouse.up({ clickCount: 2 });
    await getButton(first, "Redo").dblclick();
    await waitForText(first, "#toast", /^Redone: .*a3=1/);
    assert.deepEqual(edits, ["undo", "redo"]);

    await getButton(second, "Undo").click();
    await waitForText(second, "#toast.error", /^Not applied: .*a3=1/);
    await second.keyboard.press("Control+z");
    await waitForText(second, "#confirmation[open] p", /a3=1/);
    await second.keyboard.press("Enter");
    await second.locator("#confirmation").waitFor({ state: "hidden" });
    assert.equal(sandbox.getMoveFields("").a3, 1);
    await second.keyboard.press("Control+z");
    await second.locator("#confirmation-accept").click();
    await waitForText(second, "#toast", /^Undone: .*a3=1/);
    await second.keyboard.press("Control+Shift+z");
    await waitForText(second, "#toast", /^Redone: .*a3=1/);
    assert.deepEqual(sandbox.getMoveFields("e4 c5"), { Nf3: 7, Nc3: 6, c3: 5 });
  });

  test("does not edit when a move is typed outside the field, or on Ctrl+Z in a field or a drill", async (t) => {
    const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer());
    await getButton(page, "Edit b4").click();
    await getButton(page, "Ban").click();
    await waitForText(page, "#toast", /ban/);
    const edits = recordEdits(page);
    const moves = [];
    for (const san of ["e4", "d5", "exd5", "f5", "Nf3", "a6"]) {
      await getButton(page, "Undo").focus();
      await page.keyboard.type(`${san}\n`);
      moves.push(san);
      await waitForLine(page, moves.join(" "));
      await page.keyboard.press("Control+z");
    }
    assert.equal(await page.locator(".editor, .drilling").count(), 0);
    assert.ok((await getSquare(page, "a1").boundingBox()).y > (await getSquare(page, "a8").boundingBox()).y);

    await getButton(page, "First position").click();
    await getButton(page, "Edit e4").click();
    await getCommentField(page).press("Control+z");
    await getButton(page, "Cancel").press("Control+z");
    await getButton(page, "Cancel").click();
    await page.keyboard.press("d");
    await waitForText(page, "#drill-status", "Your move");
    for (const key of ["Control+z", "Control+y"]) await page.keyboard.press(key);
    assert.ok(await getButton(page, "Undo").isDisabled());
    await page.keyboard.type("e4\n");
    await waitForLine(page, "e4 c5");
    assert.deepEqual(edits, []);
  });

  test("keeps a typed comment through refreshes, navigation, a reload and conflicts", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const server = await sandbox.startServer();
    const [first, second] = [await openPage(t, server, "?at=e4+c5"), await openPage(t, server, "?at=e4+c5")];
    await getButton(first, "Edit c3").click();
    await getCommentField(first).fill("Ala variation");
    await getCommentField(first).evaluate((field) => field.setSelectionRange(3, 3));
    sandbox.runOrThrow("set", "my.book", "--at", "e4 c5", "c3=7.5");
    await focusWindow(first);
    await waitForText(first, ".moves .play", "c3 Nf3 Nc3");
    await first.keyboard.type("pin");
    await getButton(first, "Back").click();
    await waitForText(first, ".moves .play", "c5");
    await first.goBack();
    await waitForValue(() => getCommentField(first).inputValue(), "Alapin variation");
    await first.reload();
    assert.equal(await getCommentField(first).inputValue(), "Alapin variation");

    await getButton(second, "Edit c3").click();
    await getCommentField(second).fill("Solid");
    await getButton(second, "Save").click();
    await waitForText(second, ".moves .comment", "Solid");
    await getButton(first, "Save").click();
    await waitForText(first, ".editor .bad", /^Not applied: 2\.c3 .* comment is now .Solid/);
    assert.equal(sandbox.getMoveFields("e4 c5", "comment").c3, "Solid");
    await getButton(first, "Save").click();
    await waitForText(first, ".moves .comment", "Alapin variation");
    assert.equal(sandbox.getMoveFields("e4 c5").c3, 7.5);

    await getButton(first, "Edit Nc3").click();
    await getCommentField(first).fill("Closed");
    sandbox.runOrThrow("remove", "my.book", "--at", "e4 c5", "Nc3");
    await focusWindow(first);
    await waitForText(first, ".editor .notes", "Nc3 is no longer in the book.");
    assert.equal(await getCommentField(first).inputValue(), "Closed");
    await getButton(first, "Cancel").click();
    await first.reload();
    await waitForText(first, ".moves .play", "c3 Nf3");
    assert.equal(await first.locator(".editor").count(), 0);
  });

  test("restores the rating and the learning when a ban is lifted", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    sandbox.learnGame("e4 c5 Nc3", "white", "0-1");
    const server = await sandbox.startServer();
    const { moves } = await server.getJson("position", { at: "e4 c5" });
    const page = await openPage(t, server, "?at=e4+c5");
    for (const [button, rating] of [
      ["Ban", "ban"],
      ["Unban", "5.00"],
    ]) {
      await getButton(page, "Edit Nc3").click();
      await getButton(page, button).click();
      await waitForText(page, "[data-move=Nc3] .rating b", rating);
    }
    assert.deepEqual((await server.getJson("position", { at: "e4 c5" })).moves, moves);
  });

  test("asks before it hides a lower layer's moves, and previews a stale upload again", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    sandbox.runOrThrow("set", "top.book", "e4=7");
    const page = await openPage(t, await sandbox.startServer("top.book", "--under", "my.book"), "?at=e4+c5");
    await page.getByLabel("Add moves as I play").check();
    await waitForText(page, ".moves .play", "Nf3 Nc3 c3");
    await clickSquares(page, "d2", "d3");
    await waitForText(
      page,
      "#confirmation[open] p",
      "This hides the lower book's moves Nf3, Nc3, c3 after 1.e4 c5.",
    );
    await getButton(page, "Cancel").click();
    await getButton(page, "Add to the book").click();
    await getButton(page, "Hide them").click();
    await waitForText(page, "#toast", "Added 2.d3");

    await dropFile(page, "french.pgn", "1.e4 e6! *");
    await waitForText(page, "#preview-changes .bad", "This hides the lower book's move c5 after 1.e4.");
    sandbox.runOrThrow("set", "top.book", "a3=1");
    await getButton(page, "Accept").click();
    await waitForText(page, "#preview[open] .bad", /^Not applied: .*a3=1.* new preview/);
    assert.doesNotMatch(sandbox.runOrThrow("log", "top.book"), /french/);
    await getButton(page, "Accept").click();
    await waitForTooltip(page, "Undo", "Undo: serve: add french.pgn");
  });

  test("opens through the redirect file, and reloads after a server restart without a cookie", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const server = await sandbox.startServer();
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(String(pathToFileURL(sandbox.getPath("state/bookctl/open.html"))), {
      waitUntil: "commit",
    });
    await page.locator("[data-move=e4] .play").click();
    await waitForValue(() => page.url(), `${server.url}?at=e4`);
    await server.stop();
    await sandbox.startServer("my.book", "--port", server.port);
    await page.reload();
    await waitForText(page, ".moves .play", "c5");
    assert.deepEqual(await page.context().cookies(), []);
  });

  test("previews a dropped file, and adds it only when accepted", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    const page = await openPage(t, await sandbox.startServer(), "?at=e4+c5");
    await dropFile(page, "letter.txt", "Dear diary");
    await waitForText(page, "#preview-summary", /no usable game/);
    assert.ok(await getButton(page, "Accept").isDisabled());

    const file = getSourcePath("samples/sicilian-d3.pgn");
    const summary = sandbox.runOrThrow("add", "my.book", file, "--dry-run").match(/^(.*) \(dry run/m)[1];
    await dropFile(page, "d3.pgn", readFileSync(file, "utf8"));
    await waitForText(page, "#preview-summary", summary);
    await getButton(page, "Cancel").click();
    assert.equal(sandbox.getMoveFields("e4 c5").d3, undefined);
    await dropFile(page, "d3.pgn", readFileSync(file, "utf8"));
    await getButton(page, "Accept").click();
    await waitForText(page, ".moves .play", "Nf3 Nc3 c3 d3");
    assert.equal(sandbox.getMoveFields("e4 c5").d3, 2);
  });

  test("renders HTML in comments and names as text, and a comment edit preserves learning", async (t) => {
    const markup = `<img src=x onerror=window.executed=1><script>window.executed=1</script></td>&amp;<u>'`;
    const sandbox = new Sandbox(t).createExampleBook();
    writeFileSync(sandbox.getPath("names.tsv"), `eco\tname\tpgn\n<u>\t${markup}\t1. e4 c5\n`);
    sandbox.runOrThrow("names", "my.book", "names.tsv");
    sandbox.learnGame("e4 c5 Nf3", "white", "0-1");
    const page = await openPage(t, await sandbox.startServer(), "?at=e4+c5");
    await getButton(page, "Edit Nf3").click();
    await page.getByRole("textbox", { name: "Comment" }).fill(markup);
    await getButton(page, "Save").click();
    await waitForText(page, ".moves .comment", markup);
    assert.deepEqual(
      [sandbox.getMoveFields("e4 c5", "comment").Nf3, sandbox.getMoveFields("e4 c5", "rating").Nf3],
      [markup, 6],
    );
    await waitForText(page, "#opening", `<u> ${markup}`);
    await page.getByRole("tab", { name: "Openings" }).click();
    await waitForText(page, "#openings a", markup);
    await dropFile(page, "<u>.pgn", "1.e4 e4 *");
    await waitForText(page, "#preview-changes", /<u>\.pgn:1/);
    assert.equal(await page.locator("u, body script, img[onerror]").count(), 0);
    assert.equal(await page.evaluate(() => window.executed), undefined);
  });

  test("renders each chart, and navigates to a clicked line or blunder", async (t) => {
    const sandbox = new Sandbox(t).createExampleBook();
    sandbox.checkFoolsMate();
    for (const result of ["0-1", "0-1", "1-0"]) sandbox.learnGame("e4 c5 c3", "white", result);
    const page = await openPage(t, await sandbox.startServer());
    const block = page.locator('.icicle [data-line="e4 c5"]');
    const getWidthFraction = async (selector) =>
      (await page.locator(selector).boundingBox()).width /
      (await page.locator(".icicle").boundingBox()).width;
    assert.ok(Math.abs((await getWidthFraction('.icicle [data-line="e4 c5"]')) - 36 / 213) < 0.005);
    await block.click();
    await waitForLine(page, "e4 c5");
    await waitForValue(async () => Math.round(101 * (await getWidthFraction(".icicle [data-line=Nf3]"))), 49);
    await page.getByRole("tab", { name: "Learning" }).click();
    await waitForText(
      page,
      "#ratings circle",
      /loss with c3, 5 → 4.*loss with c3, 4 → 3.*win with c3, 3 → 4/,
    );
    await page.getByRole("tab", { name: "Openings" }).click();
    await waitForText(page, "#openings td.numeric", "3 33%");
    await page.getByRole("tab", { name: "Blunders" }).click();
    await page.getByRole("link", { name: "2.g4??" }).click();
    await waitForLine(page, "f3 e5");
    await waitForText(page, "[data-move=g4] .engine", "−mate");
  });

  test("stays responsive during background requests, and sends one at a time", async (t) => {
    const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer(), "?at=a3");
    const pendingRoutes = [];
    await page.route(/api\/counts/, (route) => pendingRoutes.push(route));
    await page.keyboard.press("Home");
    await waitForValue(() => pendingRoutes.length, 1);
    await clickSquares(page, "e2", "e4");
    await waitForText(page, ".moves .play", "c5");
    await page.locator(".icicle [data-line=c5]").waitFor();
    assert.equal(pendingRoutes.length, 1);
    await pendingRoutes[0].continue();
    await waitForValue(() => pendingRoutes.length, 2);
    await pendingRoutes[1].continue();
    await waitForText(page, ".moves td.positions", "1");
  });

  test("fits a phone viewport, follows the dark color scheme, and hides edit controls when read-only", async (t) => {
    const sandbox = new Sandbox(t);
    sandbox.runOrThrow("import", "my.book", getSourcePath("samples/games.pgn"));
    const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" };
    const page = await openPage(t, await sandbox.startServer("my.book", "--read-only"), "", phone);
    for (const name of ["e2", "e4"]) await getSquare(page, name).tap();
    await waitForLine(page, "e4");
    const measureOverflow = (nodes) => nodes.map((node) => node.scrollWidth - node.clientWidth);
    assert.deepEqual(await page.$$eval("html, .moves, .toolbar", measureOverflow), [0, 0, 0]);
    assert.equal(await page.locator(".edit-control:visible").count(), 0);
    const isDark = () =>
      page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 64);
    assert.ok(await isDark());
    await getButton(page, "Toggle theme").tap();
    assert.ok(!(await isDark()));
  });
});
