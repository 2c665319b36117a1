#pragma once

// The input of the kernels. These types have no member functions; see kernels/kernels.hpp.

#include <cstdint>

namespace bookctl::prediction {

/// The number of pairs of squares that a queen or a knight can connect.
inline constexpr int kSquarePairCount = 1792;
inline constexpr int kPieceSquareCount = 6 * 64;
inline constexpr int kPromotionCount = 7;

struct IndexRange {
    int begin;
    int end;
};

struct PositionInput {
    IndexRange features;
    IndexRange moves;
    int played_move_index;  ///< In `NetworkInput::moves`. Used only for a gradient.
};

struct MoveInput {
    IndexRange features;
    int square_pair;        ///< Below `kSquarePairCount`.
    int piece_origin;       ///< Below `kPieceSquareCount`.
    int piece_destination;  ///< Below `kPieceSquareCount`.
    int promotion;          ///< Below `kPromotionCount`.
};

/// Every position has at least one move.
struct NetworkInput {
    const PositionInput* positions;
    int position_count;
    const MoveInput* moves;
    int move_count;
    const std::uint16_t* features;  ///< Only for `Design::features`.
    const float* piece_values;      ///< Only for `Design::original`: 64 for each position.
};

}  // namespace bookctl::prediction
