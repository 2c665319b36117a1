/** @import {Query} from "./api.js" */
/** @import {Side} from "./types.js" */
import { getJson } from "./api.js";
import { getElement } from "./dom.js";
import { formatCount, formatInteger } from "./format.js";

/** Shows on the Drill button how many positions are due, counted from the starting position. */
export class DueBadge {
  /** @type {Record<Side, number>} */
  #counts = { white: 0, black: 0 };
  #requestCount = 0;

  /** @param {Query} query */
  async update(query) {
    const requestId = ++this.#requestCount;
    // The page reports an unreachable server when it loads a position.
    const counts = await getJson("drill-due", query).catch(() => this.#counts);
    if (requestId !== this.#requestCount) return;
    this.#counts = counts;
    const total = counts.white + counts.black;
    const badge = getElement("drill-due", HTMLElement);
    badge.hidden = total === 0;
    badge.textContent = formatInteger(total);
    badge.title = `${formatCount(total, "position")} due`;
  }

  /**
   * Returns `side`, unless only the other side has due positions.
   * @param {Side} side
   */
  getDueSide(side) {
    const otherSide = side === "white" ? "black" : "white";
    return this.#counts[side] === 0 && this.#counts[otherSide] > 0 ? otherSide : side;
  }
}
