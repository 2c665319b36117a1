#pragma once

#include <functional>
#include <map>

#include "formats/pgn/game_metadata.hpp"
#include "formats/pgn/player_names.hpp"
#include "formats/pgn/termination.hpp"
#include "storage/games/attribute_block.hpp"

namespace formats {

/// A set of colors: bit 0 is White, bit 1 is Black.
using ColorMask = unsigned;
inline constexpr ColorMask kBothColors = 3;
constexpr ColorMask to_color_mask(book::Color color) noexcept {
    return 1U << book::index(color);
}
/// Returns the color in `colors`, or nothing unless there is exactly one.
constexpr std::optional<book::Color> get_only_color(ColorMask colors) noexcept {
    if (colors == 0 || colors == kBothColors) return std::nullopt;
    return colors == to_color_mask(book::Color::white) ? book::Color::white : book::Color::black;
}

/// The reasons why a filter may have rejected games that the user expected to pass.
struct FilterReport {
    // Game counts by tag value.
    std::map<std::string, std::uint64_t> unreadable_time_controls{};
    std::map<std::string, std::uint64_t> unreadable_dates{};  ///< Also ambiguous ones, where that matters.
    PlayerSearch players{};

    FilterReport& operator+=(const FilterReport& other);
    /// Returns one line for each unknown player and for each kind of unreadable tag.
    [[nodiscard]] std::vector<std::string> format_warnings() const;
    /// Returns the warnings as a suffix for an error message.
    [[nodiscard]] std::string format_error_suffix() const;
};

/// The strings that the rows of a `book::AttributeBlock` refer to.
struct StoredStrings {
    std::span<const std::string> texts{};
    std::span<const std::string> name_keys{};  ///< By `normalize_name`; needed only to test players.
};

/// Selects games and the sides whose moves are used. A game fails a condition if it lacks the required tag.
struct GameFilter {
    /// Applies to both players or, if `players` is not empty, to the selected side.
    std::optional<int> min_elo;
    std::optional<int> max_elo;
    /// Inclusive dates as YYYYMMDD. A partial date matches only if all its days match.
    std::optional<int> since;
    std::optional<int> until;
    std::vector<PlayerName> players;
    ColorMask sides = kBothColors;
    std::vector<Speed> speeds;
    std::vector<std::string> time_controls;  ///< Exact values. A game must match one of these or of `speeds`.
    std::vector<Termination> terminations;
    std::optional<int> min_length;  ///< In plies.
    std::optional<int> max_length;
    std::optional<book::Variant> variant;

    bool operator==(const GameFilter&) const = default;
    [[nodiscard]] bool accepts_all_games() const { return *this == GameFilter{}; }

    /// Adds `text` as an exact value if it starts with a digit, and otherwise as a speed. `parse_speed`
    /// returns the index of `text` in `kSpeedNames`, or throws the caller's error for an invalid choice.
    void add_time_control(const std::string& text, const std::function<std::size_t()>& parse_speed);

    /// Returns the selected sides, or 0 if `game` is filtered out. Updates `report` unless it is null.
    [[nodiscard]] ColorMask get_matching_sides(const PgnGame& game, FilterReport* report = nullptr) const;
    /// Applies the same conditions to a stored game.
    [[nodiscard]] ColorMask get_matching_sides(const book::AttributeBlock::Row& row,
                                               const StoredStrings& strings) const;
};

}  // namespace formats
