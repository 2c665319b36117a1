/** @import {EditSender} from "./edit_sender.js" */
/** @import {Explorer} from "./explorer.js" */
/** @import {BookMove, Move, View} from "./types.js" */
import { createAnnotationText } from "./annotations.js";
import { getJson } from "./api.js";
import { BackgroundRequest } from "./background_request.js";
import { createHtml, createIcon, createTableHead, getElement, setChildren } from "./dom.js";
import { loadDraft } from "./draft_store.js";
import { formatInteger } from "./format.js";
import {
  createChanceCell,
  createEngineCell,
  createGameCells,
  createRatingCell,
  createStatisticCells,
} from "./move_cells.js";
import { MoveEditor } from "./move_editor.js";
import { createPredictionList } from "./prediction_list.js";
import { showError } from "./toast.js";

const kColumnCount = 11;
/** Counting loads the whole book into the server's memory, so a larger book is counted only on request. */
const kMaxAutoCountPositions = 5_000_000;

/** The table of book moves in the current position. */
export class MoveTable {
  #root = getElement("moves", HTMLElement);
  #countRequest = new BackgroundRequest();
  #isCountRequested = false;
  /** The data of the rendered rows, so that a refresh with identical data keeps them. */
  #rendered = { key: "", moves: "" };
  /** @type {Map<string, {row: HTMLElement, playButton: HTMLElement, editButton: HTMLElement, positionsCell: HTMLElement}>} */
  #rows = new Map();
  /** @type {Map<string, MoveEditor>} The open editors of the current position, by UCI move. */
  #editors = new Map();
  #explorer;
  #editSender;
  #onHighlight;

  /**
   * @param {Explorer} explorer
   * @param {EditSender} editSender
   * @param {(uci: string | null) => void} onHighlight
   */
  constructor(explorer, editSender, onHighlight) {
    this.#editSender = editSender;
    this.#explorer = explorer;
    this.#onHighlight = onHighlight;
    explorer.subscribe((view) => {
      this.#render(view);
      this.#loadPositionCounts(view);
    });
  }

