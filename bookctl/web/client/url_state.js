// Converts between the URL and the page's state. Query parameters are named after the CLI options.

/** @import {Filters, LineLocation, Selection} from "./types.js" */
import { formatQueryString } from "./api.js";

/** @typedef {{selection: Selection, filters: Filters, gameId: string}} UrlOptions */

const kFilterNames = [
  "min-elo",
  "max-elo",
  "since",
  "until",
  "player",
  "side",
  "time-control",
  "termination",
  "min-length",
  "max-length",
  "variant",
];

/**
 * @param {LineLocation} location
 * @param {Selection} selection
 */
export function makeQuery(location, selection) {
  return { fen: location.fen, at: location.moves.join(" "), ...selection };
}

/**
 * @param {LineLocation} location
 * @param {UrlOptions} options
 */
export function formatUrl(location, { selection, filters, gameId }) {
  return (
    window.location.pathname +
    formatQueryString({ ...makeQuery(location, selection), ...filters, game: gameId })
  );
}

/**
 * Returns the filters that have a value among `parameters`. Repeated parameters are joined with commas.
 * @param {URLSearchParams | FormData} parameters
 * @returns {Filters}
 */
export function parseFilters(parameters) {
  const getValue = (/** @type {string} */ name) =>
    parameters
      .getAll(name)
      .map((value) => String(value).trim())
      .filter(Boolean)
      .join(",");
  return Object.fromEntries(kFilterNames.map((name) => [name, getValue(name)]).filter(([, value]) => value));
}

/** @returns {{location: LineLocation, options: UrlOptions}} */
export function parseUrl(search = window.location.search) {
  const query = new URLSearchParams(search);
  const getParameter = (/** @type {string} */ name) => query.get(name) ?? "";
  return {
    location: { fen: getParameter("fen"), moves: getParameter("at").split(" ").filter(Boolean) },
    options: {
      selection: { mode: getParameter("mode"), policy: getParameter("policy") },
      filters: parseFilters(query),
      gameId: getParameter("game"),
    },
  };
}
