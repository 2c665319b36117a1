/** @import {Filters, LineLocation, Selection, View} from "./types.js" */
import { getJson } from "./api.js";
import { showError, showToast } from "./toast.js";
import { formatUrl, makeQuery, parseUrl } from "./url_state.js";

/** Lets the click that focuses the window act on the view that the user saw. */
const kFocusRefreshDelayMs = 100;

/** @type {LineLocation} */
export const kStartLocation = { fen: "", moves: [] };

/**
 * Returns whether `location` is a prefix of `line`.
 * @param {LineLocation} line
 * @param {LineLocation} location
 */
export function startsWithLocation(line, location) {
  return line.fen === location.fen && location.moves.every((san, ply) => san === line.moves[ply]);
}

/** The navigation state. Keeps the URL synchronized and notifies subscribers of each new view. */
export class Explorer {
  /** @type {View | null} */
  view = null;
  /** The line through the current position, including the later moves after stepping back. */
  line = kStartLocation;
  /** @type {Selection} */
  selection = { mode: "", policy: "" };
  /** @type {Filters} */
  filters = {};
  /** The id of the stored game that is open, or an empty string. */
  gameId = "";
  /** In a drill, `navigateTo` stays within `line` and adds no history entry, and no filter applies. */
  isLocked = false;

  /** The options of `view`, which are restored if a request fails. */
  #viewOptions = parseUrl("").options;
  /** The requested location. It is ahead of `view` during loading, so that rapid steps accumulate. */
  #location = kStartLocation;
  #requestCount = 0;
  #isLoading = false;
  /** @type {((view: View) => void)[]} */
  #listeners = [];

  /** @param {(view: View) => void} listener */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  /** Loads the location in the URL, now and on each history navigation. */
  start() {
    addEventListener("popstate", () => this.#loadFromUrl());
    addEventListener("focus", () =>
      setTimeout(() => this.#isLoading || this.refresh(), kFocusRefreshDelayMs),
    );
    return this.#loadFromUrl();
  }

  /** The query parameters for the current position and selection. */
  get query() {
    return makeQuery(this.view?.location ?? kStartLocation, this.selection);
  }

  /** `query` with the game filters. */
  get filteredQuery() {
    return { ...this.query, ...this.filters };
  }

  /** Whether filters apply to the book's own moves, and not only to the reference book. */
  get isFiltered() {
    return Boolean(this.view?.book.stores_games) && Object.keys(this.filters).length > 0;
  }

  /** @param {LineLocation} location */
  async navigateTo(location) {
    if (!this.isLocked) return this.#load(location, "pushState");
    if (startsWithLocation(this.line, location)) return this.#load(location, "replaceState");
    showToast("Play one move at a time, or stop the drill.", true);
    return false;
  }

  /**
   * Navigates to `location` and discards the moves after it.
   * @param {LineLocation} location
   */
  startFrom(location) {
    this.line = location;
    return this.navigateTo(location);
  }

  /** @param {string} san A legal move in the current position. */
  playMove(san) {
    const { fen, moves } = this.view?.location ?? kStartLocation;
    return this.navigateTo({ fen, moves: [...moves, san] });
  }

  /** @param {number} plies The number of plies from the start of the line. */
  goToPly(plies) {
    return this.navigateTo({ fen: this.line.fen, moves: this.line.moves.slice(0, Math.max(plies, 0)) });
  }

  /** @param {number} plies Negative values step back. */
  stepBy(plies) {
    if (!startsWithLocation(this.line, this.#location)) this.line = this.#location;
    return this.goToPly(this.#location.moves.length + plies);
  }

  get isAtEnd() {
    return this.#location.moves.length >= this.line.moves.length;
  }

  /** @param {Partial<Selection>} change */
  updateSelection(change) {
    this.selection = { ...this.selection, ...change };
    return this.refresh();
  }

  /** @param {Filters} filters */
  setFilters(filters) {
    this.filters = filters;
    return this.refresh();
  }

  refresh() {
    return this.#load(this.#location, "replaceState");
  }

  async #loadFromUrl() {
    const { location, options } = parseUrl();
    Object.assign(this, options);
    this.line = history.state ?? location;
    if ((await this.#load(location, "replaceState")) || this.view) return;
    await this.#load(kStartLocation, "replaceState");
  }

  /**
   * @param {LineLocation} location
   * @param {"pushState" | "replaceState"} historyMethod
   * @returns {Promise<boolean>} Whether `location` was loaded and is now the current view.
   */
  async #load(location, historyMethod) {
    const requestId = ++this.#requestCount;
    this.#location = location;
    this.#isLoading = true;
    const { selection, filters, gameId } = this;
    const query = { ...makeQuery(location, selection), ...(this.isLocked ? {} : filters) };
    /** @type {View | null} */
    const view = await getJson("position", query).catch((error) => {
      showError(error);
      return null;
    });
    if (requestId !== this.#requestCount) return false;
    this.#isLoading = false;
    if (view) this.#viewOptions = { selection, filters, gameId };
    else Object.assign(this, this.#viewOptions);
    this.view = view ?? this.view;
    if (!this.view) return false;
    this.#location = this.view.location;
    if (!startsWithLocation(this.line, this.#location)) this.line = this.#location;
    for (const listener of this.#listeners) listener(this.view);
    const url = formatUrl(this.#location, this);
    history[url === window.location.pathname + window.location.search ? "replaceState" : historyMethod](
      this.line,
      "",
      url,
    );
    return view !== null;
  }
}
