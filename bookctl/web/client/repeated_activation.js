/** The controls that edit the book, and those that are replaced by others when they are activated. */
const kSelector =
  ".edit-control, .editor button, dialog button:not([data-repeatable]), .clickable > tr:first-child, .clickable .comment, .icicle, .transposing-moves, .chip";

/** Discards the second click of a double click and the repeats of a held Enter key on the controls of `kSelector`. */
export function suppressRepeatedActivation() {
  /** @param {Event} event */
  const suppress = (event) => {
    if (!(event.target instanceof Element && event.target.closest(kSelector))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && suppress(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && suppress(event), true);
}
