#pragma once

// Games between two evaluators in one thread.

#include <book/book.hpp>
#include <cstdint>

#include "../engine/evaluation.hpp"
#include "random.hpp"

namespace sample {

enum class TimeControl : std::uint8_t {
    nodes,          ///< `Player::budget` nodes for each move.
    cpu_time,       ///< `Player::budget` microseconds of the thread's CPU time for each move.
    constant_time,  ///< A clock of 40 times `Player::budget` nodes for each 40 moves, divided equally.
    time_rules,     ///< The same clock, divided by `book::time_budget`.
};

struct Player {
    const Evaluator* evaluator = nullptr;
    int budget = 0;
    TimeControl time_control = TimeControl::nodes;
};

enum class Adjudication : std::uint8_t {
    none,   ///< Only the rules of chess end a game.
    early,  ///< A lasting material lead wins, and a game without progress is drawn.
};

/// Returns White's material minus Black's, by `kPieceValues`.
int compute_material_lead(const book::Position& position);

/// Plays one game from `opening`. `random` breaks ties between moves with equal scores.
book::Result play_game(const book::Position& opening, const Player& white, const Player& black,
                       Adjudication adjudication, Random& random);

/// The games of one player.
struct Score {
    int win_count = 0;
    int loss_count = 0;
    int draw_count = 0;

    [[nodiscard]] int get_margin() const { return win_count - loss_count; }
};

/// Plays `opening` once with each color, and returns the score of `first`.
Score play_game_pair(const book::Position& opening, const Player& first, const Player& second,
                     Adjudication adjudication, Random& random);

}  // namespace sample
