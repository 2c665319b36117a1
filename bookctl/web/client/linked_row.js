/** @import {Explorer} from "./explorer.js" */
/** @import {LineLocation} from "./types.js" */
import { createHtml, getElement } from "./dom.js";
import { formatUrl } from "./url_state.js";

/**
 * Creates a table row that navigates to `location`. Its first cell is an anchor, so it can open in a new tab.
 * @param {Explorer} explorer
 * @param {LineLocation} location
 * @param {import("./dom.js").Child[]} label
 * @param {HTMLElement[]} cells
 */
export function createLinkedRow(explorer, location, label, ...cells) {
  const link = createHtml("a", { href: formatUrl(location, explorer) }, ...label);
  const handleClick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    explorer.navigateTo(location);
    getElement("board", HTMLElement).scrollIntoView({ block: "nearest" });
  };
  return createHtml(
    "tbody",
    { class: "clickable", click: handleClick },
    createHtml("tr", {}, createHtml("td", {}, link), ...cells),
  );
}
