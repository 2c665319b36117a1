#pragma once

// The coverage of a repertoire. docs/coverage.md defines the terms.

#include <cstdint>
#include <optional>
#include <vector>

#include "book/chess/game.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct CoverageRules {
    book::Game line{};  ///< All probabilities are conditional on its position.
    book::Color side = book::Color::white;
    book::Settings settings{};  ///< Of the repertoire.
    /// If set, games are followed to this ply of the game, and a line that ends earlier has gaps.
    std::optional<int> target_ply{};
    std::size_t max_gap_count = 20;
    std::size_t max_line_end_count = 5;
};

/// An opponent's move that the repertoire does not answer.
struct CoverageGap {
    book::Game line;  ///< The most probable line to the position before `move`.
    book::Move move;
    double probability = 0;        ///< Summed over all move orders.
    std::uint64_t game_count = 0;  ///< The reference's games with `move`; 0 if it has only weights.
    std::optional<book::OpeningName> opening{};
};

/// A position in which the opponent is to move and the repertoire stops.
struct LineEnd {
    book::Game line;
    double probability = 0;
};

struct DepthShare {
    int ply = 0;           ///< Counted from the start of the game; 1 is White's first move.
    double share = 0;      ///< The probability that all moves up to `ply` are in the repertoire.
    double gap_share = 0;  ///< The probability of a gap at or before `ply`.
};

struct Coverage {
    double coverage = 0;       ///< The probability that a game has no gap.
    double ended_share = 0;    ///< The part of `coverage` that reaches the end of a line.
    double unknown_share = 0;  ///< The part of `coverage` that reaches a position that the reference lacks.
    std::vector<DepthShare> depths{};
    std::size_t gap_count = 0;         ///< Includes the gaps beyond `max_gap_count`.
    std::vector<CoverageGap> gaps{};   ///< By descending probability.
    std::vector<LineEnd> line_ends{};  ///< By descending probability.
};

/// Follows the answers of `repertoire` for `rules.side` and the move frequencies of `reference` for the
/// opponent. Throws `book::Error` if either has no move to follow.
Coverage compute_coverage(book::LayeredBook& repertoire, book::LayeredBook& reference,
                          const CoverageRules& rules);

}  // namespace bookctl
