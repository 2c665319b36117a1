/** @import {Side} from "./types.js" */
import { createHtml, createSvg } from "./dom.js";
import { getCell, getSquareAt, setCell } from "./squares.js";

/** @type {Record<string, string>} */
export const kPieceNames = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/**
 * @param {string} letter A FEN piece letter.
 * @returns {Side}
 */
export const getPieceSide = (letter) => (letter === letter.toUpperCase() ? "white" : "black");

/** @param {string} letter */
export function createPieceImage(letter) {
  const use = createSvg("use", { href: `pieces.svg#${letter.toLowerCase()}` });
  return createSvg("svg", { class: `piece-image ${getPieceSide(letter)}`, "aria-hidden": "true" }, use);
}

/**
 * Returns the FEN piece letter of each occupied square.
 * @param {string} fen
 */
export function parsePiecePlacement(fen) {
  const cells = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (emptyCount) => ".".repeat(Number(emptyCount)));
  /** @type {Map<string, string>} */
  const letters = new Map();
  [...cells].forEach((letter, i) => {
    const square = getSquareAt(i % 8, i / 8, "white");
    if (square && letter !== ".") letters.set(square, letter);
  });
  return letters;
}

/** The piece layer of the board. Elements are reused between positions, so that moves are animated. */
export class Pieces {
  node = createHtml("div", { class: "pieces" });
  /** @type {Map<string, {letter: string, node: SVGElement}>} */
  #bySquare = new Map();

  /** @param {string} square */
  getNodeAt(square) {
    return this.#bySquare.get(square)?.node;
  }

  /**
   * @param {Map<string, string>} letters
   * @param {Side} bottom
   */
  render(letters, bottom) {
    const removedPieces = new Map(
      [...this.#bySquare].filter(([square, { letter }]) => letters.get(square) !== letter),
    );
    for (const square of removedPieces.keys()) this.#bySquare.delete(square);
    for (const [square, letter] of letters) {
      let piece = this.#bySquare.get(square);
      if (!piece) {
        const [from, movedPiece] = [...removedPieces].find(([, other]) => other.letter === letter) ?? [
          "",
          null,
        ];
        removedPieces.delete(from);
        piece = movedPiece ?? { letter, node: this.node.appendChild(createPieceImage(letter)) };
        piece.node.classList.add("piece");
        this.#bySquare.set(square, piece);
      }
      setCell(piece.node, getCell(square, bottom));
    }
    for (const { node } of removedPieces.values()) node.remove();
  }
}
