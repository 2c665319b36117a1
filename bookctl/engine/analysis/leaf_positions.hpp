#pragma once

// Finds the positions at which games leave a book.

#include "book/chess/game.hpp"
#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"
#include "formats/pgn/filter.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// A line after which the book may have no qualifying move, and its probability.
struct LeafPosition {
    book::Game line;
    double chance = 0;
};

/// Returns the positions reachable from `starts` in which no move qualifies, most probable first. If `side`
/// is set, a position of its opponent is included only if it has no continuation at all.
std::vector<LeafPosition> find_leaf_positions(book::LayeredBook& layered_book,
                                              std::span<const book::Game> starts,
                                              const book::ResolvedSettings& settings,
                                              std::optional<book::Color> side);

/// Returns the positions before and after each move of the games in `inputs` that the book lacks, with the
/// fraction of games that played it. Throws `book::Error` if no game is usable.
std::vector<LeafPosition> find_missing_move_positions(book::LayeredBook& layered_book,
                                                      const formats::InputList& inputs,
                                                      const formats::GameFilter& filter,
                                                      const formats::DiagnosticHandler& on_diagnostic);

}  // namespace bookctl
