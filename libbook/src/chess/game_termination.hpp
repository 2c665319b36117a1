#pragma once

// The rules of chess that end a game.

#include <cstdint>
#include <optional>
#include <string_view>

#include "book/chess/game.hpp"

namespace book {

struct GameTermination {
    enum class Reason : std::uint8_t {
        checkmate,
        stalemate,
        threefold_repetition,
        fifty_moves,
        insufficient_material,
    };

    Reason reason = Reason::checkmate;
    Result result = Result::unknown;
};

std::string_view to_string(GameTermination::Reason reason) noexcept;

/// Returns the first rule, in the order of `Reason`, that ends `game` in its current position, or nullopt. A
/// draw that a player could claim counts as claimed.
std::optional<GameTermination> find_game_termination(const Game& game);

/// Whether the material alone proves that no sequence of legal moves lets `side` checkmate.
bool has_insufficient_material(const Position& position, Color side) noexcept;

/// Returns the result if the side to move runs out of time: a loss, unless its opponent has insufficient
/// material.
Result get_time_forfeit_result(const Position& position) noexcept;

}  // namespace book
