/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {View} from "./types.js" */
import { requestConfirmation } from "./confirmation.js";
import { getElement } from "./dom.js";

/** The Undo or the Redo button. It acts only on the change that its tooltip named. */
export class HistoryButton {
  /**
   * The view when the pointer was pressed. That click may also focus the window, which refreshes the view.
   * @type {View | null}
   */
  #pressedView = null;
  #action;
  #label;
  #explorer;
  #editSender;

  /**
   * @param {"undo" | "redo"} action
   * @param {Explorer} explorer
   * @param {EditSender} editSender
   */
  constructor(action, explorer, editSender) {
    const button = getElement(action, HTMLButtonElement);
    this.#action = action;
    this.#label = action === "undo" ? "Undo" : "Redo";
    this.#explorer = explorer;
    this.#editSender = editSender;
    button.onpointerdown = () => (this.#pressedView = explorer.view);
    button.onclick = (event) => {
      const isPointerClick = event.detail > 0;
      if (!isPointerClick) return this.activateByKeyboard();
      // Otherwise a later Enter or Space would activate the button again.
      button.blur();
      return this.#submit(this.#pressedView);
    };
    explorer.subscribe(({ book }) => {
      button.disabled = !this.#isEnabled;
      button.title = book[action] === null ? `Nothing to ${action}` : `${this.#label}: ${book[action]}`;
    });
  }

  /** A keyboard user sees no tooltip, so this asks first if the change was not made in this tab. */
  async activateByKeyboard() {
    const { view } = this.#explorer;
    const command = view?.book[this.#action];
    if (!command || !this.#isEnabled) return;
    const title = `${this.#label} this change?`;
    if (this.#editSender.isOwnCommand(command) || (await requestConfirmation(title, command, this.#label)))
      await this.#submit(view);
  }

  get #isEnabled() {
    const book = this.#explorer.view?.book;
    return Boolean(book?.[this.#action]) && !book?.read_only && !document.body.classList.contains("drilling");
  }

  /** @param {View | null} view */
  async #submit(view) {
    if (view) await this.#editSender.submit(this.#action, { revision: view.revisions.history });
  }
}
