#include "engine/proxy/game_tracker.hpp"

#include <algorithm>

#include "chess/game_termination.hpp"

namespace bookctl {
namespace {

bool is_continuation(const book::Game& later, const book::Game& earlier) {
    return later.keys().size() >= earlier.keys().size() &&
           std::ranges::equal(earlier.keys(), later.keys().first(earlier.keys().size()));
}

}  // namespace

bool GameTracker::is_new_game(const book::Game& game) const {
    // After the first move, a different position is a takeback, which does not end the game.
    return game.position().ply() <= 1 && !is_continuation(game, game_);
}

void GameTracker::record_move_request(const book::Game& game) {
    if (is_continuation(game, game_)) {
        record_position(game);
    } else {
        *this = {};
    }
    if (!first_ply_) first_ply_ = game.moves().size();
    last_request_time_ = std::chrono::system_clock::now();
    game_ = game;
    pending_move_ = {};
    score_.reset();
    mover_ = game.position().side_to_move();
    played_sides_[index(mover_)] = true;
}

void GameTracker::record_response(book::Move move, bool from_book) noexcept {
    pending_move_ = move;
    from_book_ = from_book;
}

void GameTracker::record_position(const book::Game& game) {
    const std::size_t known_ply_count = game_.moves().size();
    if (!is_continuation(game, game_) || game.moves().size() == known_ply_count) return;
    if (pending_move_ && game.moves()[known_ply_count] != pending_move_) {
        move_overridden_ = true;
        score_.reset();
    }
    game_ = game;
    pending_move_ = {};
}

GameTracker::InferredResult GameTracker::infer_result() const {
    // A GUI that annotates a game requests moves for both sides and does not play them.
    if (move_overridden_ && played_sides_[0] && played_sides_[1]) return {};
    book::Game game = game_;
    if (pending_move_) game.play(pending_move_);  // The GUI may still reject this move as late.
    if (const std::optional<book::GameTermination> termination = find_game_termination(game)) {
        if (termination->reason == book::GameTermination::Reason::checkmate)
            return {termination->result, static_cast<bool>(pending_move_)};
        if (termination->reason == book::GameTermination::Reason::stalemate) return {};
    }
    if (!score_ || !score_->mate || score_->is_bound) return {};
    return {win_for(*score_->mate > 0 ? mover_ : ~mover_)};
}

std::vector<CompletedGame> GameTracker::get_completed_games(
    std::optional<book::Result> reported_result) const {
    const auto [result, is_provisional] =
        reported_result ? InferredResult{*reported_result, false} : infer_result();
    const book::GameDetails details{
        .provisional = is_provisional, .first_ply = first_ply_, .last_move_time = last_request_time_};
    if (result == book::Result::unknown) return {};
    // The engine's last move may have arrived after a time forfeit or an adjudication.
    book::Game game = game_;
    if (pending_move_ && from_book_) game.play(pending_move_);
    std::vector<CompletedGame> completed_games;
    for (const book::Color side : {book::Color::white, book::Color::black}) {
        if (played_sides_[index(side)]) completed_games.push_back({game, side, result, details});
    }
    return completed_games;
}

}  // namespace bookctl
