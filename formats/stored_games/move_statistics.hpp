#pragma once

#include <optional>

namespace formats {

/// Aggregates over the stored games of a move. A field is empty if no game has the tags that it needs.
struct MoveStatistics {
    std::optional<int> average_elo{};  ///< Of the side that moves.
    std::optional<int> performance{};  ///< The performance rating of that side.
    std::optional<int> last_year{};
};

}  // namespace formats
