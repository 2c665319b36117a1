/** @import {Draft} from "./draft_store.js" */
/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {BookMove, Move, View} from "./types.js" */
import { createHtml, setChildren } from "./dom.js";
import { loadDraft, saveDraft } from "./draft_store.js";

/**
 * @param {string} label
 * @param {import("./dom.js").Attributes} attributes
 */
const createButton = (label, attributes) => createHtml("button", { type: "button", ...attributes }, label);

/** The edit form of one move. It outlives the table rows, so that a refresh does not disturb typing. */
export class MoveEditor {
  #rating = createHtml("input", { inputmode: "decimal", autocomplete: "off", "aria-label": "Rating" });
  #slider = createHtml("input", {
    type: "range",
    min: 0,
    max: 7.5,
    step: 0.25,
    tabindex: -1,
    "aria-hidden": "true",
  });
  #comment = createHtml("textarea", { rows: 2, placeholder: "Comment", "aria-label": "Comment" });
  #notes = createHtml("div", { class: "notes", role: "status" });
  #ratingButtons = createHtml("span", { class: "buttons" });
  #removeButton = createButton("Remove", {
    class: "danger",
    title: "Also removes the positions that only this move reaches",
    click: () => this.#submit("remove"),
  });
  /** @type {Draft} */
  #draft;
  #view;
  #move;
  #explorer;
  #editSender;
  #onClose;

  /**
   * @param {View} view
   * @param {Move} move A legal move in `view`.
   * @param {Explorer} explorer
   * @param {EditSender} editSender
   * @param {() => void} onClose
   */
  constructor(view, move, explorer, editSender, onClose) {
    this.#view = view;
    this.#move = move;
    this.#explorer = explorer;
    this.#editSender = editSender;
    this.#onClose = onClose;
    this.#draft = loadDraft(view, move.uci) ?? { revision: view.revisions.moves[move.uci] };
    // Setting the base clears the move's learning, so the draft has a rating only if the user edited it.
    this.#rating.oninput = () => this.#updateDraft({ rating: (this.#slider.value = this.#rating.value) });
    this.#slider.oninput = () => this.#updateDraft({ rating: (this.#rating.value = this.#slider.value) });
    this.#comment.oninput = () => this.#updateDraft({ comment: this.#comment.value });
    this.form = createHtml(
      "form",
      {
        class: "editor",
        tabindex: -1,
        "aria-label": `Edit ${move.san}`,
        submit: (event) => {
          event.preventDefault();
          this.#save(this.#draft.rating?.trim());
        },
        keydown: (event) => {
          if (event.key === "Escape") this.#close();
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
            this.#save(this.#draft.rating?.trim());
        },
      },
      createHtml("label", {}, "Base rating", this.#rating, this.#slider),
      this.#comment,
      this.#notes,
      createHtml(
        "div",
        { class: "buttons" },
        this.#ratingButtons,
        this.#removeButton,
        createButton("Cancel", { click: () => this.#close() }),
        createButton("Save", { type: "submit", class: "primary" }),
      ),
    );
    this.setView(view);
  }

  get hasUnsavedInput() {
    return this.#draft.rating !== undefined || this.#draft.comment !== undefined;
  }

  focusRating() {
    this.#rating.focus();
    this.#rating.select();
  }

  /**
   * Shows the move's current data in the fields that the user has not edited.
   * @param {View} view Has the same position as the previous view.
   */
  setView(view) {
    this.#view = view;
    const move = this.#bookMove;
    this.#slider.value = this.#rating.value =
      this.#draft.rating ?? (move?.banned ? "ban" : String(move?.base ?? 0));
    this.#comment.value = this.#draft.comment ?? move?.comment ?? "";
    this.#removeButton.disabled = !move || move.layer > 0;
    const { conflictMessage } = this.#draft;
    setChildren(
      this.#notes,
      conflictMessage &&
        createHtml("p", { class: "bad" }, `${conflictMessage}. Repeat the edit to apply it anyway.`),
      !move && createHtml("p", { class: "muted" }, `${this.#move.san} is no longer in the book.`),
      Boolean(move?.layer) &&
        createHtml(
          "p",
          { class: "muted" },
          "These moves come from a lower layer. A rating above 0 hides the others.",
        ),
    );
    setChildren(
      this.#ratingButtons,
      move?.banned
        ? createButton("Unban", {
            title: "Restore the earlier rating and learning",
            click: () => this.#save("unban"),
          })
        : createButton("Ban", { title: "Never play it", click: () => this.#save("ban") }),
      move?.source === "hand" &&
        !move.placeholder &&
        !move.banned &&
        createButton("Clear", { title: "Clear the manual rating", click: () => this.#save("clear") }),
    );
  }

  /** @returns {BookMove | undefined} */
  get #bookMove() {
    return this.#view.moves.find(({ uci }) => uci === this.#move.uci);
  }

  /** @param {Partial<Draft>} change */
  #updateDraft(change) {
    Object.assign(this.#draft, change);
    saveDraft(this.#view, this.#move.uci, this.hasUnsavedInput ? this.#draft : null);
  }

  /** @param {string | undefined} rating */
  #save(rating) {
    const comment = this.#draft.comment === this.#bookMove?.comment ? undefined : this.#draft.comment;
    if (rating === undefined && comment === undefined) this.#close();
    else this.#submit("set", JSON.stringify({ rating, comment }));
  }

  /**
   * @param {string} endpoint
   * @param {string} [body]
   */
  async #submit(endpoint, body) {
    const { uci } = this.#move;
    const query = { move: uci, revision: this.#draft.revision };
    if (this.#comment.readOnly) return;
    // Text that is typed while the request is pending would be lost when the editor closes.
    this.#comment.readOnly = this.#rating.readOnly = true;
    const { isApplied, conflictMessage } = await this.#editSender.submit(endpoint, query, body);
    this.#comment.readOnly = this.#rating.readOnly = false;
    if (isApplied) return this.#close();
    const { view } = this.#explorer;
    if (!conflictMessage || view?.key !== this.#view.key) return;
    // The user now sees the conflicting change, so a second submission may overwrite it.
    this.#updateDraft({ revision: view.revisions.moves[uci], conflictMessage });
    this.setView(view);
    this.form.focus();
  }

  #close() {
    saveDraft(this.#view, this.#move.uci, null);
    this.#onClose();
  }
}
