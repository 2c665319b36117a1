#pragma once

#include <string>
#include <vector>

#include "formats/stored_games/game_query.hpp"
#include "repertoire/coverage.hpp"

namespace bookctl {

struct CoverageOptions {
    CoverageRules rules{};
    /// Selects the reference's games. Its `sides` is ignored: the players are those who face `rules.side`.
    formats::GameQuery games{};
};

struct CoverageResult : Coverage {
    std::vector<std::string> warnings{};  ///< Why the result may be wrong, or the filter may match no game.
};

/// Measures which share of the games of `reference` stays in `repertoire`, and finds the gaps. The two must
/// be distinct objects. Throws `book::Error` if either has no move to follow, or if a filter is set and
/// `reference` does not store its games.
CoverageResult measure_coverage(book::LayeredBook& repertoire, book::LayeredBook& reference,
                                const CoverageOptions& options);

}  // namespace bookctl
