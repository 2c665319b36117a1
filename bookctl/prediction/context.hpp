#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "book/chess/game.hpp"

namespace bookctl::prediction {

/// The ratings of the side to move and of its opponent.
struct PlayerElos {
    std::optional<int> own{};
    std::optional<int> opponent{};
};

/// Everything that a prediction depends on.
struct Context {
    book::Position position{};
    std::array<book::Move, 4> recent_moves{};  ///< Newest first; empty if unknown.
    PlayerElos elos{};

    /// Plays `move`, which must be legal. `elos` is unchanged, so it applies to the new side to move.
    void play(book::Move move) noexcept {
        position.play(move);
        std::shift_right(recent_moves.begin(), recent_moves.end(), 1);
        recent_moves.front() = move;
    }
};

inline Context make_context(const book::Game& game, PlayerElos elos = {}) {
    Context context{.position = game.position(), .elos = elos};
    const std::span moves = game.moves();
    std::ranges::reverse_copy(moves.last(std::min(moves.size(), context.recent_moves.size())),
                              context.recent_moves.begin());
    return context;
}

}  // namespace bookctl::prediction
