#include "formats/pgn/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/block_filter.hpp"
#include "formats/pgn/replay.hpp"

namespace formats {
namespace {

bool is_in_range(int value, std::optional<int> min, std::optional<int> max) noexcept {
    return value >= min.value_or(value) && value <= max.value_or(value);
}

/// The fields of a parsed game for `match_sides`. Each is computed only if the filter tests it.
/// An unknown date or Elo rating is 0.
struct ParsedGameFields {
    const PgnGame& game;
    FilterReport* report;

    [[nodiscard]] bool has_player(book::Color color, std::span<const PlayerName> players) const {
        const PlayerName player(game.tags.get_text(color == book::Color::white ? Tag::white : Tag::black));
        if (report != nullptr) report->players.add(players, player);
        return std::ranges::contains(players, player.key, &PlayerName::key);
    }
    [[nodiscard]] int get_elo(book::Color color) const noexcept {
        return game.tags.get_number(color == book::Color::white ? Tag::white_elo : Tag::black_elo)
            .value_or(0);
    }
    [[nodiscard]] int get_ply_count() const noexcept { return static_cast<int>(game.moves.size()); }
    [[nodiscard]] std::optional<book::Variant> get_variant() const { return formats::get_variant(game); }
    [[nodiscard]] DateRange get_date() const {
        return formats::get_date(game.tags).value_or(DateRange{0, 0});
    }
    [[nodiscard]] std::string_view get_time_control() const noexcept {
        return trim_whitespace(game.tags.raw(Tag::time_control));
    }
    [[nodiscard]] std::optional<Speed> get_speed() const { return formats::get_speed(game); }
    [[nodiscard]] Termination get_termination() const { return formats::get_termination(game); }

    void report_unreadable_date() const {
        if (report != nullptr && !is_unknown(game.tags.raw(Tag::date)))
            ++report->unreadable_dates[game.tags.get_text(Tag::date)];
    }
    void report_unreadable_time_control() const {
        for (const Tag tag : {Tag::time_control, Tag::white_time_control, Tag::black_time_control}) {
            if (report == nullptr || is_unknown(game.tags.raw(tag)) || classify_speed(game.tags.raw(tag)))
                continue;
            ++report->unreadable_time_controls[game.tags.get_text(tag)];
            break;
        }
    }
};

/// The same fields of a stored game, as `make_game_record` encodes them.
struct StoredGameFields {
    const book::AttributeBlock::Row& row;
    const StoredStrings& strings;

    [[nodiscard]] bool has_player(book::Color color, std::span<const PlayerName> players) const noexcept {
        return std::ranges::contains(players, strings.name_keys[row.players[book::index(color)]],
                                     &PlayerName::key);
    }
    [[nodiscard]] int get_elo(book::Color color) const noexcept {
        return row.attributes.elos[book::index(color)];
    }
    [[nodiscard]] int get_ply_count() const noexcept { return row.attributes.ply_count; }
    [[nodiscard]] book::Variant get_variant() const noexcept { return row.attributes.variant; }
    [[nodiscard]] DateRange get_date() const noexcept {
        return DateRange{row.attributes.first_day, row.attributes.last_day};
    }
    [[nodiscard]] std::string_view get_time_control() const noexcept {
        return strings.texts[row.time_control];
    }
    [[nodiscard]] std::optional<Speed> get_speed() const noexcept {
        if (row.attributes.speed == 0) return std::nullopt;
        return static_cast<Speed>(row.attributes.speed - 1);
    }
    [[nodiscard]] Termination get_termination() const noexcept {
        return static_cast<Termination>(row.attributes.termination);
    }

