// The move list below the board, and its navigation buttons.

/** @import {Explorer} from "./explorer.js" */
import { createHtml, getElement, setChildren } from "./dom.js";
import { kStartLocation } from "./explorer.js";
import { formatMoveNumber } from "./format.js";

/**
 * Returns the move that Forward plays at the end of the line. Returns none in a drill, to hide the answer.
 * @param {Explorer} explorer
 */
function findMostProbableMove({ view }) {
  if (document.body.classList.contains("drilling")) return undefined;
  return view?.moves.find((move) => move.chance > 0) ?? view?.transposing_moves[0];
}

/** @param {Explorer} explorer */
export function mountMoveList(explorer) {
  const list = getElement("move-list", HTMLElement);
  const [first, back, forward, last] = ["first", "back", "forward", "last"].map((id) =>
    getElement(id, HTMLButtonElement),
  );
  first.onclick = () =>
    explorer.view?.line.length ? explorer.goToPly(0) : explorer.navigateTo(kStartLocation);
  back.onclick = () => explorer.stepBy(-1);
  last.onclick = () => explorer.stepBy(Infinity);
  forward.onclick = () => {
    const move = explorer.isAtEnd && findMostProbableMove(explorer);
    return move ? explorer.playMove(move.san) : explorer.stepBy(1);
  };

  explorer.subscribe((view) => {
    const plyCount = view.line.length;
    const hadFocus = list.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const fullMoves = [];
    const buttons = explorer.line.moves.map((san, i) => {
      const ply = view.first_ply + i;
      if (i === 0 || ply % 2 === 0)
        fullMoves.push(
          createHtml(
            "span",
            { class: "full-move" },
            createHtml("span", { class: "number" }, formatMoveNumber(ply)),
          ),
        );
      const isCurrent = i + 1 === plyCount;
      const button = createHtml(
        "button",
        {
          tabindex: !isCurrent && -1,
          "aria-current": isCurrent && "step",
          click: () => explorer.goToPly(i + 1),
        },
        san,
      );
      fullMoves.at(-1)?.append(button);
      return button;
    });
    setChildren(
      list,
      ...fullMoves,
      fullMoves.length === 0 &&
        createHtml("p", { class: "muted" }, "Play a move on the board, or choose one from the book."),
    );
    list.scrollTop = (buttons[plyCount - 1]?.offsetTop ?? 0) - list.clientHeight / 3;
    if (hadFocus) buttons[plyCount - 1]?.focus();

    first.disabled = plyCount === 0 && !view.location.fen;
    back.disabled = plyCount === 0;
    last.disabled = explorer.isAtEnd;
    forward.disabled = explorer.isAtEnd && !findMostProbableMove(explorer);
  });
}
