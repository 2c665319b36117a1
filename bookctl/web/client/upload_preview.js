/** @import {EditSender} from "./edit_sender.js" */
/** @import {AddResponse} from "./types.js" */
import { postRequest } from "./api.js";
import { createHtml, createTableHead, getElement, setChildren } from "./dom.js";
import { formatInteger } from "./format.js";
import { getErrorMessage } from "./toast.js";

/** The number of listed changes of each kind, and the factor by which Show more increases it. */
const kInitialLimit = 1000;
const kLimitFactor = 4;

/** @param {AddResponse["changes"]} changes */
function createChangeTable(changes) {
  const body = createHtml("tbody");
  for (const { kind, move, line, before, after } of changes) {
    const rating = [before, after].filter((value) => value !== undefined).join(" → ");
    body.append(
      createHtml(
        "tr",
        {},
        createHtml("td", {}, kind),
        createHtml("th", {}, move),
        createHtml("td", {}, rating),
        createHtml("td", { class: "wrap muted" }, line),
      ),
    );
  }
  return createHtml("table", {}, createTableHead(["Change"], ["Move"], ["Rating"], ["After"]), body);
}

/** The part of the upload dialog that previews annotations with a dry run, and adds them on confirmation. */
export class UploadPreview {
  #dialog = getElement("preview", HTMLDialogElement);
  #side = getElement("preview-side", HTMLSelectElement);
  #accept = getElement("preview-accept", HTMLButtonElement);
  #summary = getElement("preview-summary", HTMLElement);
  #changes = getElement("preview-changes", HTMLElement);
  #editSender;

  /** @param {EditSender} editSender */
  constructor(editSender) {
    this.#editSender = editSender;
  }

  /**
   * @param {File} file
   * @param {string} side The repertoire's side, or an empty string for annotated games.
   */
  setFile(file, side) {
    this.#side.value = side;
    this.#side.onchange = () => this.#loadPreview(file);
    this.#loadPreview(file);
  }

  /**
   * @param {File} file
   * @param {number} limit
   * @param {string} [conflictMessage] Why the previous preview could not be applied.
   */
  async #loadPreview(file, limit = kInitialLimit, conflictMessage) {
    const query = { name: file.name, side: this.#side.value };
    // Each preview creates its own status element, so a detached element identifies a stale response.
    const status = createHtml("span", {}, "Reading…");
    this.#accept.disabled = true;
    setChildren(this.#summary, status);
    // Show more keeps the rows until it replaces them, and thereby the scroll position.
    if (limit === kInitialLimit) setChildren(this.#changes);
    try {
      /** @type {AddResponse} */
      const response = await postRequest(
        "add-file",
        { ...query, limit: String(limit), "dry-run": "yes" },
        file,
      );
      if (!status.isConnected) return;
      setChildren(status, response.summary);
      const { revision, warning, changes, first_errors: firstErrors } = response;
      const notes = [
        conflictMessage && `${conflictMessage}. This is a new preview.`,
        warning,
        ...firstErrors.map((message) => `Skipped: ${message}`),
      ];
      const totalCount =
        response.new_moves + response.changed_ratings + response.transpositions + response.error_count;
      const omittedCount = totalCount - changes.length - firstErrors.length;
      const showMore = () => this.#loadPreview(file, kLimitFactor * limit);
      setChildren(
        this.#changes,
        ...notes.map((text) => text && createHtml("p", { class: "bad" }, text)),
        changes.length > 0 && createChangeTable(changes),
        omittedCount > 0 &&
          createHtml(
            "p",
            { class: "muted" },
            `… and ${formatInteger(omittedCount)} more `,
            createHtml("button", { click: showMore }, "Show more"),
          ),
      );
      this.#accept.onclick = () =>
        this.#addFile(file, { ...query, revision, "hide-lower": warning && "yes" });
      this.#accept.disabled = false;
    } catch (error) {
      setChildren(status, createHtml("span", { class: "bad" }, getErrorMessage(error)));
    }
  }

  /**
   * @param {File} file
   * @param {import("./api.js").Query & {revision: string}} query
   */
  async #addFile(file, query) {
    await this.#editSender.waitUntilIdle();
    const { conflictMessage } = await this.#editSender.submit("add-file", query, file);
    if (!conflictMessage || this.#dialog.open) return;
    this.#dialog.showModal();
    this.#loadPreview(file, kInitialLimit, conflictMessage);
  }
}
