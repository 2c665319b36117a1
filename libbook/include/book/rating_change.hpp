#pragma once

#include <cstdint>

#include "book/chess/types.hpp"
#include "book/rating.hpp"

namespace book {

/// The net change that learning made to the rating of one move.
struct RatingChange {
    Key key = 0;  ///< The position before `move`.
    Move move{};
    Rating before{};
    Rating after{};
    /// The game and ply of the first occurrence of `move` in the learned games.
    std::uint32_t game_index = 0;
    std::uint16_t ply = 0;
};

}  // namespace book
