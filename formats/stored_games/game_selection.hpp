#pragma once

#include <unordered_map>

#include "formats/stored_games/attribute_columns.hpp"
#include "formats/stored_games/game_query.hpp"
#include "formats/stored_games/move_statistics.hpp"
#include "storage/games/game_index.hpp"

namespace formats {

/// The stored games of one book that match a filter. It is valid during one read transaction.
class GameSelection final : public book::MoveTransform {
public:
    GameSelection(book::Store& store, const GameQuery& query);

    [[nodiscard]] book::Store& store() const noexcept { return *store_; }
    /// Returns a number that exceeds every game id.
    [[nodiscard]] std::size_t get_id_limit() const noexcept { return blocks_.size() * book::kGamesPerBlock; }

    /// Calls `visit(id, attributes, side)` for each matching game in which `side` plays `entry.move` in the
    /// position `key`. Returns false if the book lacks some of the games in `entry.counts`.
    template <class Visit>
    bool for_each_game(book::Key key, const book::MoveEntry& entry, Visit visit) {
        if (entry.counts.games() == 0) return true;
        if (entry.counts.games() * kFullScanRatio >= get_id_limit()) load_all_states();
        std::uint64_t stored_count = 0;
        for (const book::PostingList& list : index_reader_.find_lists(make_move_key(key, entry.move))) {
            const ColorMask side = to_color_mask(list.side);
            list.for_each_id([&](book::GameId id) {
                const GameState state = id < states_.size() ? states_[id] : compute_state(id);
                stored_count += (state >> kCountedShift & side) != 0 ? 1 : 0;
                if ((state & side) != 0) visit(id, get_attributes(id), list.side);
            });
        }
        return stored_count >= entry.counts.games();
    }
    /// Calls `visit(attributes)` once for each game that matches for `side`.
    template <class Visit>
    void for_each_game(book::Color side, Visit visit) {
        load_all_states();
        for (book::GameId id = 0; id < states_.size(); ++id) {
            if ((states_[id] & to_color_mask(side)) == 0) continue;
            const book::GameAttributes& game = get_attributes(id);
            if ((game.extended_sides & to_color_mask(side)) == 0) visit(game);
        }
    }

    // Precondition of the next two functions: `id` is from `for_each_game`.
    const book::GameAttributes& get_attributes(book::GameId id) { return get_row(id).attributes; }
    const std::string& get_player(book::GameId id, book::Color color);

    /// Replaces the counts by those of the matching games, and rates the moves accordingly.
    void apply(book::Key key, std::vector<book::MoveEntry>& entries) override;
    /// Returns no statistics if the book lacks some of the games. `entry` may be a result of `apply`.
    MoveStatistics get_statistics(book::Key key, const book::MoveEntry& entry);

    /// Returns whether a stored game has the player `name`, regardless of the filter.
    bool has_player(const PlayerName& name);
    /// Passes the players of all games to `search`.
    void search_players(std::span<const PlayerName> requested, PlayerSearch& search);
    /// Returns whether `predicate(row, strings)` holds for a stored game, regardless of the filter.
    bool has_game(auto predicate) {
        for (std::uint32_t block_number = 0; block_number < blocks_.size(); ++block_number) {
            const Block& block = get_block(block_number);
            for (const book::AttributeBlock::Row& row : block.rows) {
                if (predicate(row, block.strings)) return true;
            }
        }
        return false;
    }

private:
    /// The `ColorMask` of the sides that are counted and match, and above it that of the counted sides.
    using GameState = std::uint8_t;
    static constexpr unsigned kCountedShift = 2;
    /// For a move with this fraction of all games, testing all in sequence is faster than random access.
    static constexpr std::uint64_t kFullScanRatio = 16;

    /// A view of a block of `columns_`.
    struct Block {
        bool is_loaded = false;
        std::span<const book::AttributeBlock::Row> rows{};
        StoredStrings strings{};
    };
    struct MoveSummary {
        book::Counts counts;
        MoveStatistics statistics;
        bool is_complete;
    };

    const Block& get_block(std::uint32_t block_number) {
        const bool is_loaded = block_number < blocks_.size() && blocks_[block_number].is_loaded;
        return is_loaded ? blocks_[block_number] : load_block(block_number);
    }
    const Block& load_block(std::uint32_t block_number);
    const book::AttributeBlock::Row& get_row(book::GameId id) {
        return get_block(id / book::kGamesPerBlock).rows[id % book::kGamesPerBlock];
    }
    static GameState make_state(const book::GameAttributes& game, ColorMask matching_sides) noexcept {
        return static_cast<GameState>((matching_sides & game.counted_sides) | ColorMask{game.counted_sides}
                                                                                  << kCountedShift);
    }
    GameState compute_state(book::GameId id);
    AttributeColumns::GameStates compute_all_states();
    void load_all_states();
    MoveSummary summarize_move(book::Key key, const book::MoveEntry& entry);

    book::Store* store_;
    GameFilter filter_;
    std::shared_ptr<AttributeColumns> columns_;
    std::vector<Block> blocks_;
    std::shared_ptr<const AttributeColumns::GameStates> states_owner_;
    std::span<const GameState> states_;  ///< By id; empty until `load_all_states`.
    book::GameIndexReader index_reader_;
    std::unordered_map<book::Key, MoveSummary> frequent_moves_;  ///< A cache by move key.
};

/// By layer; null for a layer that stores no games.
using GameSelections = std::vector<std::unique_ptr<GameSelection>>;

/// Precondition: the caller holds a `ReadScope` of `layered_book` while it uses the result.
GameSelections select_games(book::LayeredBook& layered_book, const GameQuery& query);
/// Throws `GamesNotStoredError` unless a layer of `layered_book` stores games.
void require_stored_games(book::LayeredBook& layered_book);

}  // namespace formats
