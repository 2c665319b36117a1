#pragma once

// UCI tells an engine neither its color nor the result. `GameTracker` infers both from the commands and
// responses.

#include "book/game_details.hpp"
#include "engine/uci/protocol.hpp"

namespace bookctl {

struct CompletedGame {
    book::Game game;
    book::Color side;
    book::Result result;
    book::GameDetails details{};
};

class GameTracker {
public:
    /// Whether a `go` for `game` means that the GUI has started a new game without `ucinewgame`.
    [[nodiscard]] bool is_new_game(const book::Game& game) const;

    /// Call when the GUI requests a move in `game`, but not for analysis or pondering.
    void record_move_request(const book::Game& game);
    /// `score` is the last score of the requested search.
    void record_score(const std::optional<uci::Score>& score) noexcept { score_ = score; }
    void record_response(book::Move move, bool from_book) noexcept;
    /// Call when the GUI has sent `game` without a `go`. It may be the final position.
    void record_position(const book::Game& game);

    /// Returns one game for each side that the proxy played, or none if the result is unknown. Without
    /// `reported_result`, the result is inferred. The moves are a prefix of the game that the GUI records.
    [[nodiscard]] std::vector<CompletedGame> get_completed_games(
        std::optional<book::Result> reported_result) const;

private:
    struct InferredResult {
        book::Result result = book::Result::unknown;
        bool is_provisional = true;
    };
    [[nodiscard]] InferredResult infer_result() const;

    book::Game game_;                       ///< The moves that the GUI has confirmed.
    book::Move pending_move_;               ///< The proxy's move after `game_`, or null.
    std::optional<std::size_t> first_ply_;  ///< Of the first move request.
    std::chrono::system_clock::time_point last_request_time_;
    bool from_book_ = false;
    bool move_overridden_ = false;        ///< The game continued with a move other than the proxy's.
    std::array<bool, 2> played_sides_{};  ///< Indexed by color.
    book::Color mover_ = book::Color::white;
    std::optional<uci::Score> score_;  ///< For `mover_`.
};

}  // namespace bookctl
