#include "prediction/features/move_features.hpp"

#include <cstdlib>

#include "chess/slider_attacks.hpp"

namespace bookctl::prediction {
namespace {

using book::geometry::get_empty_board_attacks;
using book::geometry::kFileA;
using book::geometry::kRank1;

/// A move on oriented boards.
struct BoardMove {
    const Board& before;
    const Board& after;
    Square from;
    Square to;  ///< For castling, the king's destination.
    Category piece;
    Bitboard old_attacks;  ///< Of the moving piece.
    Bitboard new_attacks;
};

/// Groups a non-negative gain as 0, 1, 2, 3 to 4, or more pawns.
constexpr Category categorize_gain(int gain) noexcept {
    return {gain < 4 ? gain : gain == 4 ? 3 : 4, 5};
}

constexpr Category categorize_offset(Square from, Square to) noexcept {
    return categorize(file_of(to) - file_of(from), -7, 7) * categorize(rank_of(to) - rank_of(from), -7, 7);
}

/// Like `categorize_offset`, but equal for mirrored files and for long distances.
constexpr Category categorize_near_offset(Square from, Square to) noexcept {
    return categorize(std::abs(file_of(to) - file_of(from)), 0, 4) *
           categorize(rank_of(to) - rank_of(from), -4, 4);
}

Category categorize_control(const Board& board, Square square) noexcept {
    return categorize(board.find_cheapest_attacker(kEnemy, square)) *
           Category{board.count_attackers(kEnemy, square), 3} *
           Category{board.count_attackers(kOwn, square), 3};
}

Category categorize_occupant(const Board& board, Square square) noexcept {
    return categorize_membership(board.pieces(kOwn), square) * categorize(board.piece_on(square));
}

/// Describes the pawns on the file of `square`, and those that can attack or defend it by advancing.
Category categorize_pawn_structure(const Board& board, Square square) noexcept {
    const Bitboard file = kFileA << file_of(square);
    const Bitboard adjacent_files = ((file << 1) & ~kFileA) | ((file & ~kFileA) >> 1);
    const Bitboard ranks_behind = (Bitboard{1} << 8 * rank_of(square)) - 1;
    const Bitboard ranks_ahead = ~(ranks_behind | kRank1 << 8 * rank_of(square));
    const Bitboard own_pawns = board.pieces(kOwn, Piece::pawn) & ~bit(square);
    const Bitboard enemy_pawns = board.pieces(kEnemy, Piece::pawn);
    return categorize((own_pawns & file & ranks_ahead) != 0) *
           categorize((own_pawns & file & ranks_behind) != 0) *
           categorize((enemy_pawns & file & ranks_ahead) != 0) *
           categorize((enemy_pawns & adjacent_files & ranks_ahead) != 0) *
           categorize((own_pawns & adjacent_files & ~ranks_ahead) != 0);
}

void write_exchange_features(const BoardMove& move, Piece captured, FeatureWriter& out) {
    const auto& [before, after, from, to, piece, old_attacks, new_attacks] = move;
    const int captured_value = kExchangeValues[index(captured)];
    const int exchange_gain = captured_value - after.compute_exchange_gain(kEnemy, to);
    const Category is_safe = categorize(exchange_gain >= 0);
    const auto get_threat = [](const Board& board, book::Color side) {
        return categorize_gain(board.threats_against(side).max_gain);
    };
    out.add(piece * categorize(captured) * categorize(exchange_gain, -3, 3));
    out.add(piece * categorize_gain(before.compute_exchange_gain(kEnemy, from)) * is_safe *
            categorize(captured != Piece::none));
    out.add(piece * categorize_control(after, to));
    out.add(piece * categorize_control(before, from));
    out.add(get_threat(before, kOwn) *
            categorize(captured_value - after.threats_against(kOwn).max_gain, -6, 4) *
            categorize_membership(after.attacks(kOwn), after.king_square(kEnemy)));
    out.add(get_threat(before, kEnemy) * get_threat(after, kEnemy) * is_safe *
            categorize(std::popcount(after.threats_against(kEnemy).squares), 0, 2));
    const auto categorize_piece_on = [](const Board& board) {
        return [&board](Square square) { return categorize(board.piece_on(square)); };
    };
    const Bitboard old_threats = before.threats_against(kOwn).squares;
    const Bitboard new_threats = after.threats_against(kOwn).squares;
    out.add_each(new_threats & ~old_threats & ~bit(to), categorize_piece_on(after));
    out.add_each(new_threats & old_threats, categorize_piece_on(after));
    out.add_each(old_threats & ~new_threats & ~bit(from), categorize_piece_on(before));
}

void write_attack_features(const BoardMove& move, FeatureWriter& out) {
    const auto& [before, after, from, to, piece, old_attacks, new_attacks] = move;
    const auto categorize_contact = [piece](const Board& board) {
        return [&board, piece](Square square) {
            return piece * categorize_occupant(board, square) *
                   Category{board.count_attackers(kOwn, square), 3} *
                   Category{board.count_attackers(kEnemy, square), 3};
        };
    };
    const auto get_contested = [](const Board& board) {
        return board.pieces(kEnemy) | (board.pieces(kOwn) & board.attacks(kEnemy));
    };
    out.add_each(new_attacks & get_contested(after), categorize_contact(after));
    out.add_each(old_attacks & get_contested(before) & ~bit(to), categorize_contact(before));
    const auto categorize_target = [&](Square square) {
        return categorize_occupant(after, square) *
               categorize_membership(after.threats_against(kEnemy).squares, square);
    };
    // Discovered attacks by either side.
    out.add_each(after.pieces(kEnemy) & after.attacks(kOwn) & ~before.attacks(kOwn) & ~new_attacks,
                 categorize_target);
    out.add_each(after.pieces(kOwn) & after.attacks(kEnemy) & ~before.attacks(kEnemy) & ~bit(to),
                 categorize_target);

    // The pieces behind the first blocker of a slider: pins, skewers and batteries.
    const Piece moved_piece = after.piece_on(to);
    const Bitboard x_rays =
        moved_piece == Piece::pawn
            ? 0
            : book::geometry::compute_attacks(moved_piece, to, after.occupied() & ~new_attacks) &
                  ~new_attacks;
    out.add_each(x_rays & after.pieces(kEnemy), [&](Square square) {
        const Bitboard blocker = book::geometry::between(to, square) & after.occupied();
        return categorize(file_of(square) == file_of(to) || rank_of(square) == rank_of(to)) *
               categorize_occupant(after, book::geometry::first_square(blocker | Bitboard{1} << 63)) *
               categorize(after.piece_on(square));
    });

    const auto count_safe_squares = [](const Board& board, Bitboard attacks) {
        return std::popcount(
            attacks & ~board.pieces(kOwn) & ~board.attacks(kEnemy, Piece::pawn) &
            (board.attacks(kEnemy, Piece::king) | ~board.attacks(kEnemy) | board.pieces(kEnemy)));
    };
    out.add(piece * categorize(count_safe_squares(before, old_attacks), 0, 7) *
            categorize(count_safe_squares(after, new_attacks), 0, 7));
    const auto get_control_change = [&](book::Color side) {
        return std::popcount(after.attacks(side) & ~after.pieces(side)) -
               std::popcount(before.attacks(side) & ~before.pieces(side));
    };
    out.add(categorize(get_control_change(kOwn), -6, 6) * categorize(get_control_change(kEnemy), -4, 4));
}

void write_king_features(const BoardMove& move, FeatureWriter& out) {
    const auto& [before, after, from, to, piece, old_attacks, new_attacks] = move;
    for (const book::Color side : {kOwn, kEnemy}) {
        const Square king = before.king_square(side);
        const Bitboard zone = get_empty_board_attacks(Piece::king, king);
        out.add(piece * categorize_near_offset(to, king));
        out.add(piece * categorize(std::popcount(old_attacks & zone), 0, 2) *
                categorize(std::popcount(new_attacks & zone), 0, 2) *
                categorize(std::popcount(zone & after.attacks(~side)), 0, 4));
    }
    const auto find_pinned = [](const Board& board) {
        Bitboard blockers = 0;
        for_each_square(board.pieces(kOwn, Piece::king) | board.pieces(kOwn, Piece::queen),
                        [&](Square target) { blockers |= board.find_blockers(kEnemy, target); });
        return blockers;
    };
    const Square enemy_king = after.king_square(kEnemy);
    const Bitboard flight_squares =
        get_empty_board_attacks(Piece::king, enemy_king) & ~after.pieces(kEnemy) & ~after.attacks(kOwn);
    out.add_if((after.attacks(kOwn) & bit(enemy_king)) != 0,
               piece * categorize(std::popcount(flight_squares), 0, 2) *
                   categorize_membership(after.attacks(kEnemy), to));
    const Bitboard old_pinned = find_pinned(before);
    const Bitboard new_pinned = find_pinned(after);
    const auto categorize_blocker = [&](Square square) { return categorize_occupant(after, square); };
    out.add_each(new_pinned & ~old_pinned, categorize_blocker);
    out.add_each(old_pinned & ~new_pinned, categorize_blocker);
}

void write_history_features(const Context& context, const BoardMove& move, FeatureWriter& out) {
    const auto& [before, after, from, to, piece, old_attacks, new_attacks] = move;
    const book::Color player = context.position.side_to_move();
    for (const book::Move recent : context.recent_moves) {
        const Square recent_from = orient_square(recent.from(), player);
        const Square recent_to = orient_square(recent.to(), player);
        const Category relation = categorize(to == recent_to) * categorize(to == recent_from) *
                                  categorize(from == recent_to) *
                                  categorize_membership(new_attacks, recent_to);
        out.add_if(recent && relation.value != 0, piece * relation);
    }
    for (const book::Move recent : std::span(context.recent_moves).first(2)) {
        const Square recent_to = orient_square(recent.to(), player);
        const Bitboard attacks =
            before.piece_on(recent_to) == Piece::none ? 0 : before.compute_attacks_from(recent_to);
        const Bitboard path = book::geometry::between(from, to);
        const Category relation = categorize_membership(attacks, from) * categorize_membership(attacks, to) *
                                  categorize((attacks & new_attacks & before.occupied()) != 0) *
                                  categorize_membership(path, orient_square(recent.from(), player));
        out.add_if(static_cast<bool>(recent), categorize_offset(recent_to, to));
        out.add_if(recent && relation.value != 0, piece * categorize(before.piece_on(recent_to)) * relation);
    }
    // Whether the last move was a capture or a pawn move.
    out.add_if(to == orient_square(context.recent_moves[0].to(), player) && context.recent_moves[0],
               piece * categorize(before.piece_on(to)) * categorize(context.position.halfmove_clock() == 0));
}

void write_neighborhood_features(const BoardMove& move, FeatureWriter& out) {
    const auto& [before, after, from, to, piece, old_attacks, new_attacks] = move;
    out.add(piece * categorize_pawn_structure(before, from));
    out.add(piece * categorize_pawn_structure(after, to));
    out.add_each(get_empty_board_attacks(Piece::king, to) & after.occupied(), [&](Square square) {
        return piece * categorize_occupant(after, square) * categorize(file_of(square) != file_of(to)) *
               categorize(rank_of(square) - rank_of(to), -1, 1);
    });
}

}  // namespace

void write_move_features(const Context& context, const Board& board, book::Move move, FeatureWriter& out) {
    const book::Position& position = context.position;
    const book::Color player = position.side_to_move();
    const book::Position next_position = position.after(move);
    const Board next_board(next_position, player);
    const bool is_castling = position.is_castling(move);
    const Square from = orient_square(move.from(), player);
    const Square to = is_castling ? next_board.king_square(kOwn) : orient_square(move.to(), player);
    const Category piece = categorize_present(board.piece_on(from));
    const BoardMove board_move{board,
                               next_board,
                               from,
                               to,
                               piece,
                               board.compute_attacks_from(from),
                               next_board.compute_attacks_from(to)};
    // The square of an en passant capture is empty.
    const Piece captured = !position.is_capture(move)          ? Piece::none
                           : board.piece_on(to) == Piece::none ? Piece::pawn
                                                               : board.piece_on(to);

    out.add(piece * categorize(from));
    out.add(piece * categorize(to));
    out.add(piece * categorize_near_offset(from, to));
    out.add_if(is_castling || move.promotion() != Piece::none, categorize(move.promotion()));
    write_exchange_features(board_move, captured, out);
    write_attack_features(board_move, out);
    write_king_features(board_move, out);
    write_history_features(context, board_move, out);
    write_neighborhood_features(board_move, out);
}

}  // namespace bookctl::prediction
