// Keyboard shortcuts, and the redirection of a move that is typed outside the move input.

/** @import {HistoryButton} from "./history_button.js" */
/** @import {MoveTable} from "./move_table.js" */
import { getElement } from "./dom.js";

/** D waits this long for a rank, because stopping a drill discards its score. */
const kDrillKeyDelayMs = 500;

/** @param {string} id */
const makeClickAction = (id) => () => getElement(id, HTMLElement).click();

/**
 * Returns the shortcuts whose letter can also start a pawn move. Each returns a function that reverts it.
 * @param {MoveTable} moveTable
 * @returns {Record<string, (() => () => void) | undefined>}
 */
function makeFileLetterActions(moveTable) {
  const flipBoard = makeClickAction("flip");
  const toggleDrill = makeClickAction("drill-toggle");
  return {
    d: () => {
      let isToggled = false;
      const timer = setTimeout(() => {
        isToggled = true;
        toggleDrill();
      }, kDrillKeyDelayMs);
      return () => (isToggled ? toggleDrill() : clearTimeout(timer));
    },
    e: () => {
      moveTable.editFocused();
      return () => moveTable.closeUnusedEditors();
    },
    f: () => {
      flipBoard();
      return flipBoard;
    },
  };
}

/**
 * @param {MoveTable} moveTable
 * @param {HistoryButton} undoButton
 * @param {HistoryButton} redoButton
 */
export function mountKeyboardShortcuts(moveTable, undoButton, redoButton) {
  getElement("show-shortcuts", HTMLElement).onclick = () =>
    getElement("shortcuts", HTMLDialogElement).showModal();
  const moveInput = getElement("move-input", HTMLInputElement);
  const fileLetterActions = makeFileLetterActions(moveTable);
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    arrowleft: makeClickAction("back"),
    arrowright: () => moveTable.playFocusedAtEnd() || getElement("forward", HTMLElement).click(),
    home: makeClickAction("first"),
    end: makeClickAction("last"),
    arrowup: () => moveTable.focusNext(-1),
    arrowdown: () => moveTable.focusNext(1),
    "/": () => moveInput.focus(),
    "?": makeClickAction("show-shortcuts"),
    "ctrl+z": () => undoButton.activateByKeyboard(),
    "ctrl+shift+z": () => redoButton.activateByKeyboard(),
    "ctrl+y": () => redoButton.activateByKeyboard(),
  };
  /** @type {{letter: string, revert: () => void} | null} */
  let lastFileLetter = null;

  /**
   * @param {string} key A letter or a digit.
   * @param {typeof lastFileLetter} previous The shortcut that the previous key triggered.
   */
  function handleCharacter(key, previous) {
    const letter = key.toLowerCase();
    const action = fileLetterActions[letter];
    if (action) {
      lastFileLetter = { letter, revert: action() };
      return;
    }
    const isPawnMove = previous && /[1-8x]/.test(key);
    if (isPawnMove) previous.revert();
    moveInput.focus();
    moveInput.value = isPawnMove ? previous.letter + key : key;
  }

  addEventListener("pointerdown", () => (lastFileLetter = null));
  addEventListener("keydown", (event) => {
    if (event.key === "Shift") return;
    const previous = lastFileLetter;
    lastFileLetter = null;
    const focused = document.activeElement;
    const hasCommandKey = event.ctrlKey || event.metaKey;
    const isTyping = focused?.closest(
      "input:not([type=checkbox], [type=radio]), textarea, select, dialog[open]",
    );
    // Holding Ctrl+Z must not undo the entire log.
    if (isTyping || event.defaultPrevented || event.altKey || (hasCommandKey && event.repeat)) return;
    if (!hasCommandKey && /^[a-z\d]$/i.test(event.key)) {
      event.preventDefault();
      return handleCharacter(event.key, previous);
    }
    const modifiers = hasCommandKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
    const action = actions[modifiers + event.key.toLowerCase()];
    if (!action || focused?.closest(".editor, [type=radio]")) return;
    event.preventDefault();
    action();
  });
}
