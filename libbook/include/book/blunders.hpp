#pragma once

// Book moves that the stored engine evaluations refute.

#include <cstdint>
#include <optional>
#include <vector>

#include "book/chess/game.hpp"
#include "book/export.h"

namespace book {

class Book;

/// A move with its minimax score.
struct ScoredMove {
    Move move{};
    int centipawns = 0;  ///< For the side that makes `move`. A magnitude above 31,000 encodes a mate.
};

/// Thresholds for `find_blunders`, in centipawns.
struct BlunderRules {
    int loss = 100;  ///< A move that scores at least this much below the best move is a `Kind::blunder`.
    int limit = 75;  ///< A move that scores `-limit` or less, when another does not, is a `Kind::bad_line`.
    std::optional<Color> side{};  ///< If set, only this side's moves are reported.
};

/// A playable book move that violates the `BlunderRules`.
struct Blunder {
    enum class Kind : std::uint8_t { blunder, bad_line };

    Kind kind = Kind::blunder;
    Game line{};                     ///< The most probable line to the position before the move.
    double chance = 0;               ///< The probability of `line`; 0 if it contains an unplayable move.
    ScoredMove played{};             ///< The book move.
    ScoredMove better{};             ///< The best move of the position, from the book or from the engine.
    std::vector<Move> refutation{};  ///< The best line after `played`.
    bool by_hand = false;            ///< `played` has a manual rating, which no engine overrides.

    /// Returns the centipawns that `played` loses against `better`.
    [[nodiscard]] int loss() const noexcept { return better.centipawns - played.centipawns; }
    /// Returns whether `played` allows or misses a mate. `loss()` is then not meaningful.
    [[nodiscard]] BOOK_API bool concerns_mate() const noexcept;
};

/// Returns the playable moves of `book` that violate `rules`, most probable line first. Uses the stored
/// evaluations and ratings and the settings of `book` except `depth`; runs no engine and does not block
/// probes.
BOOK_API std::vector<Blunder> find_blunders(const Book& book, const BlunderRules& rules = {});

}  // namespace book
