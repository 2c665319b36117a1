// The rating history of a position's moves over the learned games that reached it.

/** @import {RatingHistoryEntry, View} from "./types.js" */
import { createHtml, createSvg, setChildren } from "./dom.js";
import { formatCount, formatInteger, formatPercent } from "./format.js";
import { getHue } from "./palette.js";

const kMaxRating = 7.5;
const kMaxPointCount = 120;

/**
 * Returns the distance from the top of the plot as a fraction of its height.
 * @param {number} rating
 */
const getPlotY = (rating) => 1 - rating / kMaxRating;

/** @param {number} gameCount */
function createAxes(gameCount) {
  const gridLines = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((rating) => {
    const y = formatPercent(getPlotY(rating), 2);
    return [
      createSvg("line", { x2: "100%", y1: y, y2: y }),
      createSvg("text", { x: -16, y, dy: 4 }, String(rating)),
    ];
  });
  const ticks = new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((gameCount * quarter) / 4)));
  const labels = [...ticks].map((game) =>
    createSvg(
      "text",
      { x: formatPercent(game / gameCount, 2), y: "100%", dy: 16, "text-anchor": "middle" },
      formatInteger(game),
    ),
  );
  return [...gridLines, ...labels];
}

/**
 * @param {RatingHistoryEntry[]} entries The entries of all moves.
 * @param {string} san
 * @param {number} hue
 */
function createSeries(entries, san, hue) {
  const moveEntries = entries.flatMap((entry, i) => (entry.san === san ? { ...entry, game: i + 1 } : []));
  const segments = moveEntries.map(({ game, after }) => `H${game - 1}L${game} ${getPlotY(after)}`);
  const path = createSvg("path", {
    d: `M0 ${getPlotY(moveEntries[0].before)}${segments.join("")}H${entries.length}`,
  });
  const points = (entries.length <= kMaxPointCount ? moveEntries : []).map(
    ({ game, played, outcome, before, after }) => {
      const date = new Date(1000 * played).toLocaleDateString();
      const title = createSvg(
        "title",
        {},
        `Game ${game}, ${date}: a ${outcome} with ${san}, ${before} → ${after}`,
      );
      return createSvg(
        "circle",
        { cx: formatPercent(game / entries.length, 2), cy: formatPercent(getPlotY(after), 2), r: 3 },
        title,
      );
    },
  );
  const scaledPath = createSvg(
    "svg",
    { viewBox: `0 0 ${entries.length} 1`, preserveAspectRatio: "none" },
    path,
  );
  return createSvg("g", { class: "series", "--hue": hue, "data-move": san }, scaledPath, ...points);
}

/**
 * @param {HTMLElement} root
 * @param {RatingHistoryEntry[]} entries
 * @param {View} view
 */
export function renderRatings(root, entries, view) {
  if (entries.length === 0) {
    const message = [
      "No learned game has changed a rating here. ",
      createHtml("code", {}, "bookctl learn"),
      " updates the ratings from an engine's games.",
    ];
    return setChildren(root, createHtml("p", { class: "empty" }, ...message));
  }
  const series = view.moves.flatMap(({ san, rating }, rank) => {
    if (!entries.some((entry) => entry.san === san)) return [];
    const hue = getHue(rank);
    const legendButton = createHtml(
      "button",
      { class: "plain series", "--hue": hue, "aria-pressed": "false", title: "Show only this move" },
      createHtml("b", {}, san),
      createHtml("span", { class: "muted" }, rating.toFixed(2)),
    );
    return { legendButton, line: createSeries(entries, san, hue) };
  });
  for (const { legendButton } of series) {
    legendButton.onclick = () => {
      const isIsolated = legendButton.getAttribute("aria-pressed") === "false";
      for (const other of series) {
        other.legendButton.setAttribute(
          "aria-pressed",
          String(isIsolated && other.legendButton === legendButton),
        );
        other.line.classList.toggle("faded", isIsolated && other.legendButton !== legendButton);
      }
    };
  }
  const caption = `Ratings over the ${formatCount(entries.length, "learned game")} through this position`;
  const plot = createSvg(
    "svg",
    { role: "img", "aria-label": caption },
    ...createAxes(entries.length),
    ...series.map(({ line }) => line).reverse(),
  );
  setChildren(
    root,
    createHtml("div", { class: "legend" }, ...series.map(({ legendButton }) => legendButton)),
    createHtml("div", { class: "plot" }, plot),
    createHtml("p", { class: "caption" }, caption),
  );
}
