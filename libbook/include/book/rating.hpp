#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "book/export.h"

namespace book {

/// A move's rating: 0 to 7.5 points in steps of 0.01, or a ban, which compares less than 0.
class Rating {
public:
    static constexpr int kHighest = 750;  ///< In hundredths.

    constexpr Rating() noexcept = default;
    /// Clamps `hundredths` to the range 0 to `kHighest`.
    static constexpr Rating from_hundredths(int hundredths) noexcept {
        return Rating(std::clamp(hundredths, 0, kHighest));
    }
    static constexpr Rating ban() noexcept { return Rating(-1); }
    /// Throws `Error` unless `points` is from 0 to 7.5.
    BOOK_API static Rating from_points(double points);
    /// Parses a rating such as `6.5`, `6,5` or `ban`. Throws `Error` if `text` is invalid.
    BOOK_API static Rating parse(std::string_view text);

    [[nodiscard]] constexpr bool banned() const noexcept { return value_ < 0; }
    /// Returns 0 for a ban.
    [[nodiscard]] constexpr int hundredths() const noexcept { return std::max<int>(value_, 0); }
    [[nodiscard]] constexpr double points() const noexcept { return hundredths() / 100.0; }

    friend constexpr auto operator<=>(Rating, Rating) noexcept = default;

private:
    constexpr explicit Rating(int value) noexcept : value_(static_cast<std::int16_t>(value)) {}

    std::int16_t value_ = 0;
};

/// Returns the rating of `count` points, clamped to the valid range.
constexpr Rating points(int count) noexcept {
    return Rating::from_hundredths(100 * count);
}

/// Returns text such as `7`, `6.25` or `ban`.
BOOK_API std::string to_string(Rating rating);

/// The origin of a base rating, in ascending order of precedence.
enum class Source : std::uint8_t {
    hand_placeholder,   ///< The move was added only to connect a position that `bookctl set` named.
    notes_placeholder,  ///< The move was added from annotations that did not rate it.
    games,              ///< Imported games.
    book,               ///< An imported book.
    notes,              ///< PGN annotations.
    engine,             ///< Engine analysis.
    hand,               ///< A manual edit.
};

constexpr bool is_placeholder(Source source) noexcept {
    return source < Source::games;
}

/// Returns the name of `source`; for a placeholder, the name of the source that added it.
BOOK_API std::string_view to_string(Source source) noexcept;

}  // namespace book
