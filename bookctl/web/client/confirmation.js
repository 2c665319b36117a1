// A modal dialog that asks before an edit. Cancel has the focus, so a stray Enter declines.

import { getElement } from "./dom.js";

/**
 * @param {string} title
 * @param {string} text
 * @param {string} acceptLabel
 * @returns {Promise<boolean>} Whether the user accepted.
 */
export function requestConfirmation(title, text, acceptLabel) {
  const dialog = getElement("confirmation", HTMLDialogElement);
  getElement("confirmation-title", HTMLElement).textContent = title;
  getElement("confirmation-text", HTMLElement).textContent = text;
  getElement("confirmation-accept", HTMLElement).textContent = acceptLabel;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onsubmit = ({ submitter }) => resolve(submitter?.id === "confirmation-accept");
    // This event is deferred, so that of the previous confirmation can arrive while this one is open.
    dialog.onclose = () => dialog.open || resolve(false);
  });
}