  /** @param {1 | -1} direction */
  focusNext(direction) {
    const rows = [...this.#rows.values()];
    const index = rows.findIndex(({ row }) => row.contains(document.activeElement));
    rows.at(index < 0 ? Math.min(direction, 0) : (index + direction) % rows.length)?.playButton.focus();
  }

  /** The row that contains the focused element, if any. */
  get focusedRow() {
    return [...this.#rows.values()].find(({ row }) => row.contains(document.activeElement));
  }

  /** Plays the focused move unless that would discard later moves of the line. Returns whether it did. */
  playFocusedAtEnd() {
    const button = this.#explorer.isAtEnd && this.focusedRow?.playButton;
    if (button) button.click();
    return Boolean(button);
  }

  /** Opens an editor but focuses none of its fields, because the key E may be the start of a typed move. */
  editFocused() {
    const { view } = this.#explorer;
    if (!view || view.book.read_only || document.body.classList.contains("drilling")) return;
    const move = view.moves.find(({ uci }) => this.#rows.get(uci) === this.focusedRow) ?? view.moves[0];
    if (move) this.#openEditor(view, move).form.focus();
  }

  /** Closes the editors that have no unsaved input. */
  closeUnusedEditors() {
    for (const [uci, editor] of this.#editors) if (!editor.hasUnsavedInput) this.#removeEditor(uci);
  }

  /** @param {View} view */
  #render(view) {
    const emptyMessage = this.#getEmptyMessage(view);
    const { predictions = [] } = view;
    const moves = JSON.stringify([
      view.moves,
      view.transposing_moves,
      predictions,
      view.annotation.comment,
      emptyMessage,
    ]);
    if (view.key === this.#rendered.key && moves === this.#rendered.moves) return;
    if (view.key !== this.#rendered.key) {
      this.#root.scrollTop = 0;
      this.#editors.clear();
    }
    const focused = document.activeElement;
    this.#rendered = { key: view.key, moves };
    const hadFocus = this.focusedRow?.playButton.matches(":focus-visible");
    this.#rows.clear();
    this.#root.classList.toggle(
      "has-elos",
      view.moves.some((move) => move.average_elo || move.performance),
    );
    this.#root.classList.toggle(
      "has-evaluations",
      view.moves.some(({ score }) => score),
    );
    const transposingButtons = view.transposing_moves.map(({ san }) =>
      createHtml("button", { click: () => this.#explorer.playMove(san) }, san),
    );
    setChildren(
      this.#root,
      view.moves.length > 0
        ? createHtml(
            "table",
            {},
            this.#createHead(view),
            ...view.moves.map((move) => this.#createRow(view, move)),
          )
        : createHtml("p", { class: "empty" }, emptyMessage),
      view.annotation.comment && createHtml("p", { class: "position-comment" }, view.annotation.comment),
      transposingButtons.length > 0 &&
        createHtml(
          "p",
          { class: "transposing-moves" },
          createHtml("span", { class: "muted" }, "The book continues after"),
          ...transposingButtons,
        ),
      predictions.length > 0 && createPredictionList(this.#explorer, predictions, this.#onHighlight),
    );
    if (hadFocus) this.focusNext(1);
    for (const move of view.book.read_only ? [] : view.legal_moves) {
      this.#editors.get(move.uci)?.setView(view);
      if (this.#editors.has(move.uci) || loadDraft(view, move.uci)) this.#showEditor(view, move);
    }
    if (focused instanceof HTMLElement && focused.closest(".editor")) focused.focus();
  }

  /** @param {View} view */
  #getEmptyMessage(view) {
    if (view.legal_moves.length === 0) return view.check ? "Checkmate." : "Stalemate.";
    return this.#explorer.isFiltered
      ? "No game that passes the filters has a move here."
      : "The book has no move here.";
  }

  /** @param {View} view */
  #createHead(view) {
    const requestCount = () => {
      this.#isCountRequested = true;
      this.#loadPositionCounts(view);
    };
    const positionsLabel = this.#shouldCountPositions(view)
      ? "Positions"
      : createHtml("button", { class: "plain", click: requestCount }, "Count positions");
    return createTableHead(
      ["Move", "move"],
      ["Rating", "rating", "The rating, then the source of its base and the learning adjustment"],
      ["Chance", "chance", "How often the book plays it in this mode and policy"],
      ["Games", "games numeric"],
      ["White / Draw / Black", "results"],
      ["Elo", "statistic elo numeric", "The average Elo of the players who played the move"],
      ["Perf.", "statistic performance numeric", "Their performance rating with the move"],
      ["Year", "statistic year numeric", "The last year in which the move was played"],
      ["Engine", "engine numeric", "In pawns, for White"],
      [positionsLabel, "positions numeric", "Book positions reachable after the move"],
      ["", "edit"],
    );
  }

  /**
   * @param {View} view
   * @param {BookMove} move
   */
  #createRow(view, move) {
    const playButton = createHtml("button", { class: "plain play" }, move.san);
    const editButton = createHtml(
      "button",
      {
        class: "plain edit-control",
        "aria-label": `Edit ${move.san}`,
        title: "Rate, ban, comment or remove",
      },
      createIcon("edit"),
    );
    const positionsCell = createHtml("td", { class: "positions numeric muted" });
    const symbols = move.symbols && createHtml("span", { class: "symbols" }, move.symbols);
    const text = createAnnotationText(move);
    const row = createHtml(
      "tbody",
      {
        class: ["clickable", move.barred && "excluded", move.banned && "banned"].filter(Boolean).join(" "),
        "data-move": move.san,
        click: ({ target }) => {
          if (editButton.contains(target)) this.#toggleEditor(move);
          else if (playButton === target || !(row.querySelector(".editor") || target.closest(".editor")))
            this.#explorer.playMove(move.san);
        },
        pointerenter: () => this.#onHighlight(move.uci),
        pointerleave: () => this.#onHighlight(null),
        focusin: () => this.#onHighlight(move.uci),
        focusout: () => this.#onHighlight(null),
      },
      createHtml(
        "tr",
        {},
        createHtml("th", { class: "move", scope: "row" }, playButton, symbols),
        createRatingCell(move),
        createChanceCell(move, view.moves[0].chance),
        ...createGameCells(move, view.turn),
        ...createStatisticCells(move),
        createEngineCell(move, view.turn),
        positionsCell,
        createHtml("td", { class: "edit" }, editButton),
      ),
      text.length > 0 &&
        createHtml("tr", {}, createHtml("td", { class: "comment", colspan: kColumnCount }, ...text)),
    );
    this.#rows.set(move.uci, { row, playButton, editButton, positionsCell });
    return row;
  }

  /** @param {BookMove} move */
  #toggleEditor(move) {
    const { view } = this.#explorer;
    if (this.#editors.get(move.uci)?.hasUnsavedInput === false) this.#removeEditor(move.uci);
    else if (view) this.#openEditor(view, move).focusRating();
  }

  /**
   * @param {View} view
   * @param {Move} move
   */
  #openEditor(view, move) {
    this.closeUnusedEditors();
    const editor = this.#editors.get(move.uci) ?? this.#showEditor(view, move);
    this.#rows.get(move.uci)?.row.scrollIntoView({ block: "nearest" });
    return editor;
  }

  /**
   * Attaches the editor of `move` to its row, or below the table if the book no longer has the move.
   * @param {View} view
   * @param {Move} move
   */
  #showEditor(view, move) {
    const handleClose = () => {
      if (this.#editors.get(move.uci) !== editor) return;
      this.#removeEditor(move.uci);
      this.#rows.get(move.uci)?.playButton.focus();
    };
    /** @type {MoveEditor} */
    const editor =
      this.#editors.get(move.uci) ??
      new MoveEditor(view, move, this.#explorer, this.#editSender, handleClose);
    this.#editors.set(move.uci, editor);
    const row = this.#rows.get(move.uci)?.row;
    if (row) row.append(createHtml("tr", {}, createHtml("td", { colspan: kColumnCount }, editor.form)));
    else this.#root.append(editor.form);
    return editor;
  }

  /** @param {string} uci */
  #removeEditor(uci) {
    const form = this.#editors.get(uci)?.form;
    (form?.closest("tr") ?? form)?.remove();
    this.#editors.delete(uci);
  }

  /** @param {View} view */
  #shouldCountPositions(view) {
    return this.#isCountRequested || view.book.positions <= kMaxAutoCountPositions;
  }

  /** @param {View} view */
  #loadPositionCounts(view) {
    // The counts are those of the whole book, so they are hidden while it is filtered.
    const { isFiltered } = this.#explorer;
    this.#root.classList.toggle("filtered", isFiltered);
    const isHidden = isFiltered || document.body.classList.contains("drilling");
    if (isHidden || view.moves.length === 0 || !this.#shouldCountPositions(view))
      return this.#countRequest.cancel();
    for (const { positionsCell } of this.#rows.values()) positionsCell.textContent ||= "…";
    const { query } = this.#explorer;
    this.#countRequest.schedule(
      () => getJson("counts", query),
      (/** @type {Record<string, number>} */ counts) => {
        for (const [uci, { positionsCell }] of this.#rows)
          positionsCell.textContent = uci in counts ? formatInteger(counts[uci]) : "";
      },
      (error) => {
        for (const { positionsCell } of this.#rows.values()) positionsCell.textContent = "";
        showError(error);
      },
    );
  }
}
