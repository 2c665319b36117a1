#include "prediction/features/batch.hpp"

#include "chess/attack_tables.hpp"
#include "prediction/features/move_features.hpp"
#include "prediction/features/position_features.hpp"

namespace bookctl::prediction {
namespace {

/// By origin and destination: the index of each pair of squares that a move can connect.
constexpr auto kSquarePairIndices = [] {
    std::array<std::array<std::uint16_t, 64>, 64> indices{};
    std::uint16_t next_index = 0;
    for_each_square(~Bitboard{0}, [&](Square from) {
        for_each_square(book::geometry::get_empty_board_attacks(Piece::queen, from) |
                            book::geometry::get_empty_board_attacks(Piece::knight, from),
                        [&](Square to) { indices[index(from)][index(to)] = next_index++; });
    });
    return indices;
}();
static_assert(kSquarePairIndices[63][62] == kSquarePairCount - 1);

void append_piece_values(const Board& board, std::vector<float>& values) {
    // By `Piece`. The values are distinct, and scaled to suit tanh units.
    constexpr std::array kValues = {0.25F, 0.75F, 0.85F, 1.25F, 2.25F, 2.5F, 0.0F};
    for_each_square(~Bitboard{0}, [&](Square square) {
        const float value = kValues[index(board.piece_on(square))];
        values.push_back((board.pieces(kEnemy) & bit(square)) != 0 ? -value : value);
    });
}

}  // namespace

void Batch::add(const Context& context, book::Move played_move) {
    const book::Color player = context.position.side_to_move();
    const Board board(context.position, player);
    const auto write_features = [this](auto write) {
        const auto begin = static_cast<int>(features.size());
        FeatureWriter writer(features);
        if (design == Design::features) write(writer);
        return IndexRange{begin, static_cast<int>(features.size())};
    };
    if (design == Design::original) append_piece_values(board, piece_values);
    PositionInput& input = positions.emplace_back();
    input.features =
        write_features([&](FeatureWriter& out) { write_position_features(context, board, elo_range, out); });
    input.moves.begin = static_cast<int>(moves.size());
    for (const book::Move move : context.position.legal_moves()) {
        if (move == played_move) input.played_move_index = static_cast<int>(moves.size());
        const Square from = orient_square(move.from(), player);
        const Square to = orient_square(move.to(), player);
        const Category piece = categorize_present(board.piece_on(from));
        moves.push_back(move);
        move_inputs.push_back({.features = write_features([&](FeatureWriter& out) {
                                   write_move_features(context, board, move, out);
                               }),
                               .square_pair = kSquarePairIndices[index(from)][index(to)],
                               .piece_origin = (piece * categorize(from)).value,
                               .piece_destination = (piece * categorize(to)).value,
                               .promotion = static_cast<int>(move.promotion())});
    }
    input.moves.end = static_cast<int>(moves.size());
}

void Batch::clear() noexcept {
    positions.clear();
    move_inputs.clear();
    moves.clear();
    features.clear();
    piece_values.clear();
}

NetworkInput Batch::get_input() const noexcept {
    return {positions.data(),   static_cast<int>(positions.size()),
            move_inputs.data(), static_cast<int>(move_inputs.size()),
            features.data(),    piece_values.data()};
}

FeatureCounts count_features() {
    static const FeatureCounts counts = [] {
        const Context context;
        const Board board(context.position, book::Color::white);
        std::vector<Feature> features;
        FeatureWriter position_writer(features);
        FeatureWriter move_writer(features);
        write_position_features(context, board, {}, position_writer);
        write_move_features(context, board, context.position.legal_moves().front(), move_writer);
        return FeatureCounts{position_writer.feature_count(), move_writer.feature_count()};
    }();
    return counts;
}

}  // namespace bookctl::prediction
