// Formats numbers and moves.

const kMateThreshold = 31000;
const integerFormat = new Intl.NumberFormat("en");

/** @param {number} number */
export const formatInteger = (number) => integerFormat.format(number);

/**
 * @param {number} number
 * @param {string} noun
 */
export const formatCount = (number, noun) => `${formatInteger(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} fraction */
export const formatPercent = (fraction, decimals = 0) => `${(100 * fraction).toFixed(decimals)}%`;

/** @param {number} number */
export const formatSigned = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;

/**
 * Formats `centipawns`, which is relative to `mover`, in pawns from White's point of view.
 * @param {number} centipawns
 * @param {import("./types.js").Side} mover
 */
export function formatEvaluation(centipawns, mover) {
  const forWhite = mover === "white" ? centipawns : -centipawns;
  if (Math.abs(forWhite) > kMateThreshold) return forWhite > 0 ? "+mate" : "−mate";
  return forWhite === 0 ? "0.00" : formatSigned(forWhite / 100);
}

/** @param {number} ply Zero-based. */
export const formatMoveNumber = (ply) => `${Math.floor(ply / 2) + 1}${ply % 2 === 0 ? "." : "…"}`;

/**
 * Formats `moves` with move numbers, as in `2…d6 3.d4`.
 * @param {string[]} moves
 * @param {number} firstPly
 */
export function formatMoves(moves, firstPly) {
  const hasNumber = (/** @type {number} */ i) => i === 0 || (firstPly + i) % 2 === 0;
  return moves.map((san, i) => (hasNumber(i) ? formatMoveNumber(firstPly + i) : "") + san).join(" ");
}

/**
 * Formats a PGN date without its unknown parts: `2014.03.??` becomes `2014-03`.
 * @param {string | null | undefined} date
 */
export const formatDate = (date) => (date ?? "").replace(/\.?\?.*/, "").replaceAll(".", "-");

/** @param {string} result A PGN result. */
export const formatResult = (result) => result.replaceAll("1/2", "½").replace("-", "–");
