#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "book/chess/types.hpp"
#include "book/counts.hpp"
#include "book/rating.hpp"

namespace book {

/// The reason why a move is excluded from selection.
enum class Bar : std::uint8_t {
    none,        ///< The move is not excluded.
    ban,         ///< The move is banned.
    minimum,     ///< Its rating is below the minimum.
    asleep,      ///< The policy `cycle` has suspended it.
    repetition,  ///< It would repeat a position of the game.
};

constexpr std::string_view to_string(Bar bar) noexcept {
    constexpr std::array<std::string_view, 5> kNames = {"", "ban", "minimum", "asleep", "repetition"};
    return kNames[index(bar)];
}

/// A candidate for move selection.
struct Choice {
    Move move{};
    Rating base{};                  ///< The rating before learning.
    Rating rating{};                ///< The rating including learning.
    Source source = Source::games;  ///< The source of `base`.
    bool asleep = false;            ///< The move is suspended under the policy `cycle`.
    Bar bar = Bar::none;
    // The statistics of the policy `bayes`, in hundredths. At 16 bits they fit in the padding.
    std::int16_t weight = 0;
    std::int16_t surplus = 0;
    double chance = 0;  ///< The probability of being picked.
};

/// A legal book move with its statistics.
struct BookMove : Choice {
    Counts counts{};        ///< The imported games.
    Counts learned{};       ///< The learned games.
    std::size_t layer = 0;  ///< The index of the layer that supplies the move; 0 is the top.
};

}  // namespace book
