import { createHtml } from "./dom.js";
import { formatInteger, formatPercent } from "./format.js";

/**
 * Creates a stacked bar with one segment for each of `parts`. The stylesheet hides the label of a narrow segment.
 * Returns null if there are no games.
 * @param {[className: string, label: string, gameCount: number][]} parts
 */
export function createResultBar(...parts) {
  const total = parts.reduce((sum, [, , gameCount]) => sum + gameCount, 0);
  if (total === 0) return null;
  const title = parts.map(([, label, gameCount]) => `${label} ${formatInteger(gameCount)}`).join(", ");
  const spans = parts.map(([className, , gameCount]) => {
    const span = createHtml(
      "span",
      { class: className },
      createHtml("small", {}, formatPercent(gameCount / total)),
    );
    span.style.flexGrow = String(gameCount);
    return span;
  });
  return createHtml("div", { class: "bar", role: "img", "aria-label": title, title }, ...spans);
}
