#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "book/chess/types.hpp"
#include "book/export.h"
#include "book/rating.hpp"

namespace book {

/// A preset for the minimum rating and the exponent that converts ratings to probabilities.
enum class Mode : std::uint8_t { tournament, normal, wide, fun, polyglot };
/// The algorithm by which learned games affect move selection.
enum class Policy : std::uint8_t { rating, cycle, bayes };

inline constexpr auto kModeNames =
    std::to_array<std::string_view>({"tournament", "normal", "wide", "fun", "polyglot"});
inline constexpr auto kPolicyNames = std::to_array<std::string_view>({"rating", "cycle", "bayes"});

constexpr std::string_view to_string(Mode mode) noexcept {
    return kModeNames[index(mode)];
}
constexpr std::string_view to_string(Policy policy) noexcept {
    return kPolicyNames[index(policy)];
}

/// Move selection settings. An unset `mode` or `policy` takes the value stored in the book, or else
/// `tournament` or `rating`.
struct Settings {
    std::optional<Mode> mode{};
    std::optional<Policy> policy{};
    std::optional<Rating> min_rating{};  ///< Overrides the mode's minimum.
    std::optional<double> exponent{};    ///< Overrides the mode's exponent; 0 to 100.
    int depth = 0;                       ///< The depth limit in plies; 0 for no limit.

    /// Parses `value` into the setting `name`: `mode`, `policy`, `min-rating`, `exponent` or `depth`. The
    /// value `default` unsets it. Throws `Error` if `name` or `value` is invalid.
    BOOK_API void set(std::string_view name, std::string_view value);
};

}  // namespace book
