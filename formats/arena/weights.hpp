#pragma once

#include <span>
#include <vector>

#include "book/counts.hpp"
#include "formats/arena/layout.hpp"

namespace formats::arena {

struct PrioritizedMove {
    book::Move move{};
    int priority = 0;  ///< 0 if the move is never played.
    book::Counts counts{};
};

/// Returns the relative probabilities of `moves`, which are all the moves of `side` in one position, under
/// the minimums and influences of `header`.
std::vector<double> compute_weights(const Header& header, book::Color side,
                                    std::span<const PrioritizedMove> moves);

}  // namespace formats::arena
