// Converts between squares and screen cells: columns and rows from 0 to 7, with the origin at the top left.

/** @import {Side} from "./types.js" */

const kFiles = "abcdefgh";

/**
 * @param {string} square
 * @param {Side} bottom The side shown at the bottom of the board.
 */
export function getCell(square, bottom) {
  const file = kFiles.indexOf(square[0]);
  const rank = Number(square[1]) - 1;
  return bottom === "white" ? { x: file, y: 7 - rank } : { x: 7 - file, y: rank };
}

/**
 * @param {number} x
 * @param {number} y
 * @param {Side} bottom
 * @returns {string | null} Null if (`x`, `y`) is outside the board.
 */
export function getSquareAt(x, y, bottom) {
  if (x < 0 || x >= 8 || y < 0 || y >= 8) return null;
  const [column, row] = [Math.floor(x), Math.floor(y)];
  return bottom === "white" ? kFiles[column] + (8 - row) : kFiles[7 - column] + (row + 1);
}

/** @param {string} uci */
export const getMoveSquares = (uci) => [uci.slice(0, 2), uci.slice(2, 4)];

/**
 * @param {HTMLElement | SVGElement} node
 * @param {{x: number, y: number}} cell
 */
export function setCell(node, { x, y }) {
  node.style.setProperty("--x", String(x));
  node.style.setProperty("--y", String(y));
}
