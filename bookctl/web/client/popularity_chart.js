// The share of each move in the games of each year, above the number of games in that year.

/** @import {Explorer} from "./explorer.js" */
/** @import {View, YearReport} from "./types.js" */
import { createHtml, setChildren } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { getHue } from "./palette.js";

const kMaxSeriesCount = 6;
/** Earlier years share the first column. */
const kMaxColumnCount = 80;
const kMaxLabelCount = 7;
const kHelpText = "Share of games by year. Click a year to filter.";

/**
 * @typedef {{label: string, filters: {since: string, until: string}, counts: Map<string, number>, total: number}} Column
 */

/**
 * Returns one column for each year from the first to the last of `years`, including those without games.
 * @param {YearReport} report
 * @returns {Column[]}
 */
function makeColumns({ years, moves }) {
  const lastYear = years[years.length - 1];
  const firstYear = Math.max(years[0], lastYear - kMaxColumnCount + 1);
  const columns = Array.from({ length: lastYear - firstYear + 1 }, (_, index) => {
    const until = String(firstYear + index);
    const since = index === 0 ? String(years[0]) : until;
    return {
      label: since === until ? until : `${since}–${until}`,
      filters: { since, until },
      counts: new Map(),
      total: 0,
    };
  });
  for (const [index, year] of years.entries()) {
    const column = columns[Math.max(year - firstYear, 0)];
    for (const { san, games } of moves) {
      column.counts.set(san, (column.counts.get(san) ?? 0) + games[index]);
      column.total += games[index];
    }
  }
  return columns;
}

/**
 * Returns the most played moves. Their colors follow the order of the move table, as in the other charts.
 * @param {YearReport} report
 * @param {View} view
 */
function selectSeries(report, view) {
  const moves = report.moves.slice(0, kMaxSeriesCount).map(({ san }) => san);
  const tableMoves = [...new Set([...view.moves.map(({ san }) => san), ...moves])].filter((san) =>
    moves.includes(san),
  );
  return tableMoves.map((san, rank) => ({ san, hue: getHue(rank) }));
}

/**
 * @param {HTMLElement} root
 * @param {YearReport} report
 * @param {View} view
 * @param {Explorer} explorer
 */
export function renderPopularity(root, report, view, explorer) {
  if (report.years.length === 0)
    return setChildren(
      root,
      createHtml("p", { class: "empty" }, "No matching game with a date has a move in this position."),
    );
  const columns = makeColumns(report);
  const series = selectSeries(report, view);
  const maxTotal = Math.max(...columns.map(({ total }) => total));
  const labelStep = [1, 2, 5, 10].find((step) => columns.length / step <= kMaxLabelCount) ?? 20;
  const caption = createHtml("p", { class: "caption" }, kHelpText);

  const hasMergedYears = columns[0].filters.since !== columns[0].filters.until;

  /** @param {number} index */
  function getAxisLabel(index) {
    const year = columns[index].filters.until;
    if (hasMergedYears && index < labelStep * 0.6) return index === 0 && `≤${year}`;
    return Number(year) % labelStep === 0 && year;
  }

  /**
   * @param {Column} column
   * @param {number} index
   */
  function createColumn({ label, filters, counts, total }, index) {
    const shares = series.map(({ san, hue }) => ({ san, hue, share: (counts.get(san) ?? 0) / (total || 1) }));
    const description = [
      `${label}: ${formatCount(total, "game")}`,
      ...shares.filter(({ share }) => share > 0).map(({ san, share }) => `${san} ${formatPercent(share)}`),
    ].join(" · ");
    const showDescription = () => setChildren(caption, description);
    return createHtml(
      "button",
      {
        class: "year-column",
        disabled: total === 0,
        "aria-label": description,
        "data-label": getAxisLabel(index),
        pointerenter: showDescription,
        focus: showDescription,
        click: () => explorer.setFilters({ ...explorer.filters, ...filters }),
      },
      createHtml(
        "span",
        { class: "shares" },
        ...shares.map(({ san, hue, share }) =>
          createHtml("i", { class: "series", "data-move": san, "--hue": hue, "--share": share }),
        ),
      ),
      createHtml("span", { class: "volume" }, createHtml("i", { "--share": total / maxTotal })),
    );
  }

  const axis = createHtml(
    "div",
    { class: "year-axis", "aria-hidden": "true" },
    createHtml(
      "span",
      { class: "shares" },
      ...["0%", "50%", "100%"].map((text) => createHtml("small", {}, text)),
    ),
    createHtml("span", { class: "volume" }, createHtml("small", {}, "games")),
  );
  const plot = createHtml(
    "div",
    { class: "year-plot", pointerleave: () => setChildren(caption, kHelpText) },
    axis,
    ...columns.map(createColumn),
  );
  const legendButtons = series.map(({ san, hue }) => {
    const isolateSeries = () => {
      const isIsolated = button.ariaPressed === "false";
      for (const other of legendButtons) other.ariaPressed = String(isIsolated && other === button);
      for (const segment of plot.querySelectorAll("i"))
        segment.hidden = isIsolated && (segment.dataset.move ?? san) !== san;
    };
    /** @type {HTMLElement} */
    const button = createHtml(
      "button",
      {
        class: "plain series",
        "--hue": hue,
        "aria-pressed": "false",
        title: "Show only this move",
        click: isolateSeries,
      },
      createHtml("b", {}, san),
    );
    return button;
  });
  setChildren(root, createHtml("div", { class: "legend" }, ...legendButtons), plot, caption);
}
