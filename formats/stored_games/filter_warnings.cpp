#include "formats/stored_games/filter_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/quote.hpp"

namespace formats {
namespace {

std::vector<std::string> format_player_warnings(const GameSelections& selections, const GameFilter& filter) {
    std::vector<PlayerName> unknown_players = filter.players;
    for (const auto& selection : selections) {
        if (selection)
            std::erase_if(unknown_players,
                          [&](const PlayerName& name) { return selection->has_player(name); });
    }
    FilterReport report;
    for (const auto& selection : selections) {
        if (selection && !unknown_players.empty()) selection->search_players(unknown_players, report.players);
    }
    return report.format_warnings();
}

bool has_stored_game(const GameSelections& selections, auto predicate) {
    return std::ranges::any_of(
        selections, [&](const auto& selection) { return selection && selection->has_game(predicate); });
}

bool is_empty_range(std::optional<int> min, std::optional<int> max) noexcept {
    return min && max && *min > *max;
}

}  // namespace

std::vector<std::string> format_filter_warnings(const GameSelections& selections, const GameFilter& filter) {
    using Row = book::AttributeBlock::Row;
    std::vector<std::string> warnings = format_player_warnings(selections, filter);
    for (const std::string& time_control : filter.time_controls) {
        const auto is_match = [&](const Row& row, const StoredStrings& strings) {
            return strings.texts[row.time_control] == time_control;
        };
        if (has_stored_game(selections, is_match)) continue;
        warnings.push_back(
            fmt::format("No game has the TimeControl tag {}. The tag is usually in seconds: "
                        "3 minutes plus 2 seconds is 180+2",
                        book::quote(time_control)));
    }
    const auto has_speed = [](const Row& row, const StoredStrings&) { return row.attributes.speed != 0; };
    if (!filter.speeds.empty() && !has_stored_game(selections, has_speed))
        warnings.emplace_back("No game has a readable TimeControl tag, so no speed matches");
    if (is_empty_range(filter.since, filter.until))
        warnings.emplace_back("The date range ends before it starts");
    if (is_empty_range(filter.min_elo, filter.max_elo))
        warnings.emplace_back("The minimum Elo exceeds the maximum");
    if (is_empty_range(filter.min_length, filter.max_length))
        warnings.emplace_back("The minimum length exceeds the maximum");
    return warnings;
}

}  // namespace formats
