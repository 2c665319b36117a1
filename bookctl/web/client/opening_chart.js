/** @import {Explorer} from "./explorer.js" */
/** @import {OpeningResults} from "./types.js" */
import { createHtml, createTableHead, setChildren } from "./dom.js";
import { formatInteger, formatPercent } from "./format.js";
import { createLinkedRow } from "./linked_row.js";
import { createResultBar } from "./result_bar.js";

/**
 * Renders the learner's score in each opening.
 * @param {HTMLElement} root
 * @param {OpeningResults[]} openings
 * @param {Explorer} explorer
 */
export function renderOpenings(root, openings, explorer) {
  if (openings.length === 0) {
    const message = [
      "The learner's score in each opening appears here after ",
      createHtml("code", {}, "bookctl learn"),
      ".",
    ];
    return setChildren(root, createHtml("p", { class: "empty" }, ...message));
  }
  const rows = openings.map(({ name, side, wins, draws, losses, location }) => {
    const games = wins + draws + losses;
    const score = (wins + draws / 2) / games;
    const sideMarker = createHtml("span", {
      class: `side-marker ${side}`,
      role: "img",
      "aria-label": `As ${side}`,
      title: `As ${side}`,
    });
    return createLinkedRow(
      explorer,
      location,
      [sideMarker, createHtml("span", { class: "wrap" }, name)],
      createHtml("td", { class: "numeric" }, formatInteger(games)),
      createHtml(
        "td",
        { class: `numeric ${score > 0.5 ? "good" : score < 0.5 ? "bad" : ""}` },
        formatPercent(score),
      ),
      createHtml(
        "td",
        { class: "results" },
        createResultBar(["win", "won", wins], ["draw", "drew", draws], ["loss", "lost", losses]),
      ),
    );
  });
  const head = createTableHead(
    ["The learner's opening"],
    ["Games", "numeric"],
    ["Score", "numeric"],
    ["Won / Drew / Lost"],
  );
  setChildren(root, createHtml("table", {}, head, ...rows));
}
