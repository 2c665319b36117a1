#include "evaluation.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>

namespace sample {
namespace {

using book::Bitboard;
using book::Color;
using book::Piece;
using book::Position;

/// The squares of each network, from White's viewpoint.
constexpr std::array<Bitboard, kNetworkCount> kRegions = {0xffff, 0x3c3c'3c3c'0000, 0xffff'0000'0000'0000};
/// Each piece's share of `kMiddlegamePhase`, which is the sum in the starting position.
constexpr std::array<int, kPieceCount> kPhaseWeights = {0, 1, 1, 2, 4, 0};
constexpr int kMiddlegamePhase = 24;
/// A hidden unit is clamped to 0..kMaxActivation, at which it adds its output weight in centipawns.
constexpr std::int16_t kMaxActivation = 256;
/// Below any mate score.
constexpr int kMaxEvaluation = 20'000;

int evaluate_side(const Position& position, Color side) {
    const bool is_endgame = std::popcount(position.occupied() & ~position.pieces(Piece::pawn)) <= 6;
    int score = 0;
    for (Bitboard remaining = position.pieces(side); remaining != 0; remaining &= remaining - 1) {
        const auto square = static_cast<book::Square>(std::countr_zero(remaining));
        const Piece piece = position.piece_on(square);
        score += kPieceValues[index(piece)] +
                 (piece == Piece::king && !is_endgame ? -8 : 4) * compute_centrality(square);
        if (piece == Piece::pawn)
            score += (is_endgame ? 12 : 3) * std::abs(rank_of(square) - home_rank(side));
    }
    return score;
}

/// Converts `square` between White's viewpoint and that of `side`.
std::size_t orient_square(Color side, std::size_t square) {
    return side == Color::white ? square : square ^ 56;
}

/// Converts `region` between White's viewpoint and that of `side`.
std::size_t orient_region(Color side, std::size_t region) {
    return side == Color::white ? region : kNetworkCount - 1 - region;
}

int get_sign(Color side) {
    return side == Color::white ? 1 : -1;
}

}  // namespace

int compute_centrality(book::Square square) {
    return std::min(file_of(square), 7 - file_of(square)) + std::min(rank_of(square), 7 - rank_of(square));
}

int HandWrittenEvaluator::evaluate(const State& /*state*/, const Position& position) {
    return evaluate_side(position, position.side_to_move()) -
           evaluate_side(position, ~position.side_to_move());
}

EvolvedEvaluator::EvolvedEvaluator(const Weights& weights) {
    features_.reserve(2 * kPieceCount * 64);
    for (const Color side : {Color::white, Color::black}) {
        for (std::size_t piece = 0; piece < kPieceCount; ++piece) {
            for (std::size_t square = 0; square < 64; ++square)
                features_.push_back(make_feature(weights, side, piece, square));
        }
        for (std::size_t network = 0; network < kNetworkCount; ++network) {
            for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
                const std::size_t region = orient_region(side, network);
                const std::size_t lane = index(side) * kUnitCount + unit;
                empty_board_.units[region][lane] = weights[get_bias_index(network, unit)];
                output_weights_[region][lane] =
                    static_cast<std::int16_t>(get_sign(side) * weights[get_output_index(network, unit)]);
            }
        }
    }
}

EvolvedEvaluator::Feature EvolvedEvaluator::make_feature(const Weights& weights, Color color,
                                                         std::size_t piece, std::size_t square) {
    const std::size_t entry = orient_square(color, square) / 8 * 4 + std::min(square % 8, 7 - square % 8);
    const auto get_value = [&](std::size_t phase) {
        return get_sign(color) *
               (weights[get_material_index(phase, piece)] + weights[get_table_index(phase, piece, entry)]);
    };
    Feature feature{.middlegame = get_value(0), .endgame = get_value(1), .phase = kPhaseWeights[piece]};
    for (std::uint32_t region = 0; region < kNetworkCount; ++region) {
        if ((kRegions[region] >> square & 1) == 0) continue;
        feature.region = region;
        for (const Color side : {Color::white, Color::black}) {
            const std::size_t network = orient_region(side, region);
            const Bitboard lower_squares = (Bitboard{1} << orient_square(side, square)) - 1;
            const auto input = static_cast<std::size_t>(std::popcount(kRegions[network] & lower_squares));
            for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
                feature.units[index(side) * kUnitCount + unit] =
                    weights[get_input_index(network, unit, piece + (side == color ? 0 : kPieceCount), input)];
            }
        }
    }
    return feature;
}

template <int Sign>
void EvolvedEvaluator::add_pieces(State& state, const Position& position, Bitboard squares) const {
    for (squares &= position.occupied(); squares != 0; squares &= squares - 1) {
        const auto square = static_cast<book::Square>(std::countr_zero(squares));
        const std::size_t color = position.pieces(Color::black) >> index(square) & 1;
        // A copy cannot alias `state`, so the compiler vectorizes the loop.
        const Feature feature =
            features_[(color * kPieceCount + index(position.piece_on(square))) * 64 + index(square)];
        state.middlegame += Sign * feature.middlegame;
        state.endgame += Sign * feature.endgame;
        state.phase += Sign * feature.phase;
        Units& units = state.units[feature.region];
        for (std::size_t lane = 0; lane < units.size(); ++lane)
            units[lane] = static_cast<std::int16_t>(units[lane] + Sign * feature.units[lane]);
    }
}

EvolvedEvaluator::State EvolvedEvaluator::make_state(const Position& position) const {
    State state = empty_board_;
    add_pieces<1>(state, position, position.occupied());
    return state;
}

void EvolvedEvaluator::update_state(State& state, const Position& before, const Position& after) const {
    // The last term covers Chess960 castling, where a king can replace its own rook and vice versa.
    const Bitboard changed = (before.pieces(Color::white) ^ after.pieces(Color::white)) |
                             (before.pieces(Color::black) ^ after.pieces(Color::black)) |
                             (before.pieces(Piece::king) ^ after.pieces(Piece::king));
    add_pieces<-1>(state, before, changed);
    add_pieces<1>(state, after, changed);
}

int EvolvedEvaluator::evaluate(const State& state, const Position& position) const {
    int network_sum = 0;
    for (std::size_t region = 0; region < kNetworkCount; ++region) {
#pragma GCC unroll 1  // GCC vectorizes this loop only if it has not unrolled it.
        for (std::size_t lane = 0; lane < 2 * kUnitCount; ++lane) {
            const std::int16_t sum = state.units[region][lane];
            const std::int16_t activation = std::min(std::max(sum, std::int16_t{0}), kMaxActivation);
            network_sum += activation * output_weights_[region][lane];
        }
    }
    const int phase = std::min(state.phase, kMiddlegamePhase);
    const int score =
        (state.middlegame * phase + state.endgame * (kMiddlegamePhase - phase)) / kMiddlegamePhase +
        network_sum / kMaxActivation;
    return get_sign(position.side_to_move()) * std::clamp(score, -kMaxEvaluation, kMaxEvaluation);
}

const Weights& get_evolved_weights() {
    static constexpr Weights kWeights = std::to_array<std::int16_t>({
#include "evolved_weights.inc"
    });
    return kWeights;
}

Evaluator make_evaluator(std::string_view name) {
    if (name == "evolved") return EvolvedEvaluator(get_evolved_weights());
    if (name == "hand-written") return HandWrittenEvaluator();
    if (name == "material") return EvolvedEvaluator(make_material_weights());
    throw book::Error(book::ErrorCode::invalid_argument,
                      "Evaluator must be evolved, hand-written or material, got '" + std::string(name) + "'");
}

}  // namespace sample
