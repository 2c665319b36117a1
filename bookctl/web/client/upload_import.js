/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {ImportProgress, ImportResponse} from "./types.js" */
import { getJson, postRequest } from "./api.js";
import { createHtml, getElement, setChildren } from "./dom.js";
import { formatCount, formatInteger } from "./format.js";
import { showError } from "./toast.js";

const kPollIntervalMs = 150;
const kPhaseLabels = { uploading: "Uploading…", reading: "Reading…", writing: "Writing the book…" };

/**
 * Returns the messages about the parts of the file that were not imported.
 * @param {ImportResponse} response
 */
function listWarnings(response) {
  const omittedCount = response.error_count - response.first_errors.length;
  return [
    response.annotated_files.length > 0 &&
      "Most moves are in variations, which an import ignores. To keep them, undo it and add the file as a repertoire.",
    ...[...response.skipped_books, ...response.first_errors].map((message) => `Skipped: ${message}`),
    omittedCount > 0 && `… and ${formatInteger(omittedCount)} more`,
  ].filter((text) => text !== false);
}

/** The part of the upload dialog that imports games or a book, and shows the progress. */
export class UploadImport {
  isRunning = false;
  #dialog = getElement("preview", HTMLDialogElement);
  #choices = getElement("upload-choices", HTMLFieldSetElement);
  #storeGames = getElement("import-store-games", HTMLInputElement);
  #progress = getElement("import-progress", HTMLProgressElement);
  #status = getElement("import-status", HTMLElement);
  #warnings = getElement("import-warnings", HTMLElement);
  #start = getElement("import-start", HTMLButtonElement);
  #cancel = getElement("import-cancel", HTMLButtonElement);
  /** The request is sent after a progress report, which shows that the server has started the import. */
  #isCancelRequested = false;
  #explorer;
  #editSender;

  /**
   * @param {Explorer} explorer
   * @param {EditSender} editSender
   */
  constructor(explorer, editSender) {
    this.#explorer = explorer;
    this.#editSender = editSender;
    this.#cancel.onclick = () => (this.isRunning ? (this.#isCancelRequested = true) : this.#dialog.close());
    this.#dialog.addEventListener("cancel", (event) => {
      if (!this.isRunning) return;
      event.preventDefault();
      this.#isCancelRequested = true;
    });
  }

  /**
   * @param {File} file
   * @param {boolean} isBook
   */
  setFile(file, isBook) {
    // A book that has imported games without storing them needs all of them again.
    const book = this.#explorer.view?.book;
    const canStartStoring = !isBook && book?.games === 0 && !book.stores_games;
    getElement("import-options", HTMLElement).hidden = !canStartStoring;
    this.#storeGames.checked = canStartStoring;
    setChildren(this.#status, isBook && "Its moves are merged into this book. You can undo that.");
    setChildren(this.#warnings);
    this.#cancel.textContent = "Cancel";
    this.#start.hidden = false;
    this.#start.onclick = () => this.#importFile(file);
  }

  /** @param {File} file */
  async #importFile(file) {
    this.#setRunning(true);
    await this.#editSender.waitUntilIdle();
    const query = {
      name: file.name,
      revision: this.#explorer.view?.revisions.history ?? "",
      "store-games": this.#storeGames.checked ? "yes" : "",
    };
    const pollController = new AbortController();
    this.#pollProgress(pollController.signal);
    const { response, errorMessage } = await this.#editSender.submit("import", query, file);
    pollController.abort();
    this.#setRunning(false);
    if (!response)
      return setChildren(this.#status, errorMessage && createHtml("span", { class: "bad" }, errorMessage));
    const warnings = listWarnings(response);
    if (warnings.length === 0) return this.#dialog.close();
    setChildren(getElement("preview-title", HTMLElement), `Imported ${file.name}`);
    setChildren(this.#status, response.summary);
    setChildren(this.#warnings, ...warnings.map((text) => createHtml("p", { class: "bad" }, text)));
    this.#choices.hidden = this.#start.hidden = getElement("import-options", HTMLElement).hidden = true;
    this.#cancel.textContent = "Close";
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    this.isRunning = this.#start.disabled = this.#choices.disabled = this.#storeGames.disabled = isRunning;
    this.#isCancelRequested = false;
    this.#progress.hidden = !isRunning;
    this.#progress.removeAttribute("value");
    setChildren(this.#status, isRunning && kPhaseLabels.uploading);
    this.#cancel.focus();
  }

  /** @param {AbortSignal} signal */
  async #pollProgress(signal) {
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, kPollIntervalMs));
      // The import request reports a failure of the server.
      /** @type {ImportProgress | null} */
      const progress = await getJson("import-progress", {}).catch(() => null);
      if (!progress || signal.aborted) continue;
      const { phase, done, total, games } = progress;
      if (total > 0) this.#progress.value = done / total;
      else this.#progress.removeAttribute("value");
      setChildren(this.#status, kPhaseLabels[phase], games > 0 && ` ${formatCount(games, "game")}`);
      if (!this.#isCancelRequested) continue;
      setChildren(this.#status, "Cancelling…");
      await postRequest("cancel-import", {}).catch(showError);
    }
  }
}
