#pragma once

// The parameters of the evolved evaluator, as one flat array. Squares are from the viewpoint of one side,
// whose home rank is rank 0.

#include <array>
#include <cstddef>
#include <cstdint>

namespace sample {

/// The plain material values in centipawns, indexed by `book::Piece`.
inline constexpr std::array<int, 7> kPieceValues = {100, 310, 320, 500, 900, 0, 0};

inline constexpr std::size_t kPieceCount = 6;
/// The middlegame, then the endgame.
inline constexpr std::size_t kPhaseCount = 2;
/// A piece-square table has 8 ranks of the files a to d, which the files h to e mirror.
inline constexpr std::size_t kTableSize = 32;

/// One network for each region: the back (ranks 0 and 1), the center (c3 to f6) and the front (ranks 6 and
/// 7).
inline constexpr std::size_t kNetworkCount = 3;
inline constexpr std::size_t kRegionSize = 16;
/// The hidden units of one network.
inline constexpr std::size_t kUnitCount = 4;
/// A unit has a weight for each own and opposing piece on each square of its region.
inline constexpr std::size_t kInputCount = 2 * kPieceCount * kRegionSize;

constexpr std::size_t get_material_index(std::size_t phase, std::size_t piece) {
    return phase * kPieceCount + piece;
}
constexpr std::size_t get_table_index(std::size_t phase, std::size_t piece, std::size_t entry) {
    return kPhaseCount * kPieceCount + get_material_index(phase, piece) * kTableSize + entry;
}
constexpr std::size_t get_output_index(std::size_t network, std::size_t unit) {
    return get_table_index(kPhaseCount, 0, 0) + (network * kUnitCount + unit) * (2 + kInputCount);
}
constexpr std::size_t get_bias_index(std::size_t network, std::size_t unit) {
    return get_output_index(network, unit) + 1;
}
/// `piece` is a `book::Piece`, plus `kPieceCount` for an opposing piece. `square` is within the region.
constexpr std::size_t get_input_index(std::size_t network, std::size_t unit, std::size_t piece,
                                      std::size_t square) {
    return get_bias_index(network, unit) + 1 + piece * kRegionSize + square;
}

inline constexpr std::size_t kWeightCount = get_output_index(kNetworkCount, 0);
/// The largest magnitude of a weight, so that a unit's bias and 16 inputs fit in 16 bits.
inline constexpr int kMaxWeight = 1900;

using Weights = std::array<std::int16_t, kWeightCount>;

/// Returns `kPieceValues` with all other weights 0.
constexpr Weights make_material_weights() {
    Weights weights{};
    for (std::size_t phase = 0; phase < kPhaseCount; ++phase) {
        for (std::size_t piece = 0; piece < kPieceCount; ++piece)
            weights[get_material_index(phase, piece)] = static_cast<std::int16_t>(kPieceValues[piece]);
    }
    return weights;
}

}  // namespace sample
