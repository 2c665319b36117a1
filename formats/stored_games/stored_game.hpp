#pragma once

// Conversion of a parsed game to its record, and of the record to a whole game.

#include <functional>

#include "book/chess/game.hpp"
#include "formats/pgn/reader.hpp"
#include "formats/pgn/writer.hpp"
#include "storage/games/game_record.hpp"
#include "storage/store.hpp"

namespace formats {

/// A whole game from a book.
struct StoredGame {
    TagList tags{};  ///< All tags of the PGN, in their order.
    book::Game game{};
    book::Result result = book::Result::unknown;
    /// The PGN continued with a null move or, beyond the imported plies, with an illegal move.
    bool is_truncated = false;
};

/// Overwrites `record`, apart from the fields that depend on the book. `start` is the game's start position.
void make_game_record(const PgnGame& game, const book::Position& start, book::GameRecord& record);

/// Calls `visit` for the games `ids` of `store`, in that order. It omits those that the book does not have.
void read_stored_games(book::Store& store, std::span<const book::GameId> ids,
                       const std::function<void(const StoredGame&)>& visit);

}  // namespace formats
