// The cells of one row of the move table.

/** @import {BookMove, Side} from "./types.js" */
import { createHtml } from "./dom.js";
import { formatCount, formatEvaluation, formatInteger, formatPercent, formatSigned } from "./format.js";
import { createResultBar } from "./result_bar.js";

/** @type {Record<string, string>} */
const kExclusionLabels = { ban: "banned", minimum: "too low", asleep: "asleep" };

/** @param {BookMove} move */
export function createRatingCell(move) {
  const source = move.placeholder ? "placeholder" : move.source;
  const { wins, draws, losses } = move.learned;
  const title = [
    `Base ${move.banned ? "ban" : move.base} (${source})`,
    wins + draws + losses > 0 &&
      `learning ${formatSigned(move.learning)} (won ${wins}, drew ${draws}, lost ${losses})`,
  ];
  const learning = createHtml(
    "span",
    { class: move.learning > 0 ? "good" : "bad" },
    formatSigned(move.learning),
  );
  return createHtml(
    "td",
    { class: "rating", title: title.filter(Boolean).join("; ") },
    move.banned
      ? createHtml("b", {}, createHtml("span", { class: "bad" }, "ban"))
      : createHtml("b", {}, move.rating.toFixed(2)),
    createHtml("small", { class: "source" }, source),
    move.learning !== 0 && createHtml("small", { class: "muted" }, `${move.base.toFixed(2)} `, learning),
  );
}

/**
 * @param {BookMove} move
 * @param {number} maxChance The probability that corresponds to a full bar.
 */
export function createChanceCell(move, maxChance) {
  if (move.barred)
    return createHtml(
      "td",
      { class: "chance" },
      createHtml("small", { class: "muted" }, kExclusionLabels[move.barred]),
    );
  return createHtml("td", { class: "chance" }, createMeter(move.chance, maxChance));
}

/**
 * Creates a percentage with a bar.
 * @param {number} chance
 * @param {number} maxChance The probability that corresponds to a full bar.
 */
export function createMeter(chance, maxChance) {
  const bar = createHtml("i");
  bar.style.width = formatPercent(chance / maxChance);
  return createHtml(
    "div",
    { class: "chance-meter" },
    createHtml("span", {}, formatPercent(chance, 1)),
    createHtml("span", { class: "track" }, bar),
  );
}

/**
 * @param {BookMove} move
 * @param {Side} mover
 */
export function createGameCells(move, mover) {
  const [white, black] = mover === "white" ? [move.wins, move.losses] : [move.losses, move.wins];
  const bar = createResultBar(
    ["white", "White won", white],
    ["draw", "drawn", move.draws],
    ["black", "Black won", black],
  );
  return [
    createHtml("td", { class: "games numeric" }, move.games > 0 && formatInteger(move.games)),
    createHtml("td", { class: "results" }, bar),
  ];
}

/**
 * @param {BookMove} move
 * @param {Side} mover
 */
export function createEngineCell({ score }, mover) {
  return createHtml(
    "td",
    { class: "engine numeric", title: score && `${score.engine}, ${formatCount(score.nodes, "node")}` },
    score && formatEvaluation(score.centipawns, mover),
  );
}

/**
 * Creates the cells that only a book with stored games shows.
 * @param {BookMove} move
 */
export function createStatisticCells(move) {
  return Object.entries({ elo: move.average_elo, performance: move.performance, year: move.last_year }).map(
    ([name, value]) => createHtml("td", { class: `statistic ${name} numeric` }, value?.toFixed()),
  );
}
