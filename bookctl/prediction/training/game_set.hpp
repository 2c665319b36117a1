#pragma once

#include <algorithm>
#include <span>

#include "formats/import/import.hpp"
#include "prediction/context.hpp"
#include "prediction/elo_range.hpp"

namespace bookctl::prediction {

/// The distinct games of some inputs, in input order, in 2 bytes per ply.
struct GameSet {
    struct Game {
        std::uint64_t first_move_index;
        std::uint32_t start_index;
        std::uint16_t ply_count;
        std::array<std::uint16_t, 2> elos;  ///< By color; 0 if unknown.
        std::uint8_t sides;                 ///< The `formats::ColorMask` of the selected moves.
    };

    [[nodiscard]] std::span<const book::Move> get_moves(const Game& game) const noexcept {
        return std::span(moves).subspan(game.first_move_index, game.ply_count);
    }
    /// Returns the context of the move at index `ply`.
    [[nodiscard]] Context replay(const Game& game, std::size_t ply) const noexcept;
    /// Calls `visit(context, ply)` for each move of a selected side among the first `max_plies`.
    template <class Visit>
    void for_each_selected_move(const Game& game, Visit visit, std::size_t max_plies = SIZE_MAX) const {
        Context context = replay(game, 0);
        for (std::size_t ply = 0; ply < std::min<std::size_t>(game.ply_count, max_plies); ++ply) {
            if ((game.sides & formats::to_color_mask(context.position.side_to_move())) != 0)
                visit(std::as_const(context), ply);
            context.play(get_moves(game)[ply]);
            std::swap(context.elos.own, context.elos.opponent);
        }
    }

    /// Ignores the lowest and the highest 1% of the ratings.
    [[nodiscard]] EloRange compute_elo_range() const;
    /// Depends only on the start and the moves of `game`.
    [[nodiscard]] std::uint64_t compute_line_hash(const Game& game) const noexcept;
    [[nodiscard]] std::uint64_t compute_checksum() const noexcept;

    std::vector<Game> games;
    std::vector<book::Move> moves;
    std::vector<book::Position> starts = std::vector<book::Position>(1);
    formats::GameCounts counts;
};

/// Uses the members `plies`, `threads`, `keep_duplicates`, `strict`, `filter` and the callbacks of `options`.
/// `inputs` must be the result of `formats::expand_inputs`. Throws `book::Error` if they have no selected
/// move.
GameSet read_game_set(const formats::InputList& inputs, const formats::ImportOptions& options);

}  // namespace bookctl::prediction
