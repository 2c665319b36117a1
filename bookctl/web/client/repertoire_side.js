// Guesses whose repertoire a PGN file is, as the default of the user's choice.

/** A comment, a tag, a parenthesis, a result or a move. */
const kTokenPattern = /\{[^}]*\}?|;.*|\[.*\]|[()*]|[01]-[01]|1\/2-1\/2|0-0[-0]*|--|[A-Za-z][\w=-]+/g;

/**
 * Returns how many moves of each side are alternatives to an earlier one after the same line.
 * @param {string} pgn
 */
function countAlternatives(pgn) {
  /** @typedef {{parent: TreeNode | null, children: Map<string, TreeNode>, isWhiteToMove: boolean}} TreeNode */
  /** @type {TreeNode} */
  const root = { parent: null, children: new Map(), isWhiteToMove: true };
  const counts = { white: 0, black: 0 };
  /** @type {TreeNode[]} */
  const stack = [];
  let node = root;
  for (const [token] of pgn.matchAll(kTokenPattern)) {
    if (token.startsWith("[FEN ")) {
      node = { parent: null, children: new Map(), isWhiteToMove: !token.includes(" b ") };
    } else if (token === "(") {
      stack.push(node);
      node = node.parent ?? node;
    } else if (token === ")") {
      node = stack.pop() ?? node;
    } else if (/^(\*|1-0|0-1|1\/2)/.test(token)) {
      node = root;
    } else if (/^[A-Za-z0-]/.test(token)) {
      let child = node.children.get(token);
      if (!child) {
        if (node.children.size > 0) ++counts[node.isWhiteToMove ? "white" : "black"];
        child = { parent: node, children: new Map(), isWhiteToMove: !node.isWhiteToMove };
        node.children.set(token, child);
      }
      node = child;
    }
  }
  return counts;
}

/**
 * Returns the side, or an empty string if `pgn` does not look like a repertoire.
 * @param {string} pgn The start of the file.
 */
export function guessRepertoireSide(pgn) {
  const kMinAlternativeRatio = 2.5;
  const taggedSide = pgn.match(/\[TrainingSide "(White|Black)"\]/)?.[1]; // Chess Forge writes this tag.
  if (taggedSide) return taggedSide.toLowerCase();
  if (/\[Result\s+"[01]/.test(pgn) && !/\[Result\s+"\*/.test(pgn)) return "";
  // A repertoire has one move of its own side in most positions, and several of the opponent.
  const { white, black } = countAlternatives(pgn);
  if (black > kMinAlternativeRatio * Math.max(white, 0.5)) return "white";
  if (white > kMinAlternativeRatio * Math.max(black, 0.5)) return "black";
  return pgn.match(/\[\w*Orientation "(white|black)"\]/i)?.[1].toLowerCase() ?? ""; // As in a Lichess study.
}
