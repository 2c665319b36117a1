// The dialog that opens a Chess960 start position by its number.

/** @import {Explorer} from "./explorer.js" */
import { getJson } from "./api.js";
import { getElement } from "./dom.js";
import { showError } from "./toast.js";

/** @param {Explorer} explorer */
export function mountChess960Dialog(explorer) {
  const dialog = getElement("chess960", HTMLDialogElement);
  const number = getElement("chess960-number", HTMLInputElement);
  const selectRandomNumber = () =>
    (number.valueAsNumber = Math.floor(Math.random() * (Number(number.max) + 1)));
  getElement("show-chess960", HTMLElement).onclick = () => {
    selectRandomNumber();
    dialog.showModal();
    number.select();
  };
  getElement("chess960-random", HTMLElement).onclick = selectRandomNumber;
  getElement("chess960-cancel", HTMLElement).onclick = () => dialog.close();
  dialog.onsubmit = () =>
    getJson("chess960", { number: String(number.valueAsNumber) }).then(
      (location) => explorer.startFrom(location),
      showError,
    );
}
