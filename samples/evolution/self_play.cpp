#include "self_play.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <utility>
#include <vector>

#include "../engine/search.hpp"

namespace sample {
namespace {

using book::Color;
using book::Piece;
using book::Position;
using book::Result;

constexpr int kMovesPerControl = 40;

// The thresholds of `Adjudication::early`.
constexpr int kWinningLead = 300;
constexpr int kWinningPlyCount = 6;
constexpr int kDrawnHalfmoveClock = 30;

std::chrono::nanoseconds read_thread_cpu_time() {
    std::timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// One player during a game. Its clock is virtual: a node takes one millisecond.
class Contestant {
public:
    explicit Contestant(const Player& player)
        : player_(player), clock_(kMovesPerControl * get_average_time()) {}

    /// Returns the best of `moves`. `opponent` made the last move of `game`, if there is one.
    book::Move choose_move(const book::Game& game, std::vector<book::Move> moves,
                           const Contestant& opponent) {
        const int moves_to_go = kMovesPerControl - (game.position().move_number() - 1) % kMovesPerControl;
        const book::ChessClock clock{.left = clock_, .moves_to_go = moves_to_go};
        Limits limits{.moves = std::move(moves)};
        switch (player_.time_control) {
            case TimeControl::nodes: limits.nodes = player_.budget; break;
            case TimeControl::cpu_time:
                limits.should_stop = [deadline = read_thread_cpu_time() +
                                                 std::chrono::microseconds(player_.budget)] {
                    return read_thread_cpu_time() >= deadline;
                };
                break;
            case TimeControl::constant_time: limits.nodes = book::average_move_time(clock).count(); break;
            case TimeControl::time_rules:
                limits.nodes =
                    book::time_budget(game.position(),
                                      {.clock = clock,
                                       .average = get_average_time(),
                                       .opponent_time = std::chrono::milliseconds(opponent.last_.nodes),
                                       .expected = last_.reply && last_.reply == opponent.last_.move,
                                       .moves_out_of_book = static_cast<int>(game.moves().size() / 2) + 1})
                        .count();
                break;
        }
        last_ = search(game, *player_.evaluator, limits);
        clock_ -= std::chrono::milliseconds(last_.nodes);
        if (moves_to_go == 1) clock_ += kMovesPerControl * get_average_time();
        return last_.move;
    }

private:
    [[nodiscard]] std::chrono::milliseconds get_average_time() const {
        return std::chrono::milliseconds(player_.budget);
    }

    Player player_;
    std::chrono::milliseconds clock_;
    SearchResult last_{};
};

bool has_insufficient_material(const Position& position) {
    const book::Bitboard minor_pieces = position.pieces(Piece::knight) | position.pieces(Piece::bishop);
    return position.occupied() == (position.pieces(Piece::king) | minor_pieces) &&
           std::popcount(minor_pieces) <= 1;
}

}  // namespace

int compute_material_lead(const Position& position) {
    int lead = 0;
    for (const Piece piece : {Piece::pawn, Piece::knight, Piece::bishop, Piece::rook, Piece::queen}) {
        lead += kPieceValues[index(piece)] * (std::popcount(position.pieces(Color::white, piece)) -
                                              std::popcount(position.pieces(Color::black, piece)));
    }
    return lead;
}

Result play_game(const Position& opening, const Player& white, const Player& black, Adjudication adjudication,
                 Random& random) {
    const bool adjudicates = adjudication == Adjudication::early;
    std::array contestants = {Contestant(white), Contestant(black)};
    int leading_ply_count = 0;
    for (book::Game game(opening);;) {
        const Position& position = game.position();
        const Color side = position.side_to_move();
        std::vector<book::Move> moves = position.legal_moves();
        if (moves.empty()) return position.in_check() ? win_for(~side) : Result::draw;
        if (game.visits(position.key()) >= 3 || has_insufficient_material(position) ||
            position.halfmove_clock() >= (adjudicates ? kDrawnHalfmoveClock : 100))
            return Result::draw;

        const int lead = compute_material_lead(position);
        leading_ply_count = std::abs(lead) >= kWinningLead ? leading_ply_count + 1 : 0;
        if (adjudicates && leading_ply_count >= kWinningPlyCount)
            return win_for(lead > 0 ? Color::white : Color::black);

        std::ranges::sort(moves);  // libbook does not specify their order.
        shuffle_elements(moves, random);
        game.play(contestants[index(side)].choose_move(game, std::move(moves), contestants[index(~side)]));
    }
}

Score play_game_pair(const Position& opening, const Player& first, const Player& second,
                     Adjudication adjudication, Random& random) {
    Score score;
    for (const Color side : {Color::white, Color::black}) {
        const Result result = side == Color::white ? play_game(opening, first, second, adjudication, random)
                                                   : play_game(opening, second, first, adjudication, random);
        if (result == Result::draw)
            ++score.draw_count;
        else
            ++(result == win_for(side) ? score.win_count : score.loss_count);
    }
    return score;
}

}  // namespace sample
