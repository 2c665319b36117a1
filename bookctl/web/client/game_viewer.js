/** @import {Explorer} from "./explorer.js" */
/** @import {StoredGame} from "./types.js" */
import { getJson } from "./api.js";
import { createHtml, getElement, setChildren } from "./dom.js";
import { startsWithLocation } from "./explorer.js";
import { formatDate, formatResult } from "./format.js";
import { createPlayerLabel } from "./game_list.js";
import { showError, showToast } from "./toast.js";

/** Puts a stored game on the board as the current line, and shows its players above the move list. */
export class GameViewer {
  /** @type {StoredGame | null} */
  #game = null;
  /** The id of `#game`, or of the game that is loading. */
  #gameId = "";
  #root = getElement("open-game", HTMLElement);
  #returnButton = getElement("game-return", HTMLElement);
  #explorer;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
    this.#returnButton.onclick = () => this.#returnToGame();
    getElement("game-copy", HTMLElement).onclick = () =>
      navigator.clipboard.writeText(this.#game?.pgn ?? "").then(() => showToast("PGN copied"), showError);
    getElement("game-close", HTMLElement).onclick = () => {
      explorer.gameId = "";
      if (explorer.view) explorer.startFrom(explorer.view.location);
    };
    explorer.subscribe(() => {
      if (explorer.gameId !== this.#gameId) this.#restoreGame(explorer.gameId);
      this.#render();
    });
  }

  /** Whether the current position is in the open game. */
  get isInGame() {
    const { view } = this.#explorer;
    return Boolean(view && this.#game && startsWithLocation(this.#game.location, view.location));
  }

  /**
   * Opens a game at the current position, which it may reach by another move order.
   * @param {string} gameId The layer and the id, joined by a hyphen.
   */
  async openGame(gameId) {
    const { view } = this.#explorer;
    const game = await this.#fetchGame(gameId);
    if (!game || view?.key !== this.#explorer.view?.key) return;
    this.#game = game;
    this.#gameId = this.#explorer.gameId = gameId;
    this.#explorer.line = game.location;
    await this.#explorer.goToPly(game.ply);
    getElement("board", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /**
   * Loads the game that the URL names, after a reload or a history navigation.
   * @param {string} gameId Empty for none.
   */
  async #restoreGame(gameId) {
    this.#gameId = gameId;
    this.#game = null;
    const game = gameId ? await this.#fetchGame(gameId) : null;
    if (!gameId || gameId !== this.#gameId) return;
    this.#game = game;
    if (!game) this.#explorer.gameId = "";
    else if (startsWithLocation(game.location, this.#explorer.line)) this.#explorer.line = game.location;
    this.#explorer.refresh();
  }

  /**
   * @param {string} gameId
   * @returns {Promise<StoredGame | null>}
   */
  #fetchGame(gameId) {
    const [layer, id] = gameId.split("-");
    return getJson("game", { ...this.#explorer.query, layer, id }).catch((error) => {
      showError(error);
      return null;
    });
  }

  /** Goes to the last position that the current line and the game have in common. */
  #returnToGame() {
    if (!this.#game) return;
    const { location } = this.#game;
    const currentMoves = this.#explorer.view?.location.moves ?? [];
    const plyCount = location.moves.findIndex((san, ply) => san !== currentMoves[ply]);
    this.#explorer.line = location;
    this.#explorer.goToPly(plyCount < 0 ? location.moves.length : plyCount);
  }

  #render() {
    this.#root.hidden = !this.#game;
    if (!this.#game) return;
    const { tags, location } = this.#game;
    const { line } = this.#explorer;
    this.#returnButton.hidden =
      startsWithLocation(line, location) && line.moves.length === location.moves.length;
    setChildren(
      getElement("game-players", HTMLElement),
      createPlayerLabel(tags.White, Number(tags.WhiteElo)),
      createHtml("span", { class: "result" }, formatResult(tags.Result ?? "*")),
      createPlayerLabel(tags.Black, Number(tags.BlackElo)),
    );
    const details = [tags.Event, tags.Site, formatDate(tags.Date)].filter((text) => text && text !== "?");
    setChildren(getElement("game-details", HTMLElement), details.join(" · "));
  }
}
