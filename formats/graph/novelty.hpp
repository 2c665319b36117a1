#pragma once

#include <map>

#include "book/chess/game.hpp"
#include "formats/graph/position_table.hpp"

namespace formats {

/// The first move of a game that is a deviation, or is neither stored nor connecting (see missing_move.hpp).
struct Novelty {
    std::size_t ply = 0;  ///< The index of `move` in the game.
    book::Move move;
    /// The number of plies after which the game is next in a position that has book moves.
    std::optional<std::size_t> return_ply;
    /// The book's own side had a move rated above 0 and played none of them, so the book has no gap here.
    bool is_deviation = false;
};

/// A novelty, aggregated over games.
struct MissingMove {
    book::Game line;  ///< The line to the position before `move`, from the first such game.
    book::Move move;
    std::uint64_t game_count = 0;
};

/// Finds where games leave a book. Holds a read scope on the book, which must outlive it.
class NoveltyFinder {
public:
    explicit NoveltyFinder(book::LayeredBook& layered_book)
        : layered_book_(&layered_book), read_scope_(layered_book) {}

    /// Records and returns the game's novelty; `std::nullopt` if it never left the book. `moves` must be
    /// legal. `side` is the book's side in the game; the default is that of the only repertoire at `start`.
    std::optional<Novelty> add_game(const book::Position& start, std::span<const book::Move> moves,
                                    std::optional<book::Color> side = {});
    /// Returns up to `max_count` novelties of the added games that are not deviations, most frequent first,
    /// then shortest line first.
    [[nodiscard]] std::vector<MissingMove> get_missing_moves(std::size_t max_count) const;

private:
    struct MissingMoveStatistics {
        std::uint64_t game_count = 0;
        std::string fen;  ///< Empty for the standard starting position.
        std::vector<book::Move> line;
    };

    /// Reads from the file until enough lookups have been made to justify building `table_`.
    book::MoveEntryView find_entries(book::Key key);

    /// Calls `find_repertoire_side` unless the previous call had the same `start_key`.
    std::optional<book::Color> get_default_side(book::Key start_key);

    book::LayeredBook* layered_book_;
    book::LayeredBook::ReadScope read_scope_;
    std::uint64_t lookup_count_ = 0;
    std::optional<book::Key> last_start_key_;
    std::optional<book::Color> default_side_;
    std::optional<PositionTable> table_;
    std::optional<PositionTable::Reader> table_reader_;
    std::string entry_buffer_;
    std::map<std::pair<book::Key, book::Move>, MissingMoveStatistics> missing_moves_;
};

}  // namespace formats
