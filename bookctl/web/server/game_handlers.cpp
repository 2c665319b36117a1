#include "web/server/game_handlers.hpp"

#include <algorithm>
#include <climits>

#include "analysis/repertoire_side.hpp"
#include "operations/json/coverage_json.hpp"
#include "operations/json/games_json.hpp"
#include "operations/measure_coverage.hpp"
#include "web/server/filter_query.hpp"
#include "web/server/json_response.hpp"
#include "web/server/line_json.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {
namespace {

/// Returns the parameter `limit` of a list.
std::size_t parse_row_limit(const Query& query) {
    constexpr int kDefaultLimit = 25;
    constexpr int kMaxLimit = 1600;
    return static_cast<std::size_t>(query.parse_integer("limit", 0, kMaxLimit).value_or(kDefaultLimit));
}

}  // namespace

http::Response handle_games(BookProvider& book_provider, const Query& query) {
    const std::string sort = query.get_parameter("sort");
    const ListGamesOptions options{.line = query.parse_line(),
                                   .games = {parse_filter(query), &book_provider.game_cache()},
                                   .order = sort.empty() ? formats::GameOrder::elo
                                                         : static_cast<formats::GameOrder>(parse_choice(
                                                               "sort", sort, formats::kGameOrderNames)),
                                   .limit = parse_row_limit(query)};
    BookProvider::ReadSession session(book_provider);
    return make_json_response(to_json(list_games(session.layered_book(), options)));
}

http::Response handle_game(BookProvider& book_provider, const Query& query) {
    const book::Key key = query.parse_line().position().key();
    const auto max_layer = static_cast<int>(book_provider.book_paths().lower_layer_paths.size());
    const int layer = query.parse_integer("layer", 0, max_layer).value_or(0);
    const std::optional<int> id = query.parse_integer("id", 0, INT_MAX);
    if (!id) throw_bad_request("a game requires the parameter id");
    BookProvider::ReadSession session(book_provider);
    formats::StoredGame stored;
    try {
        stored = get_stored_game(session.layered_book(), static_cast<std::size_t>(layer),
                                 static_cast<std::uint64_t>(*id));
    } catch (const book::Error& error) {
        if (error.code() != book::ErrorCode::not_found) throw;
        return make_error_response(http::StatusCode::not_found, error.what());
    }
    const auto keys = stored.game.keys();
    const auto match = std::ranges::find(keys, key);
    Json json = to_json(stored);
    json["location"] = render_location(stored.game);
    json["ply"] = match == keys.end() ? 0 : match - keys.begin();
    json["pgn"] = format_stored_game(stored);
    return make_json_response(json);
}

http::Response handle_years(BookProvider& book_provider, const Query& query) {
    const GamesByYearOptions options{.line = query.parse_line(),
                                     .games = {parse_filter(query), &book_provider.game_cache()}};
    BookProvider::ReadSession session(book_provider);
    return make_json_response(to_json(count_games_by_year(session.layered_book(), options)));
}

http::Response handle_gaps(BookProvider& book_provider, const Query& query) {
    if (book_provider.reference_provider() == nullptr) return make_json_response(nullptr);
    BookProvider::ReadSession session(book_provider);
    BookProvider::ReadSession reference_session(*book_provider.reference_provider());
    const book::Game line = query.parse_line();
    const std::optional<book::Color> side = query.parse_side("repertoire").or_else([&] {
        return book::find_repertoire_side(session.layered_book(), line.position().key());
    });
    const CoverageOptions options{
        .rules = {.line = line,
                  .side = side.value_or(book::Color::white),
                  .settings = query.parse_settings(book_provider.settings()),
                  .max_gap_count = parse_row_limit(query)},
        .games = parse_game_query(query, book_provider, reference_session.layered_book())};
    const CoverageResult result =
        measure_coverage(session.layered_book(), reference_session.layered_book(), options);
    Json json = to_json(result);
    json["side"] = to_string(options.rules.side);
    json["warnings"] = result.warnings;
    for (std::size_t i = 0; i < result.gaps.size(); ++i) {
        book::Game gap_line = result.gaps[i].line;
        gap_line.play(result.gaps[i].move);
        json["gaps"][i]["location"] = render_location(gap_line);
    }
    return make_json_response(json);
}

}  // namespace bookctl
