#pragma once

#include "prediction/training/game_set.hpp"

namespace bookctl::prediction {

/// The position before one move of a `GameSet`.
struct Sample {
    std::uint32_t game_index;
    std::uint32_t ply;
};

/// Splits games into a training and a validation set, and draws their positions. Positions that many games
/// share, and positions after the opening, are drawn less often. The chance does not depend on the move, so
/// the predicted probabilities stay unbiased.
class Sampler {
public:
    /// `set` must outlive this object. Throws `book::Error` unless it has two games with different moves.
    explicit Sampler(const GameSet& set);

    /// Returns the shuffled training samples of one epoch, at least one.
    [[nodiscard]] std::vector<Sample> draw_epoch(std::uint64_t seed, std::uint64_t epoch_index) const;
    /// Returns the same samples for every seed, at least one.
    [[nodiscard]] std::vector<Sample> draw_validation_samples() const;
    [[nodiscard]] std::size_t count_validation_games() const;

private:
    [[nodiscard]] std::vector<Sample> draw_samples(bool from_validation_set, std::uint64_t seed) const;

    const GameSet* set_;
    std::vector<bool> is_validation_game_;
    std::vector<std::uint8_t> chances_;  ///< In 255ths, parallel to `GameSet::moves`.
};

}  // namespace bookctl::prediction
