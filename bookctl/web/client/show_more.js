// The length of a list that the server limits.

import { createHtml } from "./dom.js";

export const kInitialRowLimit = "25";
/** The server rejects a higher limit. */
const kMaxRowLimit = 1600;

/**
 * Returns null if no more rows can be shown.
 * @param {number} rowCount
 * @param {number} totalCount
 * @param {(limit: string) => void} onClick
 */
export function createShowMoreButton(rowCount, totalCount, onClick) {
  if (rowCount >= Math.min(totalCount, kMaxRowLimit)) return null;
  const click = () => onClick(String(Math.min(4 * rowCount, kMaxRowLimit)));
  return createHtml("button", { class: "plain link more", click }, "Show more");
}
