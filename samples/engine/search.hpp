#pragma once

// Alpha-beta with a quiescence search, using libbook's `Position`.

#include <book/book.hpp>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "evaluation.hpp"

namespace sample {

/// A mate in N plies scores `kMateScore - N`.
inline constexpr int kMateScore = 30'000;
inline constexpr int kMaxDepth = 64;

constexpr bool is_mate(int score) noexcept {
    return score > kMateScore - 4 * kMaxDepth || score < 4 * kMaxDepth - kMateScore;
}

struct Limits {
    int depth = kMaxDepth;
    std::int64_t nodes = std::numeric_limits<std::int64_t>::max();
    std::function<bool()> should_stop{};  ///< If set, it is polled every 256 nodes.
    std::vector<book::Move> moves{};      ///< The root moves to search; empty for all legal moves.
};

struct SearchResult {
    book::Move move;  ///< Empty if the game is over.
    int score = 0;
    int depth = 0;
    std::int64_t nodes = 0;
    book::Move reply{};  ///< The opponent's predicted reply; may be empty.
};

/// Runs iterative deepening until a limit is reached. Calls `report`, if set, after each iteration.
SearchResult search(const book::Game& game, const Evaluator& evaluator, const Limits& limits,
                    const std::function<void(const SearchResult&)>& report = {});

}  // namespace sample
