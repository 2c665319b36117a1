#pragma once

// Decides which moves of a game are credited with its result.

#include <span>
#include <vector>

#include "learning/learning.hpp"

namespace book {

/// What `credit_moves` has found, so that its caller neither replays the games nor repeats the lookups.
struct Credits {
    struct Occurrence {
        Key key;
        std::span<const Choice> choices;  ///< The moves of the position with their learning.
        std::uint32_t report_index;
        std::uint16_t ply;
        Move move;
    };

    std::vector<Occurrence> occurrences;  ///< The credited moves, sorted by key and then in playing order.
    std::vector<std::vector<Choice>> choice_buffers;  ///< Own the `choices` of `occurrences`.
    std::size_t uncredited_count = 0;  ///< The learner's moves that are in the book but not credited.
};

/// Sets the `credited_moves` of each report to those of the learner's moves that satisfy `rules.credit`, each
/// once, with their current bases. A move is playable if it qualifies under `rules.settings` by its base or
/// its rating and lies within the depth limit, or if the report credits it already. Except under
/// `CreditRule::keep`, an earlier credit also stays if no layer has its move, which can be in a layer that is
/// not open.
Credits credit_moves(LayeredBook& layered_book, std::span<GameReport* const> reports,
                     const LearningRules& rules);

}  // namespace book
