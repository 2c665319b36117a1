#pragma once

#include "book/chess/game.hpp"
#include "formats/io/byte_sink.hpp"
#include "formats/stored_games/game_list.hpp"

namespace bookctl {

struct ListGamesOptions {
    book::Game line{};
    formats::GameQuery games{};
    formats::GameOrder order = formats::GameOrder::elo;
    std::size_t limit = 10;
    formats::ByteSink* pgn_sink = nullptr;  ///< If set, receives the listed games as PGN.
};

struct ListGamesResult {
    book::Position position;
    std::size_t layer = 0;          ///< The highest layer that has a matching game in the position.
    std::uint64_t total_count = 0;  ///< Of the matching games, regardless of the limit.
    std::vector<formats::GameSummary> games{};
    std::vector<std::string> warnings{};
};

/// Lists the matching stored games that continue from the position at the end of `options.line`. Throws
/// `formats::GamesNotStoredError` if the book stores no games.
ListGamesResult list_games(book::LayeredBook& layered_book, const ListGamesOptions& options);

/// Returns the whole game `id` of `layer`, both from a result of `list_games` for the same state of the book.
/// Throws `book::Error` with the code `not_found` if there is no such game.
formats::StoredGame get_stored_game(book::LayeredBook& layered_book, std::size_t layer, std::uint64_t id);

/// Returns `stored` as PGN, with its original tags.
std::string format_stored_game(const formats::StoredGame& stored);

}  // namespace bookctl
