// Tests the client's filters, statistics, game list, popularity chart and gaps.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickSquares,
  getButton,
  openPage,
  useBrowser,
  waitForLine,
  waitForText,
  waitForValue,
} from "./browser.js";
import { importExampleGames, kMarkupName } from "./example_games.js";
import { Sandbox } from "./sandbox.js";

const openTab = (page, name) => page.getByRole("tab", { name }).click();
const waitForGameCounts = (page, expected) =>
  waitForValue(
    () =>
      page.$$eval(".moves [data-move]", (rows) =>
        Object.fromEntries(
          rows.map((row) => [row.dataset.move, Number(row.querySelector(".games").textContent)]),
        ),
      ),
    expected,
  );

async function enterFilter(page, name, text) {
  const field = page.getByRole("textbox", { name, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

useBrowser();

test("each filter selects the games of the table, and the URL keeps it", async (t) => {
  const page = await openPage(t, await importExampleGames(new Sandbox(t)).startServer());
  // 1.e4 scored 75% against an average of 2300.
  await waitForText(page, "[data-move=e4] .statistic", /^2650 2[45]\d\d 2023$/);
  await getButton(page, "Filters").click();
  for (const [name, text, expected] of [
    ["Minimum Elo", "2300", { e4: 1, c4: 1 }],
    ["Maximum Elo", "2500", { c4: 1 }],
    ["Since", "2023", { e4: 1, d4: 1 }],
    ["Until", "2021-05", { e4: 1, c4: 1 }],
    ["Minimum length in plies", "6", { d4: 1, c4: 1 }],
    ["Maximum length in plies", "4", { e4: 1 }],
    ["Exact time control", "600+5", { d4: 1 }],
    ["Player", "player,b; Player, C", { e4: 1, d4: 1 }],
  ]) {
    await enterFilter(page, name, text);
    await waitForGameCounts(page, expected);
    await enterFilter(page, name, "");
    await waitForGameCounts(page, { e4: 2, d4: 1, c4: 1 });
  }
  await page.getByLabel("Variant").selectOption("chess960");
  await waitForGameCounts(page, {});
  await page.getByLabel("Variant").selectOption("");
  await page.getByLabel("blitz").check();
  await page.getByLabel("rapid").check();
  await waitForGameCounts(page, { e4: 1, d4: 1, c4: 1 });
  await page.getByLabel("normal", { exact: true }).check();
  await page.getByRole("combobox", { name: "Side" }).selectOption("white");
  await waitForText(page, ".chip", "as White blitz, rapid ending: normal");
  await waitForText(page, "[data-move=e4] .elo", "2700");
  assert.equal(new URL(page.url()).search, "?side=white&time-control=blitz%2Crapid&termination=normal");

  await page.reload();
  await waitForGameCounts(page, { e4: 1, c4: 1 });
  await getButton(page, "Filters").click();
  assert.ok(await page.getByLabel("rapid").isChecked());
  await getButton(page, "ending: normal").click();
  await waitForGameCounts(page, { e4: 1, d4: 1, c4: 1 });
  assert.ok(!(await page.getByLabel("normal", { exact: true }).isChecked()));

  await enterFilter(page, "Since", "last year");
  await waitForText(page, "#toast.error", /last year/);
  await waitForValue(() => page.locator("[aria-invalid]").inputValue(), "last year");
  assert.doesNotMatch(page.url(), /since/);
  await getButton(page, "Clear all").click();
  await waitForGameCounts(page, { e4: 2, d4: 1, c4: 1 });
  await enterFilter(page, "Player", "Player, D");
  await waitForText(page, "#filter-warnings", /Player, D.*Player, A/);
  await waitForText(page, ".moves .empty", /No game that passes the filters/);
});

test("the charts follow the filters, and a click on a year selects it", async (t) => {
  const page = await openPage(t, await importExampleGames(new Sandbox(t)).startServer(), "?mode=wide");
  await openTab(page, "Popularity");
  const getLabels = () =>
    page.$$eval(".year-column:enabled", (columns) => columns.map((column) => column.ariaLabel));
  await waitForValue(
    async () => (await getLabels()).slice(0, 2),
    ["2019: 1 game · c4 100%", "2021: 1 game · e4 100%"],
  );
  assert.equal(await page.locator(".year-column").count(), 5);
  const column = page.getByRole("button", { name: "2023: 2 games" });
  const getHeight = async (selector) => (await column.locator(selector).boundingBox()).height;
  assert.ok(Math.abs((await getHeight("[data-move=d4]")) / (await getHeight(".shares")) - 0.5) < 0.01);
  await column.click();
  await waitForGameCounts(page, { e4: 1, d4: 1 });
  await waitForValue(async () => (await getLabels()).length, 1);
  await openTab(page, "Games");
  await waitForText(page, ".game-row .date", "2023-06 2023-01-02");
  await openTab(page, "Likely lines");
  await page.locator('.icicle [data-line="e4 c5"]').waitFor();
  await page.locator('.icicle [data-line="e4 e5"]').waitFor({ state: "detached" });
});

test("a listed game opens on the board in its own move order, and its tags stay text", async (t) => {
  const sandbox = importExampleGames(new Sandbox(t), "my.book", "--plies", "5");
  const page = await openPage(t, await sandbox.startServer(), "", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await openTab(page, "Games");
  await waitForText(page, ".game-row .date", "2021-05-01 2023-06 2019-03-03 2023-01-02");
  await getButton(page, "Latest").click();
  await waitForText(page, ".game-row .date", "2023-06 2023-01-02 2021-05-01 2019-03-03");
  await waitForText(page, ".game-row:nth-child(2) > *", `Player, B2600 ${kMarkupName}2000 ½–½ 2023-01-02 e4`);

  await clickSquares(page, "d2", "d4");
  for (const moves of ["d4", "d4 Nf6", "d4 Nf6 c4"]) {
    await waitForLine(page, moves);
    await page.locator(".moves .play").click();
  }
  await waitForText(page, ".game-row .move", "Nc3 Nf3");
  await page.locator(".game-row").last().click();
  await waitForLine(page, "c4 e6 d4 Nf6");
  await waitForText(
    page,
    "#game-players > *, #game-details",
    `Player, A2500 1–0 Player, C2300 ${kMarkupName} · 2019-03-03`,
  );
  await page.keyboard.press("ArrowRight");
  await waitForLine(page, "c4 e6 d4 Nf6 Nf3");
  await page.reload();
  await page.locator("#open-game").waitFor();
  await page.keyboard.press("End");
  await waitForLine(page, "c4 e6 d4 Nf6 Nf3 d5");
  assert.ok(await page.locator("#missing").isHidden());
  await getButton(page, "Copy PGN").click();
  await waitForValue(
    () => page.evaluate(() => navigator.clipboard.readText()),
    /WhiteElo "2500".*3\. Nf3 d5 1-0/s,
  );

  await page.locator("#move-list button").first().click();
  await waitForLine(page, "c4");
  await clickSquares(page, "a7", "a6");
  await getButton(page, "Back to the game").click();
  await waitForText(page, "#move-list button", "c4 e6 d4 Nf6 Nf3 d5");
  assert.equal(await page.locator("u, img[onerror]").count(), 0);
  await getButton(page, "Close the game").click();
  await waitForValue(() => new URL(page.url()).search, "?at=c4");
  assert.ok(await page.locator("#open-game").isHidden());
});

test("lists the gaps of a repertoire against the filtered reference, with a link to each", async (t) => {
  const sandbox = importExampleGames(new Sandbox(t), "reference.book");
  sandbox.runOrThrow("add", "my.book", "--side", "black", "--line", "1.d4 Nf6");
  const page = await openPage(t, await sandbox.startServer("my.book", "--against", "reference.book"));
  await openTab(page, "Gaps");
  await waitForText(page, "#gaps a, #gaps .chance-meter", "1.e4 50.0% 1.c4 25.0%");
  await waitForText(page, "#gaps [aria-pressed=true], #gaps .chart-header b", "Black 25.0%");
  await getButton(page, "Filters").click();
  await enterFilter(page, "Since", "2023");
  await waitForText(page, "#gaps a, #gaps .chance-meter", "1.e4 50.0%");
  await page.getByRole("link", { name: "1.e4" }).click();
  await waitForLine(page, "e4");
  await clickSquares(page, "c7", "c5");
  await getButton(page, "Add to the book").click();
  await waitForText(page, "#gaps .chart-header b", "100.0%");
});

test("a book without stored games has no filters, game tabs or statistics, and says how to get them", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer(), "?min-elo=2500");
  await waitForText(page, ".moves .play", /^\w+( \w+){6}$/);
  assert.equal(
    await page.locator(":is(.filter-control, .statistic, #tab-games, #tab-years):visible").count(),
    0,
  );
  await page.getByText("How to get filters").click();
  await waitForText(page, "#games-hint code:visible", /import my\.book .*--store-games/s);
  await openTab(page, "Gaps");
  await waitForText(page, "#gaps code", /serve my\.book --against/);
});
