/** @import {Explorer} from "./explorer.js" */
/** @import {Blunder} from "./types.js" */
import { createHtml, createTableHead, setChildren } from "./dom.js";
import { formatEvaluation, formatInteger, formatMoves } from "./format.js";
import { createLinkedRow } from "./linked_row.js";

/**
 * Renders the blunders derived from the evaluations that `check` stored.
 * @param {HTMLElement} root
 * @param {{checked: boolean, total: number, blunders: Blunder[]}} report
 * @param {Explorer} explorer
 */
export function renderBlunders(root, { checked, total, blunders }, explorer) {
  if (total === 0) {
    const message = checked
      ? ["The stored evaluations show no blunder among the moves of this mode."]
      : [
          "This book has no engine evaluations. ",
          createHtml("code", {}, "bookctl check"),
          " stores the evaluations needed to find blunders.",
        ];
    return setChildren(root, createHtml("p", { class: "empty" }, ...message));
  }
  const rows = blunders.map(({ kind, location, ply, line, san, score, better, refutation }) =>
    createLinkedRow(
      explorer,
      location,
      [formatMoves([san], ply), createHtml("span", { class: "bad" }, kind === "blunder" ? "??" : "?")],
      createHtml(
        "td",
        { class: "numeric", title: refutation && `After ${refutation}` },
        formatEvaluation(score, ply % 2 === 0 ? "white" : "black"),
      ),
      createHtml("td", {}, better),
      createHtml("td", { class: "wrap muted" }, line),
    ),
  );
  setChildren(
    root,
    createHtml(
      "table",
      {},
      createTableHead(["Move"], ["Engine", "numeric", "In pawns, for White"], ["Better"], ["After"]),
      ...rows,
    ),
    total > rows.length &&
      createHtml(
        "p",
        { class: "caption" },
        `The ${rows.length} most probable of ${formatInteger(total)}; bookctl check --all lists the rest.`,
      ),
  );
}
