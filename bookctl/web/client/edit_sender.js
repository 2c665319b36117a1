/** @import {Query} from "./api.js" */
/** @import {Explorer} from "./explorer.js" */
import { HttpError, kConflictStatus, kPreconditionRequiredStatus, postRequest } from "./api.js";
import { requestConfirmation } from "./confirmation.js";
import { getErrorMessage, showError, showToast } from "./toast.js";

/**
 * @typedef {object} EditResult
 * @property {boolean} isApplied
 * @property {any} [response] The server's response to an applied edit.
 * @property {string} [errorMessage] Set for any failure.
 * @property {string} [conflictMessage] Set for a conflict.
 */

/** Sends edits to the server, one at a time. */
export class EditSender {
  /** @type {Promise<EditResult> | null} */
  #pendingEdit = null;
  /** @type {Set<string>} */
  #ownCommands = new Set();
  #explorer;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
  }

  /**
   * Returns whether this tab has made, undone or redone the change that is logged as `command`.
   * @param {string} command
   */
  isOwnCommand(command) {
    return this.#ownCommands.has(command);
  }

  async waitUntilIdle() {
    while (this.#pendingEdit) await this.#pendingEdit;
  }

  /**
   * Posts an edit for the current position, then refreshes the view and shows the summary or the error. Does
   * nothing while another edit is pending.
   * @param {string} endpoint
   * @param {Query & {revision: string}} query
   * @param {BodyInit} [body]
   * @returns {Promise<EditResult>}
   */
  async submit(endpoint, query, body) {
    if (this.#pendingEdit) return { isApplied: false };
    document.body.classList.add("busy");
    this.#pendingEdit = this.#send(endpoint, { ...this.#explorer.query, ...query }, body).finally(() => {
      this.#pendingEdit = null;
      document.body.classList.remove("busy");
    });
    return this.#pendingEdit;
  }

  /** Adds the moves of the current line that the book lacks. */
  async addLine() {
    const { view } = this.#explorer;
    if (view) await this.submit("add-line", { revision: view.revisions.line });
  }

  /**
   * @param {string} endpoint
   * @param {Query} query
   * @param {BodyInit} [body]
   * @returns {Promise<EditResult>}
   */
  async #send(endpoint, query, body) {
    try {
      const response = await postRequest(endpoint, query, body);
      this.#ownCommands.add(response.command);
      await this.#explorer.refresh();
      showToast(response.summary);
      return { isApplied: true, response };
    } catch (error) {
      if (error instanceof HttpError && error.status === kPreconditionRequiredStatus) {
        if (await requestConfirmation("Hide the lower book's moves?", error.message, "Hide them"))
          return this.#send(endpoint, { ...query, "hide-lower": "yes" }, body);
      } else if (error instanceof HttpError && error.status === kConflictStatus) {
        const conflictMessage = `Not applied: ${error.message}`;
        await this.#explorer.refresh();
        showError(conflictMessage);
        return { isApplied: false, conflictMessage, errorMessage: conflictMessage };
      } else {
        showError(error);
        return { isApplied: false, errorMessage: getErrorMessage(error) };
      }
      return { isApplied: false };
    }
  }
}
