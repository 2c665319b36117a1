/** @import {LegalMove, Side, View} from "./types.js" */
import { createAnnotationShapes } from "./annotations.js";
import { createArrow } from "./arrows.js";
import { createHtml, createSvg, setChildren } from "./dom.js";
import { getPieceSide, kPieceNames, parsePiecePlacement, Pieces } from "./pieces.js";
import { promptForPromotion } from "./promotion.js";
import { getCell, getMoveSquares, getSquareAt, setCell } from "./squares.js";

/** @type {Record<string, [number, number] | undefined>} */
const kDirections = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Renders a position and accepts one of the server's legal moves by click, drag or keyboard. */
export class Board {
  /** @type {Side} */
  #bottom = sessionStorage.getItem("orientation") === "black" ? "black" : "white";
  /** @type {View | null} */
  #view = null;
  /** @type {Map<string, string>} */
  #pieceLetters = new Map();
  /** @type {string | null} */
  #selectedSquare = null;
  /** @type {string | null} */
  #highlightedUci = null;
  #areArrowsVisible = true;

  #root;
  #onMove;
  /** @type {Map<string, HTMLButtonElement>} */
  #squares = new Map();
  #pieces = new Pieces();
  #arrows = createSvg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
  #shapes = createSvg("svg", { class: "shapes", viewBox: "0 0 8 8", "aria-hidden": "true" });

