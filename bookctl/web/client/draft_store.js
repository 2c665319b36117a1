// Unsaved editor input. It is kept in sessionStorage, so it survives a refresh, navigation and a page reload.

/**
 * @typedef {object} Draft
 * @property {string} revision The revision of the move that the user saw.
 * @property {string} [rating] Present only if the user edited it.
 * @property {string} [comment] Present only if the user edited it.
 * @property {string} [conflictMessage] Why the last submission was rejected.
 */

/** @import {View} from "./types.js" */

/**
 * @param {View} view
 * @param {string} uci
 */
const makeStorageKey = (view, uci) => JSON.stringify(["draft", view.book.name, view.key, uci]);

/**
 * @param {View} view
 * @param {string} uci
 * @returns {Draft | null}
 */
export function loadDraft(view, uci) {
  return JSON.parse(sessionStorage.getItem(makeStorageKey(view, uci)) ?? "null");
}

/**
 * @param {View} view
 * @param {string} uci
 * @param {Draft | null} draft Null deletes the stored draft.
 */
export function saveDraft(view, uci, draft) {
  if (draft) sessionStorage.setItem(makeStorageKey(view, uci), JSON.stringify(draft));
  else sessionStorage.removeItem(makeStorageKey(view, uci));
}
