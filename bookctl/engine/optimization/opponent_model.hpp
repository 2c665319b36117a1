#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/move_source.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// A move with at least this many games is assumed to be in the opponent's book.
inline constexpr std::uint64_t kMinBookGameCount = 3;

/// Returns the probabilities that `entries` have without their engine ratings, which an earlier run may have
/// set.
std::vector<book::Choice> compute_choices_without_engine(std::span<const book::MoveEntry> entries,
                                                         const book::ResolvedSettings& settings);

/// Predicts the opponent's moves.
struct OpponentModel {
    /// If null, the opponent plays by the optimized book without its engine ratings.
    const MoveSource* opponent_book = nullptr;
    /// Optional. Supplies the replies that the games lack, or those after the end of `opponent_book`.
    const MoveSource* fallback = nullptr;

    /// Returns the opponent's moves after `get_line()`, where the optimized book has the legal moves
    /// `entries`. Their chances sum to at most 1; the rest is the probability that the opponent is out of
    /// book.
    [[nodiscard]] std::vector<book::Choice> predict_replies(const std::function<book::Game()>& get_line,
                                                            std::span<const book::MoveEntry> entries) const;
};

}  // namespace bookctl
