/** @import {Explorer} from "./explorer.js" */
/** @import {CoverageReport, Gap} from "./types.js" */
import { createHtml, createTableHead, setChildren } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { createLinkedRow } from "./linked_row.js";
import { createMeter } from "./move_cells.js";
import { createSegmentedControl } from "./segmented_control.js";
import { createShowMoreButton, kInitialRowLimit } from "./show_more.js";

/** The opponent's replies that the book does not answer, by their probability in the reference book. */
export class GapList {
  /** Without `repertoire`, the server selects the side. */
  query = { repertoire: sessionStorage.getItem("repertoire") ?? "", limit: kInitialRowLimit };
  #sideControl;
  #summary = createHtml("span", { class: "muted" });
  #header;
  #list = createHtml("div", { class: "list" });
  #explorer;
  #onQueryChange;

  /**
   * @param {Explorer} explorer
   * @param {() => void} onQueryChange
   */
  constructor(explorer, onQueryChange) {
    this.#explorer = explorer;
    this.#onQueryChange = onQueryChange;
    this.#sideControl = createSegmentedControl(
      "The repertoire's side",
      { white: "White", black: "Black" },
      (repertoire) => {
        this.query = { repertoire, limit: kInitialRowLimit };
        sessionStorage.setItem("repertoire", repertoire);
        onQueryChange();
      },
    );
    this.#header = createHtml("div", { class: "chart-header" }, this.#sideControl.node, this.#summary);
  }

  /**
   * Keeps the side control next to `message`, because the other side may have no error.
   * @param {HTMLElement} root
   * @param {HTMLElement} message
   */
  renderError(root, message) {
    this.#sideControl.setValue(this.query.repertoire);
    setChildren(this.#summary);
    setChildren(root, this.#header, message);
  }

  /**
   * @param {HTMLElement} root
   * @param {CoverageReport | null} report Null if the server has no reference book.
   */
  render(root, report) {
    const book = this.#explorer.view?.book;
    if (!report) {
      const message = [
        "Gaps are the likely replies that this book does not answer. To list them, name a book of games: ",
        createHtml("code", {}, `bookctl serve ${book?.name} --against masters.book`),
      ];
      return setChildren(root, createHtml("p", { class: "empty" }, ...message));
    }
    const { side, coverage, gaps, gap_count: gapCount, warnings } = report;
    if (!root.contains(this.#list)) setChildren(root, this.#header, this.#list);
    this.#sideControl.setValue(side);
    setChildren(
      this.#summary,
      createHtml("b", {}, formatPercent(coverage, 1)),
      ` covered against ${book?.reference?.name} · ${formatCount(gapCount, "gap")}`,
    );
    const head = createTableHead(
      ["Reply"],
      ["Chance", "chance", "The share of games that end in this gap"],
      ["After"],
    );
    setChildren(
      this.#list,
      ...warnings.map((text) => createHtml("p", { class: "note" }, text)),
      gaps.length > 0
        ? createHtml("table", {}, head, ...gaps.map((gap) => this.#createRow(gap, gaps[0].probability)))
        : createHtml("p", { class: "empty" }, "The book answers every reply."),
      createShowMoreButton(gaps.length, gapCount, (limit) => {
        this.query = { ...this.query, limit };
        this.#onQueryChange();
      }),
    );
  }

  /**
   * @param {Gap} gap
   * @param {number} maxProbability
   */
  #createRow({ line, move, probability, opening, location }, maxProbability) {
    return createLinkedRow(
      this.#explorer,
      location,
      [move.replace("...", "…")],
      createHtml("td", { class: "chance" }, createMeter(probability, maxProbability)),
      createHtml(
        "td",
        { class: "wrap muted" },
        [line || "the start", opening?.name].filter(Boolean).join(" · "),
      ),
    );
  }
}
