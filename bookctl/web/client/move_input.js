// The text input for a typed move, or for pasted moves, a FEN or a PGN game.

/** @import {Explorer} from "./explorer.js" */
/** @import {LineLocation} from "./types.js" */
import { postRequest } from "./api.js";
import { getElement } from "./dom.js";
import { startsWithLocation } from "./explorer.js";
import { showError, showToast } from "./toast.js";

/** Captures a FEN, whose fields after the first are optional, and the text that follows it. */
const kFenPrefixPattern =
  /^((?:\w+\/){7}\w+(?:\s+[wb](?:\s+\S+\s+\S+(?:\s+\d+\s+\d+)?)?)?)(?:\s+(?:moves\s)?(.*))?$/s;

/**
 * Returns the location that `text` describes. Moves continue from the current position if they are legal
 * there, unless they are numbered from 1.
 * @param {Explorer} explorer
 * @param {string} text
 * @returns {Promise<LineLocation>}
 */
async function parseLocation(explorer, text) {
  const [, fen, moves] = kFenPrefixPattern.exec(text) ?? [];
  if (fen) return postRequest("read", { fen }, moves);
  const parseFromStart = () => postRequest("read", {}, text);
  if (/^(\[|1\.(?!\.))/.test(text)) return parseFromStart();
  const isOneMove = !/\s/.test(text);
  return postRequest("read", explorer.query, text).catch((error) =>
    isOneMove ? Promise.reject(error) : parseFromStart().catch(() => Promise.reject(error)),
  );
}

/**
 * @param {Explorer} explorer
 * @param {(san: string) => Promise<unknown>} playMove Handles a single move like one made on the board.
 */
export function mountMoveInput(explorer, playMove) {
  const input = getElement("move-input", HTMLInputElement);

  /** @param {string} text */
  async function submitText(text) {
    if (!text) return;
    const location = await parseLocation(explorer, text);
    const current = explorer.view?.location;
    const isNextMove =
      current && startsWithLocation(location, current) && location.moves.length === current.moves.length + 1;
    if (input.value.trim() === text) input.value = "";
    await (isNextMove ? playMove(location.moves[current.moves.length]) : explorer.navigateTo(location));
  }

  getElement("move-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    submitText(input.value.trim()).catch(showError);
  };
  input.onkeydown = (event) => {
    if (event.key === "Escape") input.blur();
  };
  addEventListener("paste", (event) => {
    const isOtherInput =
      event.target instanceof Element && event.target.closest("input, textarea, dialog[open]");
    const isForMoveInput = event.target === input ? !input.value : !isOtherInput;
    const text = event.clipboardData?.getData("text").trim();
    if (!isForMoveInput || !text) return;
    event.preventDefault();
    submitText(text).catch(showError);
  });
  getElement("copy-fen", HTMLElement).onclick = () =>
    navigator.clipboard.writeText(explorer.view?.fen ?? "").then(() => showToast("FEN copied"), showError);
}
