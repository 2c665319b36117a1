#include "prediction/features/position_features.hpp"

namespace bookctl::prediction {
namespace {

/// Activates one feature for each threshold between the median and `elo`, so that similar ratings share most
/// of their features.
void write_elo_features(std::optional<int> elo, EloRange range, FeatureWriter& out) {
    constexpr int kStep = 100;
    constexpr int kThresholdCount = 12;
    out.add_if(!elo || range.is_empty(), {});
    const int difference = elo ? range.clamp(*elo) - range.median : 0;
    for (int i = 0; i < kThresholdCount; ++i)
        out.add_if(std::abs(difference) > i * kStep + kStep / 2, categorize(difference > 0));
}

}  // namespace

void write_position_features(const Context& context, const Board& board, EloRange elo_range,
                             FeatureWriter& out) {
    const book::Position& position = context.position;
    const book::Color player = position.side_to_move();
    const auto categorize_piece_on = [&](Square square) {
        return categorize_present(board.piece_on(square)) * categorize(square);
    };
    for (const book::Color side : {kOwn, kEnemy}) {
        const Bitboard pieces = board.pieces(side);
        out.add_each(pieces, categorize_piece_on);
        out.add_each(pieces & board.attacks(~side), categorize_piece_on);
        out.add_each(pieces & ~board.attacks(side), [](Square square) { return categorize(square); });
        out.add_each(board.threats_against(side).squares, [](Square square) { return categorize(square); });
    }
    out.add_each(orient_squares(position.castling_rooks(), player), [](Square square) {
        return categorize(rank_of(square) > 0) * Category{file_of(square), 8};
    });
    for (const book::Move move : std::span(context.recent_moves).first(2)) {
        const Square to = orient_square(move.to(), player);
        out.add_if(static_cast<bool>(move), categorize(board.piece_on(to)) * categorize(to));
        out.add_if(static_cast<bool>(move), categorize(orient_square(move.from(), player)));
    }
    out.add(categorize(player == book::Color::white) * categorize(position.in_check()));
    out.add(categorize(std::popcount(board.occupied()) / 2, 1, 16));
    out.add(categorize(board.compute_material_balance(), -10, 10));
    write_elo_features(context.elos.own, elo_range, out);
    write_elo_features(context.elos.opponent, elo_range, out);
}

}  // namespace bookctl::prediction
