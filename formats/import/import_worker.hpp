#pragma once

#include <map>

#include "formats/import/duplicate_game_index.hpp"
#include "formats/import/game_selector.hpp"
#include "formats/import/game_spool.hpp"
#include "formats/import/import.hpp"
#include "formats/import/spill_buffer.hpp"
#include "formats/pgn/chunks.hpp"
#include "storage/games/game_index.hpp"

namespace formats {

/// The per-thread state of an import. Converts games to move count records.
class ImportWorker {
public:
    /// The output for a book that stores its games.
    struct GameOutput {
        GameBlockWriter blocks;
        PartitionedSpillBuffer<book::Posting> postings;
    };

    ImportWorker(const ImportOptions& options, DuplicateGameIndex& duplicate_index,
                 MoveCountBuffer spill_buffer, std::unique_ptr<GameOutput> game_output)
        : options_(&options),
          duplicate_index_(&duplicate_index),
          spill_buffer_(std::move(spill_buffer)),
          game_output_(std::move(game_output)),
          line_(static_cast<std::size_t>(options.plies)) {}

    /// Counts the games in `chunk`, and appends an element to `parse_errors` for each skipped game.
    GameCounts count_games(const Chunk& chunk, std::vector<ParseError>& parse_errors);
    /// Counts the games of a block of a split file.
    GameCounts count_encoded_games(std::string_view block);

    [[nodiscard]] MoveCountBuffer& spill_buffer() noexcept { return spill_buffer_; }
    /// Null unless the book stores its games.
    [[nodiscard]] GameOutput* game_output() noexcept { return game_output_.get(); }
    /// The FENs of the nonstandard start positions of the counted games.
    [[nodiscard]] const std::map<book::Key, std::string>& roots() const noexcept { return roots_; }

private:
    struct PlayedMove {
        book::Key key;
        book::Move move;
        bool is_repeated;  ///< The game has the same move in the same position earlier.
    };

    /// Counts the game of `header_`. `replay(position, visit)` plays its moves like `replay_main_line`.
    /// `fill_record()` sets `record_`, and is called only if the game is stored.
    template <class Replay, class FillRecord>
    std::optional<ParseError> count_accepted_game(GameCounts& counts, Replay replay, FillRecord fill_record);
    /// Calls `visit(ply, side)` for the moves of `sides` among the first `length` of `line_` that the book,
    /// with the ply limits `stored_limits`, does not count yet.
    template <class Visit>
    void for_each_new_move(ColorMask sides, const DuplicateGameIndex::PlyLimits& stored_limits,
                           std::size_t length, Visit visit) const;
    /// Sets `is_repeated` for the first `length` elements of `line_`.
    void mark_repeated_moves(std::size_t length);
    /// Stores `record_` and indexes its new moves. The arguments are those of `for_each_new_move`.
    void store_game(ColorMask sides, const DuplicateGameIndex::PlyLimits& stored_limits, std::size_t length);
    /// Returns the game of `header_` and the first `length` moves of `line_`, unless it is finished.
    [[nodiscard]] std::optional<book::UnfinishedGame> get_unfinished_game(std::size_t length) const;
    void add_root(const book::Position& start);

    const ImportOptions* options_;
    DuplicateGameIndex* duplicate_index_;
    MoveCountBuffer spill_buffer_;
    std::unique_ptr<GameOutput> game_output_;
    GameSelector selector_;
    GameHeader header_;
    book::GameRecord record_;
    std::vector<PlayedMove> line_;  ///< Indexed by ply.
    std::map<book::Key, std::string> roots_;
};

}  // namespace formats
