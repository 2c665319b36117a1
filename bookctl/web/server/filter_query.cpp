#include "web/server/filter_query.hpp"

#include <ranges>

#include "book/chess/words.hpp"
#include "formats/io/text.hpp"
#include "operations/date_parsing.hpp"

namespace bookctl {
namespace {

/// Returns the trimmed, non-empty items of the parameter `name`.
std::vector<std::string> get_list_items(const Query& query, std::string_view name, char separator) {
    const std::string list = query.get_parameter(name);
    std::vector<std::string> items;
    for (const auto range : std::views::split(list, separator)) {
        if (const std::string_view item = formats::trim_whitespace(std::string_view(range)); !item.empty())
            items.emplace_back(item);
    }
    return items;
}

}  // namespace

formats::GameFilter parse_filter(const Query& query) {
    constexpr int kMaxValue = 100'000;
    formats::GameFilter filter;
    filter.min_elo = query.parse_integer("min-elo", 0, kMaxValue);
    filter.max_elo = query.parse_integer("max-elo", 0, kMaxValue);
    filter.min_length = query.parse_integer("min-length", 0, kMaxValue);
    filter.max_length = query.parse_integer("max-length", 0, kMaxValue);
    if (const std::string date = query.get_parameter("since"); !date.empty())
        filter.since = parse_date(date).first;
    if (const std::string date = query.get_parameter("until"); !date.empty())
        filter.until = parse_date(date).last;
    if (const auto side = query.parse_side()) filter.sides = formats::to_color_mask(*side);
    if (const std::string variant = query.get_parameter("variant"); !variant.empty())
        filter.variant = book::parse_variant(variant);
    for (const std::string& name : get_list_items(query, "player", ';')) filter.players.emplace_back(name);
    for (const std::string& item : get_list_items(query, "time-control", ','))
        filter.add_time_control(item,
                                [&] { return parse_choice("time-control", item, formats::kSpeedNames); });
    for (const std::string& item : get_list_items(query, "termination", ','))
        filter.terminations.push_back(
            static_cast<formats::Termination>(parse_choice("termination", item, formats::kTerminationNames)));
    return filter;
}

formats::GameQuery parse_game_query(const Query& query, BookProvider& book_provider,
                                    book::LayeredBook& layered_book) {
    const formats::GameFilter filter = parse_filter(query);
    if (!formats::stores_games(layered_book)) return {};
    return {filter, &book_provider.game_cache()};
}

}  // namespace bookctl
