#pragma once

// The two evaluators. Each keeps a `State` for a position, which the search updates after every move.
// `evaluate` returns centipawns for the side to move.

#include <array>
#include <book/book.hpp>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "weights.hpp"

namespace sample {

/// Returns a value from 0 in a corner to 6 in the center.
int compute_centrality(book::Square square);

/// Material, centrality and pawn advancement.
class HandWrittenEvaluator {
public:
    struct State {};

    static State make_state(const book::Position& /*position*/) { return {}; }
    static void update_state(State& /*state*/, const book::Position& /*before*/,
                             const book::Position& /*after*/) {}
    static int evaluate(const State& state, const book::Position& position);
};

/// Material and piece-square tables, interpolated between middlegame and endgame, plus three networks with
/// one hidden layer. The score is White's sum minus Black's, each from that side's viewpoint.
class EvolvedEvaluator {
public:
    /// The hidden units that read one area of the board: White's, then Black's.
    using Units = std::array<std::int16_t, 2 * kUnitCount>;

    /// Sums over the pieces on the board.
    struct State {
        std::array<Units, kNetworkCount> units{};  ///< Before activation, by White's region.
        int middlegame = 0;
        int endgame = 0;
        int phase = 0;

        bool operator==(const State&) const = default;
    };

    /// No weight may exceed `kMaxWeight` in magnitude.
    explicit EvolvedEvaluator(const Weights& weights);

    [[nodiscard]] State make_state(const book::Position& position) const;
    /// Changes `state` from `make_state(before)` to `make_state(after)`. The positions are one move apart.
    void update_state(State& state, const book::Position& before, const book::Position& after) const;
    [[nodiscard]] int evaluate(const State& state, const book::Position& position) const;

private:
    /// The contribution of one piece on one square to a `State`.
    struct Feature {
        Units units{};
        int middlegame = 0;
        int endgame = 0;
        int phase = 0;
        std::uint32_t region = 0;
    };

    static Feature make_feature(const Weights& weights, book::Color color, std::size_t piece,
                                std::size_t square);
    template <int Sign>
    void add_pieces(State& state, const book::Position& position, book::Bitboard squares) const;

    std::vector<Feature> features_;  ///< By color, piece and square.
    State empty_board_;
    std::array<Units, kNetworkCount> output_weights_{};
};

using Evaluator = std::variant<HandWrittenEvaluator, EvolvedEvaluator>;

/// Returns the weights in `evolved_weights.inc`.
const Weights& get_evolved_weights();

inline constexpr auto kEvaluatorNames =
    std::to_array<std::string_view>({"evolved", "hand-written", "material"});

/// Throws `book::Error` unless `name` is one of `kEvaluatorNames`.
Evaluator make_evaluator(std::string_view name);

}  // namespace sample
