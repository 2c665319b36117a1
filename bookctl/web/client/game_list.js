/** @import {GameViewer} from "./game_viewer.js" */
/** @import {GameSummary} from "./types.js" */
import { createHtml, setChildren } from "./dom.js";
import { formatCount, formatDate, formatInteger, formatResult } from "./format.js";
import { createSegmentedControl } from "./segmented_control.js";
import { createShowMoreButton, kInitialRowLimit } from "./show_more.js";

/**
 * @param {string | null} name
 * @param {number | null} elo
 */
export function createPlayerLabel(name, elo) {
  return createHtml(
    "span",
    { class: "player", title: name },
    createHtml("bdi", {}, name || "?"),
    elo ? createHtml("small", { class: "muted" }, String(elo)) : null,
  );
}

/** The strongest or the latest stored games that reach the position. */
export class GameList {
  query = { sort: "elo", limit: kInitialRowLimit };
  #count = createHtml("span", { class: "muted" });
  #header;
  #list = createHtml("div", { class: "list" });
  #gameViewer;
  #onQueryChange;

  /**
   * @param {GameViewer} gameViewer
   * @param {() => void} onQueryChange
   */
  constructor(gameViewer, onQueryChange) {
    this.#gameViewer = gameViewer;
    this.#onQueryChange = onQueryChange;
    const order = createSegmentedControl("Order", { elo: "Strongest", date: "Latest" }, (sort) => {
      this.query = { sort, limit: kInitialRowLimit };
      this.#list.scrollTop = 0;
      onQueryChange();
    });
    order.setValue(this.query.sort);
    this.#header = createHtml("div", { class: "chart-header" }, order.node, this.#count);
  }

  /**
   * @param {HTMLElement} root
   * @param {{total: number, layer: number, games: GameSummary[]}} report
   */
  render(root, { total, layer, games }) {
    if (!root.contains(this.#list)) setChildren(root, this.#header, this.#list);
    setChildren(
      this.#count,
      total > games.length && `${formatInteger(games.length)} of `,
      formatCount(total, "game"),
    );
    if (total === 0)
      return setChildren(
        this.#list,
        createHtml("p", { class: "empty" }, "No matching game has a move in this position."),
      );
    setChildren(
      this.#list,
      ...games.map((game) => this.#createRow(game, layer)),
      createShowMoreButton(games.length, total, (limit) => {
        this.query = { ...this.query, limit };
        this.#onQueryChange();
      }),
    );
  }

  /**
   * @param {GameSummary} game
   * @param {number} layer
   */
  #createRow(game, layer) {
    return createHtml(
      "button",
      { class: "plain game-row", click: () => this.#gameViewer.openGame(`${layer}-${game.id}`) },
      createPlayerLabel(game.white, game.white_elo),
      createPlayerLabel(game.black, game.black_elo),
      createHtml("span", { class: "result" }, formatResult(game.result ?? "*")),
      createHtml("span", { class: "date muted" }, formatDate(game.date)),
      createHtml("b", { class: "move" }, game.move),
    );
  }
}
