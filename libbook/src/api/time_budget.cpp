#include "book/time_budget.hpp"

#include <algorithm>
#include <bit>

namespace book {
namespace {

using namespace std::chrono_literals;
/// Floating point, so that no input can overflow.
using Duration = std::chrono::duration<double, std::milli>;

constexpr Duration kPublishedAverage = 3min;
constexpr Duration kMinSearchTime = 20s;
constexpr int kSuddenDeathMoveCount = 40;
/// The number of moves for which sudden death reserves the margin. In a long game the search time can
/// approach zero, but the overhead of each move cannot.
constexpr int kSuddenDeathMarginCount = 100;

Duration clamp_non_negative(std::chrono::milliseconds time) noexcept {
    return std::max(time, 0ms);
}

std::chrono::milliseconds round_to_milliseconds(Duration time) noexcept {
    return std::chrono::round<std::chrono::milliseconds>(
        std::clamp<Duration>(time, 1ms, std::chrono::years(100)));
}

int get_moves_to_go(const ChessClock& clock) noexcept {
    return clock.moves_to_go > 0 ? clock.moves_to_go : kSuddenDeathMoveCount;
}

/// Rules 1 to 3: search about as long as the opponent did, and longer after an unexpected move.
Duration compute_response_time(Duration opponent_time, bool expected) noexcept {
    if (opponent_time > 8min) return opponent_time + 3min;
    if (expected) return std::max(opponent_time - 10s, kMinSearchTime);
    return opponent_time + (opponent_time < 3min ? 1min : opponent_time <= 5min ? 2min : 4min);
}

bool black_has_fewer(const Position& position, Bitboard piece_mask) noexcept {
    return std::popcount(piece_mask & position.pieces(Color::black)) <
           std::popcount(piece_mask & position.pieces(Color::white));
}

/// Rules 1 to 6, at the published time control.
Duration compute_target_time(const Position& position, Duration opponent_time,
                             const TimeSituation& situation) noexcept {
    const bool black = position.side_to_move() == Color::black;
    if (black && position.move_number() == 41) return 8min;
    if (black && situation.moves_out_of_book == 4) return 10min;
    if (situation.moves_out_of_book <= 3) return kMinSearchTime;

    const bool down_in_pawns = black && black_has_fewer(position, position.pieces(Piece::pawn));
    const bool down_in_pieces = black && black_has_fewer(position, ~position.pieces(Piece::pawn));
    if (down_in_pawns && down_in_pieces) return 10min;
    return compute_response_time(opponent_time, situation.expected) + (down_in_pawns    ? 1min
                                                                       : down_in_pieces ? 4min
                                                                                        : 0min);
}

}  // namespace

std::chrono::milliseconds average_move_time(const ChessClock& clock) noexcept {
    return round_to_milliseconds(clamp_non_negative(clock.left) / get_moves_to_go(clock) +
                                 clamp_non_negative(clock.increment));
}

std::chrono::milliseconds time_budget(const Position& position, const TimeSituation& situation) noexcept {
    const double scale = Duration(std::max(situation.average, 1ms)) / kPublishedAverage;
    const Duration target_time =
        scale * compute_target_time(position, clamp_non_negative(situation.opponent_time) / scale, situation);

    // Rule 7. The available time includes future increments, minus the margin of every move.
    const ChessClock& clock = situation.clock;
    const Duration left = clamp_non_negative(clock.left);
    const Duration margin = clamp_non_negative(situation.margin);
    const int later_move_count = get_moves_to_go(clock) - 1;
    const Duration net_increment = clamp_non_negative(clock.increment) - margin;
    const bool clock_drains = clock.moves_to_go <= 0 && net_increment < 0ms;
    const Duration available_time =
        left - margin + (clock_drains ? kSuddenDeathMarginCount : later_move_count) * net_increment;
    const bool target_fits = target_time <= left - margin &&
                             available_time - target_time >= later_move_count * scale * kMinSearchTime;
    const Duration budget = target_fits ? target_time : available_time / (later_move_count + 1);

    // Without this cap, the rules could use all remaining time, and spend increments before they are added.
    const double max_fraction = clock.moves_to_go > 0 ? 0.9 : 0.5;
    return round_to_milliseconds(std::min(budget, max_fraction * (left - margin)));
}

}  // namespace book
