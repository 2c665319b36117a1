// Tests the client's input handling, its recovery from failed requests, and its legibility.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickSquares,
  getButton,
  getSquare,
  openPage,
  pasteText,
  useBrowser,
  waitForLine,
  waitForText,
  waitForValue,
} from "./browser.js";
import { Sandbox, getSourcePath } from "./sandbox.js";

/** Runs in the page. Returns the visible texts whose WCAG contrast ratio is below 4.5. */
function findLowContrastTexts() {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  /** Returns the luminance of `layers`, each a color and an opacity, painted in order. */
  const getLuminance = (layers) => {
    for (const [fillStyle, globalAlpha] of layers)
      Object.assign(context, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...context.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const failures = new Set();
  const visitElement = (element, parentLayers, parentOpacity) => {
    if (!element.checkVisibility() || element.matches(":disabled")) return;
    const style = getComputedStyle(element);
    const opacity = parentOpacity * style.opacity;
    const layers = [...parentLayers, [style.backgroundColor, opacity]];
    if ([...element.childNodes].some((node) => node instanceof Text && node.data.trim())) {
      const luminances = [getLuminance(layers), getLuminance([...layers, [style.color, opacity]])];
      const ratio = (Math.max(...luminances) + 0.05) / (Math.min(...luminances) + 0.05);
      if (ratio < 4.5) failures.add(`${element.textContent}: ${ratio.toFixed(2)}`);
    }
    for (const child of element.children) visitElement(child, layers, opacity);
  };
  visitElement(document.body, [], 1);
  return [...failures];
}

/** Runs in the page. Returns the texts of the move table that exceed their cell or their segment of a bar. */
function findOverflowingTexts() {
  return [...document.querySelectorAll(".bar span, .moves td")]
    .filter((element) => {
      const range = new Range();
      range.selectNodeContents(element);
      return range.getBoundingClientRect().width > element.getBoundingClientRect().width + 0.5;
    })
    .map((element) => element.textContent);
}

useBrowser();

test("the right arrow key keeps the line while the focus is in the table, and a double click plays one move", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer(), "?at=e4+c5+c3");
  for (const [keys, moves] of [
    [["Home"], ""],
    [["ArrowUp", "ArrowRight"], "e4"],
    [["ArrowRight"], "e4 c5"],
    [["ArrowRight"], "e4 c5 c3"],
    [["Home"], ""],
  ]) {
    for (const key of keys) await page.keyboard.press(key);
    await waitForLine(page, moves);
  }

  // The second click arrives when the table already shows the next position.
  await page.locator("[data-move=e4] .rating").click();
  await waitForText(page, ".moves .play", "c5");
  await page.locator("[data-move=c5] .rating").hover();
  const requests = [];
  page.on("request", (request) => request.url().includes("api/position") && requests.push(request.url()));
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.keyboard.press("ArrowLeft");
  await waitForLine(page, "");
  assert.equal(requests.length, 1);
});

test("a failed request replaces its chart by the error, and can be repeated", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer());
  await page.locator(".icicle [data-line=d4]").waitFor();
  await page.route(/api\/(lines|counts)/, (route) =>
    route.fulfill({ status: 503, body: "the book is busy" }),
  );
  await clickSquares(page, "e2", "e4");
  await waitForText(page, "#lines .bad", "the book is busy");
  await waitForText(page, ".moves td.positions", "");
  assert.equal(await page.locator(".icicle, [aria-busy]").count(), 0);
  await page.unrouteAll();
  await getButton(page, "Try again").click();
  await page.locator(".icicle [data-line=c5]").waitFor();

  await page.route(/api\/position/, (route) => route.abort(), { times: 1 });
  await page.selectOption("#mode", "wide");
  await waitForText(page, "#toast.error", /not responding/);
  assert.deepEqual([await page.inputValue("#mode"), new URL(page.url()).search], ["tournament", "?at=e4"]);
});

test("a flipped board survives a reload", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer());
  await getButton(page, "Flip the board").click();
  await page.reload();
  await page.locator(".piece").first().waitFor();
  assert.ok((await getSquare(page, "a1").boundingBox()).y < (await getSquare(page, "a8").boundingBox()).y);
});

test("opens a Chess960 start position, and castles onto the rook or to an unambiguous destination", async (t) => {
  const page = await openPage(t, await new Sandbox(t).createExampleBook().startServer());
  await getButton(page, "Chess960").click();
  await page.keyboard.type("0\n");
  await waitForValue(() => new URL(page.url()).searchParams.get("fen") ?? "", /^bbqnnrkr\/.*\/BBQNNRKR w /);
  for (const [fen, squares, san] of [
    ["4k3/8/8/8/8/8/8/4K2R w K", ["e1", "g1"], "O-O"],
    ["4k3/8/8/8/8/8/8/RK5R w HA", ["b1", "g1"], "O-O"],
    ["4k3/8/8/8/8/8/8/RK5R w HA", ["b1", "c1"], "Kc1"],
    ["4k3/8/8/8/8/8/8/RK5R w HA", ["b1", "a1"], "O-O-O"],
    // The king stays on its square, which a second click only deselects.
    ["4k3/8/8/8/8/8/8/6KR w H", ["g1", "g1", "g1", "f2"], "Kf2"],
    ["4k3/8/8/8/8/8/8/6KR w H", ["g1", "h1"], "O-O"],
  ]) {
    await pasteText(page, `${fen} - 0 1`);
    await waitForValue(
      () => new URL(page.url()).searchParams.get("fen"),
      new RegExp(`^${fen.split(" ")[0]}`),
    );
    await waitForLine(page, "");
    await clickSquares(page, ...squares);
    await waitForLine(page, san);
  }
});

test("no text overflows at 320 px or on a desktop, and all text has a contrast of 4.5 in both themes", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.runOrThrow("import", "my.book", getSourcePath("samples/games.pgn"), "--store-games");
  sandbox.runOrThrow("set", "my.book", "d4=1", "c4=ban");
  const page = await openPage(t, await sandbox.startServer(), "?termination=adjudication");
  await getButton(page, "Filters").click();
  await page.locator(".icicle").waitFor();
  await page.locator("[data-move=e4]").first().hover();
  assert.ok((await page.locator(".excluded .bar small:visible").count()) > 0);
  for (const width of [1280, 1000, 320]) {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await page.evaluate(findOverflowingTexts), []);
    const measureOverflow = (nodes) => nodes.map((node) => node.scrollWidth - node.clientWidth);
    assert.deepEqual(await page.$$eval("html, .moves, .filters, .tabs", measureOverflow), [0, 0, 0, 0]);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      assert.deepEqual(await page.evaluate(findLowContrastTexts), []);
    }
  }
  await page.route(/api\/counts/, (route) => route.fulfill({ json: { e2e4: 1_234_567 } }));
  await getButton(page, "Clear all").click();
  await waitForText(page, "[data-move=e4] .positions", "1,234,567");
  const [bar, count] = await Promise.all(
    [".bar", ".positions"].map((selector) => page.locator(`[data-move=e4] ${selector}`).boundingBox()),
  );
  assert.ok(bar.x + bar.width <= count.x);
});
