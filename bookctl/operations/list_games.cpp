#include "operations/list_games.hpp"

#include <fmt/format.h>

#include <limits>
#include <ranges>

#include "formats/stored_games/filter_warnings.hpp"
#include "formats/stored_games/game_selection.hpp"
#include "operations/number_format.hpp"

namespace bookctl {
namespace {

/// Returns the number of games written.
std::size_t write_games_as_pgn(book::Store& store, std::span<const formats::GameSummary> games,
                               formats::ByteSink& sink) {
    const auto ids = std::ranges::to<std::vector>(games | std::views::transform(&formats::GameSummary::id));
    std::size_t game_count = 0;
    formats::read_stored_games(store, ids, [&](const formats::StoredGame& stored) {
        sink.write(format_stored_game(stored));
        ++game_count;
    });
    return game_count;
}

}  // namespace

std::string format_stored_game(const formats::StoredGame& stored) {
    formats::PgnWriter writer;
    writer.write_original_game(stored.game, stored.result, stored.tags,
                               stored.is_truncated ? "The next move is a null move or illegal." : "");
    return writer.take_text();
}

ListGamesResult list_games(book::LayeredBook& layered_book, const ListGamesOptions& options) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    formats::require_stored_games(layered_book);
    const formats::GameSelections selections = select_games(layered_book, options.games);
    ListGamesResult result{.position = options.line.position(),
                           .warnings = format_filter_warnings(selections, options.games.filter)};
    for (std::size_t layer = 0; layer < selections.size() && result.total_count == 0; ++layer) {
        if (!selections[layer]) continue;
        formats::GameList list =
            find_games(*selections[layer], result.position, options.order, options.limit);
        result.layer = layer;
        result.total_count = list.total_count;
        result.games = std::move(list.games);
    }
    if (options.pgn_sink == nullptr) return result;
    const std::size_t lost_count =
        result.games.size() -
        write_games_as_pgn(layered_book.layers()[result.layer], result.games, *options.pgn_sink);
    if (lost_count > 0)
        result.warnings.push_back("The book has lost the moves of " + format_count(lost_count, "game") + ".");
    return result;
}

formats::StoredGame get_stored_game(book::LayeredBook& layered_book, std::size_t layer, std::uint64_t id) {
    std::optional<formats::StoredGame> found;
    if (layer < layered_book.layers().size() && id <= std::numeric_limits<book::GameId>::max()) {
        formats::read_stored_games(layered_book.layers()[layer], std::array{static_cast<book::GameId>(id)},
                                   [&](const formats::StoredGame& game) { found = game; });
    }
    if (!found)
        throw book::Error(book::ErrorCode::not_found,
                          fmt::format("layer {} has no stored game {}", layer, id));
    return *found;
}

}  // namespace bookctl
