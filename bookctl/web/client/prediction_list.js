// The model's predictions, below the move table in a position where no book move qualifies.

/** @import {Explorer} from "./explorer.js" */
/** @import {Prediction} from "./types.js" */
import { createHtml } from "./dom.js";
import { createMeter } from "./move_cells.js";

/**
 * @param {Explorer} explorer
 * @param {Prediction[]} predictions Likeliest first; not empty.
 * @param {(uci: string | null) => void} onHighlight
 */
export function createPredictionList(explorer, predictions, onHighlight) {
  const buttons = predictions.map(({ san, uci, probability }) =>
    createHtml(
      "button",
      {
        class: "plain",
        "data-prediction": san,
        click: () => explorer.playMove(san),
        pointerenter: () => onHighlight(uci),
        pointerleave: () => onHighlight(null),
        focus: () => onHighlight(uci),
        blur: () => onHighlight(null),
      },
      createHtml("b", {}, san),
      createMeter(probability, predictions[0].probability),
    ),
  );
  return createHtml(
    "section",
    { class: "predictions", "aria-label": "Predictions" },
    createHtml(
      "p",
      { class: "muted" },
      createHtml("span", { class: "badge" }, "Predictions"),
      " What the model expects a player to play. These are not book moves.",
    ),
    createHtml("div", { class: "prediction-list" }, ...buttons),
  );
}
