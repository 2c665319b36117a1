// The opening name above the move table, and the prompts for an empty book and for a line that is not in the book.

/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
import { createHtml, getElement, setChildren } from "./dom.js";
import { formatMoves } from "./format.js";

/**
 * @param {Explorer} explorer
 * @param {EditSender} editSender
 * @param {() => boolean} isInOpenGame A stored game continues past the book's depth, which needs no prompt.
 */
export function mountHeading(explorer, editSender, isInOpenGame) {
  getElement("add-line", HTMLElement).onclick = () => editSender.addLine();
  explorer.subscribe(({ book, opening, location, line, first_ply: firstPly, turn, moves }) => {
    const isStart = line.length === 0 && !location.fen;
    const fallbackName = isStart ? "Starting position" : `${turn === "white" ? "White" : "Black"} to move`;
    const eco = opening?.eco && createHtml("span", { class: "eco" }, `${opening.eco} `);
    setChildren(getElement("opening", HTMLElement), eco, opening ? opening.name : fallbackName);
    document.title = [opening?.name ?? formatMoves(location.moves, firstPly), book.name]
      .filter(Boolean)
      .join(" · ");

    document.body.classList.toggle("empty-book", book.positions === 0 && !book.read_only);

    const firstMissingIndex = line.findIndex((ply) => !ply.in_book);
    // A one-sided book omits the opponent's moves. If it is read-only, report that only where the line ends.
    const isMissing =
      line.at(-1)?.in_book === false && (moves.length === 0 || !book.read_only) && !isInOpenGame();
    getElement("missing", HTMLElement).hidden = !isMissing;
    const missingMoves = formatMoves(location.moves.slice(firstMissingIndex), firstPly + firstMissingIndex);
    setChildren(
      getElement("missing-text", HTMLElement),
      createHtml("b", {}, missingMoves),
      " is not in the book.",
    );
  });
}