  /**
   * @param {HTMLElement} root
   * @param {(move: LegalMove) => Promise<unknown>} onMove
   */
  constructor(root, onMove) {
    this.#root = root;
    this.#onMove = onMove;
    for (let i = 0; i < 64; ++i) {
      const square = getSquareAt(i % 8, i / 8, "white") ?? "";
      const button = createHtml("button", {
        tabindex: square === "e2" ? 0 : -1,
        "data-square": square,
        pointerdown: (event) => this.#handlePointerDown(square, event),
        // Do not take focus: the arrow keys navigate the line unless the user tabs to the board.
        mousedown: (event) => event.preventDefault(),
        click: (event) => event.detail === 0 && this.#activateSquare(square),
        keydown: (event) => this.#moveCursor(square, event),
      });
      this.#squares.set(square, button);
    }
    setChildren(
      root,
      createHtml("div", { class: "squares" }, ...this.#squares.values()),
      this.#pieces.node,
      this.#arrows,
      this.#shapes,
    );
  }

  /** @param {View} view */
  setView(view) {
    if (view.fen !== this.#view?.fen) {
      this.#selectedSquare = this.#highlightedUci = null;
      this.#root.querySelector(".promotion")?.remove();
    }
    this.#view = view;
    this.#pieceLetters = parsePiecePlacement(view.fen);
    this.#render();
  }

  get bottom() {
    return this.#bottom;
  }

  /** @param {Side} side */
  setOrientation(side) {
    this.#bottom = side;
    sessionStorage.setItem("orientation", side);
    this.#render();
  }

  flip() {
    this.setOrientation(this.#bottom === "white" ? "black" : "white");
  }

  /** @param {boolean} isVisible */
  setArrowsVisible(isVisible) {
    this.#areArrowsVisible = isVisible;
    this.#renderArrows();
  }

  /** @param {string | null} uci The move whose arrow is highlighted, or null for none. */
  highlightMove(uci) {
    this.#highlightedUci = uci;
    this.#renderArrows();
  }

  #render() {
    this.#renderSquares();
    this.#pieces.render(this.#pieceLetters, this.#bottom);
    this.#renderArrows();
  }

  #renderSquares() {
    const view = this.#view;
    if (!view) return;
    const lastMoveSquares = getMoveSquares(view.line.at(-1)?.uci ?? "");
    const targets = this.#getMovesFrom(this.#selectedSquare).flatMap((move) => [
      getMoveSquares(move.uci)[1],
      move.king,
    ]);
    for (const [square, button] of this.#squares) {
      const cell = getCell(square, this.#bottom);
      const letter = this.#pieceLetters.get(square);
      const name = letter && `${getPieceSide(letter)} ${kPieceNames[letter.toLowerCase()]}`;
      const states = {
        occupied: letter,
        movable: this.#getMovesFrom(square).length > 0,
        "last-move": lastMoveSquares.includes(square),
        selected: square === this.#selectedSquare,
        target: targets.includes(square) && square !== this.#selectedSquare,
        check: view.check && name === `${view.turn} king`,
      };
      const stateClasses = Object.entries(states).flatMap(([state, isActive]) => (isActive ? state : []));
      button.className = ["square", (cell.x + cell.y) % 2 === 0 ? "light" : "dark", ...stateClasses].join(
        " ",
      );
      button.setAttribute("aria-label", name ? `${square}, ${name}` : square);
      button.dataset.rank = cell.x === 0 ? square[1] : "";
      button.dataset.file = cell.y === 7 ? square[0] : "";
      setCell(button, cell);
    }
  }

  #renderArrows() {
    const moves = this.#areArrowsVisible ? (this.#view?.moves ?? []) : [];
    const arrowMoves = moves.filter((move) => move.chance > 0 || move.uci === this.#highlightedUci);
    setChildren(
      this.#arrows,
      ...arrowMoves.map((move) => createArrow(move, this.#bottom, move.uci === this.#highlightedUci)),
    );
    // While a move is highlighted, its shapes replace those of the position.
    const annotation = moves.find((move) => move.uci === this.#highlightedUci) ?? this.#view?.annotation;
    const shapes =
      annotation && this.#areArrowsVisible ? createAnnotationShapes(annotation, this.#bottom) : [];
    setChildren(this.#shapes, ...shapes);
  }

  /** @param {string | null} square */
  #getMovesFrom(square) {
    return this.#view?.legal_moves.filter((move) => getMoveSquares(move.uci)[0] === square) ?? [];
  }

  /**
   * Returns the selected piece's legal moves to `square`: several for a promotion. The king castles by
   * moving onto its rook, or to its destination unless that is also an ordinary move or its own square.
   * @param {string} square
   */
  #getSelectedMovesTo(square) {
    const moves = square === this.#selectedSquare ? [] : this.#getMovesFrom(this.#selectedSquare);
    const directMoves = moves.filter((move) => (move.rook ?? getMoveSquares(move.uci)[1]) === square);
    return directMoves.length > 0 ? directMoves : moves.filter((move) => move.king === square);
  }

  /**
   * Moves the selected piece to `square` if legal; otherwise selects the piece there or clears the selection.
   * @param {string} square
   */
  async #activateSquare(square) {
    const moves = this.#getSelectedMovesTo(square);
    const isSelecting =
      moves.length === 0 && square !== this.#selectedSquare && this.#getMovesFrom(square).length > 0;
    this.#selectedSquare = isSelecting ? square : null;
    this.#renderSquares();
    if (moves.length === 0 || !this.#view) return;
    const cell = getCell(square, this.#bottom);
    const move =
      moves.length > 1 ? await promptForPromotion(this.#root, moves, cell, this.#view.turn) : moves[0];
    if (move) await this.#onMove(move);
    this.#render();
  }

  /**
   * @param {string} square
   * @param {PointerEvent} event
   */
  #handlePointerDown(square, event) {
    if (event.button !== 0 || !event.isPrimary) return;
    if (this.#getSelectedMovesTo(square).length > 1) {
      // The promotion dialog opens under the pointer, so defer it until this click completes.
      return addEventListener("click", () => this.#activateSquare(square), { once: true });
    }
    const wasSelected = square === this.#selectedSquare;
    if (!wasSelected) this.#activateSquare(square);
    const piece = this.#pieces.getNodeAt(square);
    if (square === this.#selectedSquare && piece) this.#startDrag(piece, square, wasSelected);
  }

  /**
   * @param {SVGElement} piece
   * @param {string} from
   * @param {boolean} wasSelected If true, releasing the piece on `from` deselects it.
   */
  #startDrag(piece, from, wasSelected) {
    const dragController = new AbortController();
    const { signal } = dragController;
    const getBoardPoint = (/** @type {PointerEvent} */ event) => {
      const { left, top, width } = this.#root.getBoundingClientRect();
      return { x: (8 * (event.clientX - left)) / width, y: (8 * (event.clientY - top)) / width };
    };
    const handleDragMove = (/** @type {PointerEvent} */ event) => {
      const { x, y } = getBoardPoint(event);
      piece.classList.add("dragged");
      setCell(piece, { x: x - 0.5, y: y - 0.5 });
    };
    const handleDragEnd = (/** @type {PointerEvent} */ event) => {
      dragController.abort();
      const { x, y } = getBoardPoint(event);
      const to = event.type === "pointerup" ? getSquareAt(x, y, this.#bottom) : null;
      piece.classList.remove("dragged");
      if (to && this.#getSelectedMovesTo(to).length > 0) {
        setCell(piece, getCell(to, this.#bottom));
        this.#activateSquare(to);
        return;
      }
      if (to !== from || wasSelected) this.#selectedSquare = null;
      this.#render();
    };
    addEventListener("pointermove", handleDragMove, { signal });
    addEventListener("pointerup", handleDragEnd, { signal });
    addEventListener("pointercancel", handleDragEnd, { signal });
  }

  /**
   * @param {string} square
   * @param {KeyboardEvent} event
   */
  #moveCursor(square, event) {
    const direction = kDirections[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    const { x, y } = getCell(square, this.#bottom);
    const next = getSquareAt(x + direction[0], y + direction[1], this.#bottom) ?? square;
    for (const [name, button] of this.#squares) button.tabIndex = name === next ? 0 : -1;
    this.#squares.get(next)?.focus();
  }
}
