// The drill's counts of due, scheduled and new positions, and its list of the weakest lines.

/** @import {LineLocation} from "./types.js" */
/** @import {TrainingStep, WeakLine} from "./trainer_types.js" */
import { createHtml, getElement, setChildren } from "./dom.js";
import { formatCount, formatInteger, formatMoves } from "./format.js";

/** A weak line shows only this many of its last plies. */
const kMaxShownPlies = 8;

/** @type {[name: string, seconds: number][]} */
const kTimeUnits = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
];

/** @param {number} seconds Until a question is due. */
export function formatDueTime(seconds) {
  if (seconds <= 0) return "now";
  const [name, unitSeconds] = kTimeUnits.find(([, length]) => seconds >= 1.5 * length) ?? ["minute", 60];
  return `in ${formatCount(Math.max(1, Math.round(seconds / unitSeconds)), name)}`;
}

/**
 * @param {WeakLine} weakLine
 * @param {(location: LineLocation) => unknown} onSelect
 */
function createWeakLineItem({ location, first_ply: firstPly, reviews, mistakes, due_in: dueIn }, onSelect) {
  const omittedCount = Math.max(0, location.moves.length - kMaxShownPlies);
  const moves = formatMoves(location.moves.slice(omittedCount), firstPly + omittedCount);
  const label = moves || (location.fen ? "Start of a chapter" : "Starting position");
  return createHtml(
    "li",
    {},
    createHtml(
      "button",
      { class: "plain", title: formatMoves(location.moves, firstPly), click: () => onSelect(location) },
      createHtml("span", { class: "weak-moves" }, omittedCount > 0 && "… ", label),
      createHtml("span", { class: "muted" }, `${mistakes} of ${reviews} wrong · due ${formatDueTime(dueIn)}`),
    ),
  );
}

/**
 * @param {TrainingStep} step
 * @param {(location: LineLocation) => unknown} onSelect Receives the weak line that the user clicks.
 */
export function renderProgress({ summary, unsaved_reason: unsavedReason }, onSelect) {
  const { questions, due, unseen, next_due_in: nextDueIn } = summary;
  const groups = /** @type {const} */ ([
    ["due", due],
    ["scheduled", questions - due - unseen],
    ["new", unseen],
  ]);
  const notes = [
    due === 0 && nextDueIn !== null && `The next review is due ${formatDueTime(nextDueIn)}.`,
    summary.truncated &&
      "These are the most probable positions. Start from a later position to train others.",
  ];
  setChildren(
    getElement("drill-progress", HTMLElement),
    createHtml(
      "p",
      { class: "counts" },
      ...groups.map(([name, count]) =>
        createHtml("span", { class: name }, createHtml("b", {}, formatInteger(count)), ` ${name} `),
      ),
    ),
    createHtml(
      "div",
      { class: "meter", "aria-hidden": "true" },
      ...groups.map(([name, count]) => count > 0 && createHtml("span", { class: name, "--count": count })),
    ),
    ...notes.map((note) => note && createHtml("p", { class: "muted" }, note)),
    unsavedReason &&
      createHtml(
        "p",
        { class: "unsaved" },
        `Answers are kept only until the server stops: ${unsavedReason}.`,
      ),
    summary.weak_lines.length > 0 && createHtml("h3", {}, "Weakest lines"),
    createHtml("ol", {}, ...summary.weak_lines.map((weakLine) => createWeakLineItem(weakLine, onSelect))),
  );
}
