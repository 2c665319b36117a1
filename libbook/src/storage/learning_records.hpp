#pragma once

// The records of the tables `learning` and `learned_games`.

#include <string>
#include <vector>

#include "book/chess/types.hpp"
#include "book/counts.hpp"
#include "book/rating.hpp"

namespace book {

/// A move's exponentially decayed results, for the policy `bayes`. The values are fixed-point, so a replay of
/// the same games is deterministic.
struct BayesStatistics {
    static constexpr int kOne = 1 << 16;
    static constexpr int kMaxSum =
        320 * kOne;  ///< The decay bounds the magnitude of both sums by this value.

    int weight = 0;          ///< Game count; a game against an opponent of equal Elo adds `kOne`.
    int score_residual = 0;  ///< Points scored above expectation; one point is `kOne`.

    friend bool operator==(const BayesStatistics&, const BayesStatistics&) noexcept = default;
};

/// The accumulated effect of the learned games on one move. A position's states are sorted by move.
struct MoveLearningState {
    Move move;
    int rating_delta = 0;             ///< Added to the base, in hundredths.
    bool is_suspended = false;        ///< True if the policy `cycle` has suspended the move.
    std::uint64_t reset_game_id = 0;  ///< A new base cleared the effect of the learned games up to this id.
    Counts results;
    BayesStatistics statistics{};
};

/// One side of one learned game.
struct LearnedGame {
    static constexpr int kMaxEloGap = 1000;

    /// One of the learner's book moves, with its base when the game was learned.
    struct CreditedMove {
        std::uint16_t ply = 0;
        Rating base;
        Source source = Source::games;
    };

    std::int64_t learned_time = 0;      ///< Unix time.
    std::int64_t played_time = 0;       ///< Unix time; the best available estimate.
    std::uint64_t fingerprint = 0;      ///< 0 for a live game.
    std::uint64_t duplicate_of_id = 0;  ///< Set only by format version 1: the id of this game's live record.
    Color side = Color::white;
    Outcome outcome = Outcome::draw;
    int elo_gap = 0;  ///< The opponent's Elo minus the learner's; 0 if unknown.
    std::string fen;  ///< Empty for the standard starting position.
    std::vector<Move> moves;
    std::vector<CreditedMove> credited_moves;  ///< Sorted by ply; empty unless `is_counted()`.
    /// Unix time in milliseconds at which the latest report of the game was stored.
    std::int64_t report_time_ms = 0;
    /// For a game from a file: the length of the longest live report of it, or 0 if there was none.
    std::uint16_t live_ply_count = 0;
    bool is_provisional = false;  ///< A live game whose outcome was inferred from a mate score.
    // A record with one of these flags has no effect. It exists so that later reports are recognized.
    bool is_excluded = false;   ///< The game ended abnormally, such as on time.
    bool is_forgotten = false;  ///< The user removed the game.

    [[nodiscard]] bool is_live() const noexcept { return fingerprint == 0; }
    [[nodiscard]] bool is_counted() const noexcept {
        return duplicate_of_id == 0 && !is_excluded && !is_forgotten;
    }
};

}  // namespace book