    static void report_unreadable_date() noexcept {}
    static void report_unreadable_time_control() noexcept {}
};

bool matches_date(const GameFilter& filter, const auto& game) {
    const DateRange date = game.get_date();
    const bool is_known = date.first != 0;
    const bool is_first_in_range = is_known && is_in_range(date.first, filter.since, filter.until);
    const bool is_last_in_range = is_known && is_in_range(date.last, filter.since, filter.until);
    if (!is_known || (date.is_ambiguous && is_first_in_range != is_last_in_range))
        game.report_unreadable_date();
    return is_first_in_range && is_last_in_range;
}

bool matches_time_control(const GameFilter& filter, const auto& game) {
    if (std::ranges::contains(filter.time_controls, game.get_time_control())) return true;
    if (filter.speeds.empty()) return false;
    const std::optional<Speed> speed = game.get_speed();
    if (!speed) game.report_unreadable_time_control();
    return speed && std::ranges::contains(filter.speeds, *speed);
}

ColorMask match_sides(const GameFilter& filter, const auto& game) {
    ColorMask sides = filter.sides;
#pragma GCC unroll 2
    for (const book::Color color : {book::Color::white, book::Color::black}) {
        if (!filter.players.empty() && !game.has_player(color, filter.players))
            sides &= ~to_color_mask(color);
        if (!filter.min_elo && !filter.max_elo) continue;
        const int elo = game.get_elo(color);
        const ColorMask tested_sides = filter.players.empty() ? kBothColors : to_color_mask(color);
        // The outcome is unpredictable, so this form avoids a branch.
        const auto is_outside = static_cast<unsigned>(elo < std::max(filter.min_elo.value_or(1), 1)) |
                                static_cast<unsigned>(elo > filter.max_elo.value_or(INT_MAX));
        sides &= ~(tested_sides * is_outside);
    }
    if (sides == 0 || !is_in_range(game.get_ply_count(), filter.min_length, filter.max_length)) return 0;
    if (filter.variant && game.get_variant() != filter.variant) return 0;
    if ((filter.since || filter.until) && !matches_date(filter, game)) return 0;
    if ((!filter.speeds.empty() || !filter.time_controls.empty()) && !matches_time_control(filter, game))
        return 0;
    if (!filter.terminations.empty() && !std::ranges::contains(filter.terminations, game.get_termination()))
        return 0;
    return sides;
}

/// Precondition: `game_counts` is not empty.
std::string format_unreadable_values(const std::map<std::string, std::uint64_t>& game_counts,
                                     std::string_view cause) {
    constexpr std::size_t kMaxListedCount = 5;
    const std::uint64_t game_count =
        std::ranges::fold_left(game_counts | std::views::values, std::uint64_t{0}, std::plus{});
    std::string list;
    for (const std::string& value : game_counts | std::views::keys | std::views::take(kMaxListedCount))
        list += (list.empty() ? "" : ", ") + book::quote(value);
    if (game_counts.size() > kMaxListedCount)
        list += fmt::format(" and {} more", game_counts.size() - kMaxListedCount);
    return fmt::format("{} game{} filtered out because {}: {}", fmt::group_digits(game_count),
                       game_count == 1 ? "" : "s", cause, list);
}

}  // namespace

FilterReport& FilterReport::operator+=(const FilterReport& other) {
    for (const auto& [value, count] : other.unreadable_time_controls)
        unreadable_time_controls[value] += count;
    for (const auto& [value, count] : other.unreadable_dates) unreadable_dates[value] += count;
    players.merge(other.players);
    return *this;
}

std::vector<std::string> FilterReport::format_warnings() const {
    std::vector<std::string> warnings;
    for (const auto& [reason, nearest_names] : players.get_unknown_players())
        warnings.push_back(fmt::format("{}. {}", reason, nearest_names));
    if (!unreadable_time_controls.empty())
        warnings.push_back(
            format_unreadable_values(unreadable_time_controls, "the time control cannot be read"));
    if (!unreadable_dates.empty())
        warnings.push_back(
            format_unreadable_values(unreadable_dates, "the date is ambiguous or cannot be read"));
    return warnings;
}

std::string FilterReport::format_error_suffix() const {
    std::string suffix;
    for (const std::string& warning : format_warnings()) suffix += "\n  " + warning;
    return suffix;
}

void GameFilter::add_time_control(const std::string& text, const std::function<std::size_t()>& parse_speed) {
    if (!text.empty() && book::is_digit(text.front())) {
        time_controls.push_back(text);
    } else {
        speeds.push_back(static_cast<Speed>(parse_speed()));
    }
}

ColorMask GameFilter::get_matching_sides(const PgnGame& game, FilterReport* report) const {
    return match_sides(*this, ParsedGameFields{game, report});
}

ColorMask GameFilter::get_matching_sides(const book::AttributeBlock::Row& row,
                                         const StoredStrings& strings) const {
    return match_sides(*this, StoredGameFields{row, strings});
}

[[gnu::flatten]] void match_stored_games(const GameFilter& filter,
                                         std::span<const book::AttributeBlock::Row> rows,
                                         const StoredStrings& strings, std::span<std::uint8_t> sides) {
    // The names are in random order, and a block is too short for the processor's own prefetching.
    for (std::size_t i = 0; i < strings.name_keys.size(); i += 2) __builtin_prefetch(&strings.name_keys[i]);
    // Unlike a store of a byte, these cannot alias the filter, which can therefore stay in registers.
    std::array<ColorMask, book::kGamesPerBlock> masks;  // NOLINT(*-member-init): the loop fills it.
    for (std::size_t i = 0; i < rows.size(); ++i)
        masks[i] = match_sides(filter, StoredGameFields{rows[i], strings});
    for (std::size_t i = 0; i < rows.size(); ++i) sides[i] = static_cast<std::uint8_t>(masks[i]);
}

}  // namespace formats
