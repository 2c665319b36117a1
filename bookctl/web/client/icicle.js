/** @import {Explorer} from "./explorer.js" */
/** @import {TreeNode, View} from "./types.js" */
import { createHtml, setChildren } from "./dom.js";
import { formatMoves, formatPercent } from "./format.js";
import { getHue } from "./palette.js";

const kRowCount = 8;
const kHelpText = "A move's width is the probability of its line. Click to zoom.";

/**
 * An icicle chart of the probable lines, with one row for each ply. Blocks are keyed by line and reused, so
 * they animate to their new geometry when the position changes.
 */
export class Icicle {
  #chart = createHtml("div", { class: "icicle" });
  #caption = createHtml("p", { class: "caption" }, kHelpText);
  /** @type {Map<string, HTMLButtonElement>} */
  #blocks = new Map();
  #explorer;

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.#explorer = explorer;
    this.#chart.onpointerleave = () => setChildren(this.#caption, kHelpText);
  }

  /**
   * @param {HTMLElement} root
   * @param {TreeNode[]} nodes In depth-first order.
   * @param {View} view
   */
  render(root, nodes, view) {
    if (!root.contains(this.#chart)) setChildren(root, this.#chart, this.#caption);
    const staleBlocks = this.#blocks;
    this.#blocks = new Map();
    const { fen, moves } = view.location;
    const ply = view.first_ply + moves.length;
    /** @param {string[]} line The moves from the current position. */
    const layOutBlock = (line, left = 0, width = 1) => {
      const id = [...moves, ...line].join(" ");
      const block = staleBlocks.get(id) ?? this.#chart.appendChild(createHtml("button"));
      staleBlocks.delete(id);
      this.#blocks.set(id, block);
      Object.assign(block.style, {
        left: formatPercent(left, 3),
        width: formatPercent(width, 3),
        top: formatPercent(line.length / kRowCount, 3),
      });
      block.tabIndex = line.length <= 1 ? 0 : -1;
      block.dataset.line = line.join(" ");
      return block;
    };

    const rootBlock = layOutBlock([]);
    rootBlock.className = "root";
    rootBlock.disabled = moves.length === 0;
    rootBlock.onclick = () => this.#explorer.stepBy(-1);
    rootBlock.onpointerenter = rootBlock.onfocus = () => setChildren(this.#caption, kHelpText);
    rootBlock.removeAttribute("aria-label");
    const lastMoves = moves.slice(-6);
    setChildren(
      rootBlock,
      createHtml("b", {}, formatMoves(lastMoves, ply - lastMoves.length) || "Start"),
      !rootBlock.disabled && createHtml("small", {}, "zoom out"),
    );

    /** @type {string[]} */
    let path = [];
    const leftOffsets = [0];
    let branchIndex = -1;
    for (const { san, depth, chance, opening, transposes_to: transposition } of nodes) {
      const line = (path = [...path.slice(0, depth), san]);
      if (depth === 0) ++branchIndex;
      const block = layOutBlock(line, leftOffsets[depth], chance);
      leftOffsets[depth + 1] = leftOffsets[depth];
      leftOffsets[depth] += chance;
      const description = [
        formatMoves(line, ply),
        formatPercent(chance, 1),
        opening?.name,
        transposition && `transposes to ${transposition}`,
      ]
        .filter(Boolean)
        .join(" · ");
      block.className = (ply + depth) % 2 === 0 ? "" : "black-move";
      block.disabled = false;
      block.style.setProperty("--hue", String(getHue(branchIndex)));
      block.setAttribute("aria-label", description);
      block.onclick = () => this.#explorer.navigateTo({ fen, moves: [...moves, ...line] });
      block.onpointerenter = block.onfocus = () => setChildren(this.#caption, description);
      const lengthClass = san.length > 3 ? "long" : san.length > 2 && "medium";
      setChildren(
        block,
        createHtml("b", { class: lengthClass }, san),
        createHtml("small", {}, formatPercent(chance)),
      );
    }
    for (const block of staleBlocks.values()) block.remove();
    setChildren(this.#caption, nodes.length > 0 ? kHelpText : this.#getEmptyText());
  }

  #getEmptyText() {
    return this.#explorer.isFiltered
      ? "With these filters and this mode, the book plays no line from here."
      : "In this mode the book plays no line from here.";
  }
}
