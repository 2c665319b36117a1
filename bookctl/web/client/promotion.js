/** @import {LegalMove, Side} from "./types.js" */
import { createHtml } from "./dom.js";
import { createPieceImage, kPieceNames } from "./pieces.js";

/**
 * Shows the four promotion pieces over the board, from the promotion square toward the center.
 * @param {HTMLElement} board
 * @param {LegalMove[]} moves
 * @param {{x: number, y: number}} cell
 * @param {Side} mover
 * @returns {Promise<LegalMove | undefined>} The selected move, or undefined if the user cancels.
 */
export function promptForPromotion(board, moves, { x, y }, mover) {
  return new Promise((resolve) => {
    const selectPiece = (/** @type {string | undefined} */ letter) => {
      overlay.remove();
      resolve(moves.find((move) => move.uci[4] === letter));
    };
    const buttons = [..."qnrb"].map((letter, i) =>
      createHtml(
        "button",
        { value: letter, "aria-label": kPieceNames[letter], "--x": x, "--y": y === 0 ? i : 7 - i },
        createPieceImage(mover === "white" ? letter.toUpperCase() : letter),
      ),
    );
    const overlay = createHtml(
      "div",
      {
        class: "promotion",
        role: "dialog",
        "aria-label": "Promote to",
        click: (event) => selectPiece(event.target.closest("button")?.value),
        keydown: (event) => {
          event.stopPropagation();
          if (event.key === "Escape") selectPiece(undefined);
        },
      },
      ...buttons,
    );
    board.append(overlay);
    buttons[0].focus();
  });
}
