// A toast: a message shown at the bottom of the window for a few seconds.

import { getElement } from "./dom.js";

const toast = getElement("toast", HTMLElement);
let timer = 0;

/** @param {string} text */
export function showToast(text, isError = false) {
  toast.textContent = text;
  toast.classList.toggle("error", isError);
  clearTimeout(timer);
  timer = setTimeout(() => toast.replaceChildren(), isError ? 8000 : 4000);
}

/** @param {unknown} error */
export const getErrorMessage = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function showError(error) {
  showToast(getErrorMessage(error), true);
}
