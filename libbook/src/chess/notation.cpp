#include "book/chess/notation.hpp"
#include "chess/move_resolution.hpp"

#include <cassert>
#include <set>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/chess/game.hpp"
#include "book/error.hpp"
#include "chess/attack_tables.hpp"

namespace book {
namespace {

constexpr std::string_view kSanLetters = "PNBRQK";

/// Square masks indexed by file or by rank; the mask at `kAny` has all squares.
constexpr auto kFileSquares = [] {
    std::array<Bitboard, 16> squares{};
    for (std::size_t file = 0; file < 8; ++file) squares[file] = geometry::kFileA << file;
    squares[UnresolvedMove::kAny] = ~Bitboard{0};
    return squares;
}();
constexpr auto kRankSquares = [] {
    std::array<Bitboard, 16> squares{};
    for (std::size_t rank = 0; rank < 8; ++rank) squares[rank] = geometry::kRank1 << 8 * rank;
    squares[UnresolvedMove::kAny] = ~Bitboard{0};
    return squares;
}();

Bitboard get_square_mask(int file, int rank) noexcept {
    return kFileSquares[static_cast<std::size_t>(file)] & kRankSquares[static_cast<std::size_t>(rank)];
}

/// Returns the legal castling move that `king_move` denotes, or an empty move. The target is the rook, or the
/// king's destination if that is too far away for an ordinary move.
Move find_castling_move(const Position& position, Move king_move) noexcept {
    const bool king_side = king_move.to() > king_move.from();
    const Move castling = position.castling(king_side);
    const bool targets_destination =
        king_move.to() == geometry::get_castled_king_square(position.side_to_move(), king_side) &&
        geometry::distance(file_of(king_move.from()), file_of(king_move.to())) >= 2;
    return king_move == castling || targets_destination ? castling : Move{};
}

/// Calls `visit` with every legal move that matches `unresolved`.
template <class Visit>
void for_each_matching_move(const Position& position, UnresolvedMove unresolved, Visit visit) {
    using Kind = UnresolvedMove::Kind;
    if (unresolved.kind() == Kind::short_castling || unresolved.kind() == Kind::long_castling) {
        if (const Move move = position.castling(unresolved.kind() == Kind::short_castling)) visit(move);
    }
    if (unresolved.kind() != Kind::ordinary) return;

    const UnresolvedMove::Parts parts = unresolved.parts();
    const Bitboard from = get_square_mask(parts.from_file, parts.from_rank);
    const Bitboard targets = get_square_mask(parts.to_file, parts.to_rank);
    const Piece piece =
        parts.piece == Piece::none ? position.piece_on(geometry::first_square(from)) : parts.piece;
    if (piece == Piece::none) return;

    if (piece == Piece::king && from == position.pieces(position.side_to_move(), Piece::king) &&
        parts.to_rank != UnresolvedMove::kAny && parts.promotion == Piece::none) {
        const Move written(geometry::first_square(from), geometry::first_square(targets));
        if (const Move move = find_castling_move(position, written)) {
            visit(move);
            return;
        }
    }
    const auto visit_piece_moves = [&](Piece mover, Bitboard origin_mask) {
        for (Bitboard rest = targets; rest != 0; rest &= rest - 1) {
            const Square to = geometry::first_square(rest);
            const bool promotes = mover == Piece::pawn && (bit(to) & geometry::kBackRanks) != 0;
            for (Bitboard origins = position.origins(mover, to, origin_mask); origins != 0;
                 origins &= origins - 1) {
                const Square origin = geometry::first_square(origins);
                if (promotes == (parts.promotion != Piece::none)) {
                    visit(Move(origin, to, parts.promotion));
                } else if (promotes) {
                    for (const Piece promotion : {Piece::queen, Piece::rook, Piece::bishop, Piece::knight}) {
                        visit(Move(origin, to, promotion));
                    }
                }
            }
        }
    };
    visit_piece_moves(piece, from);
    if ((parts.notation_flags & UnresolvedMove::kOrBishop) != 0)
        visit_piece_moves(Piece::bishop, ~Bitboard{0});
}

std::string format_move_number(const Position& position) {
    return std::to_string(position.move_number()) + (position.side_to_move() == Color::white ? "." : "...");
}

char file_letter(Square square) noexcept {
    return static_cast<char>('a' + file_of(square));
}

char rank_digit(Square square) noexcept {
    return static_cast<char>('1' + rank_of(square));
}

/// Returns the legal move that matches `unresolved`, or an empty move if there are none or several.
[[gnu::noinline]] Move find_only_matching_move(const Position& position, UnresolvedMove unresolved) noexcept {
    Move last_match;
    int match_count = 0;
    for_each_matching_move(position, unresolved, [&](Move move) {
        last_match = move;
        ++match_count;
    });
    return match_count == 1 ? last_match : Move{};
}

}  // namespace

std::string to_string(Square square) {
    return {file_letter(square), rank_digit(square)};
}

std::string to_san(const Position& position, Move move) {
    assert(position.is_legal(move));
    std::string san;
    if (position.is_castling(move)) {
        san = move.to() > move.from() ? "O-O" : "O-O-O";
    } else {
        const Piece piece = position.piece_on(move.from());
        const std::string from = to_string(move.from());
        if (piece != Piece::pawn) {
            san += kSanLetters[index(piece)];
            const Bitboard other_origins = position.origins(piece, move.to(), ~bit(move.from()));
            const bool shares_file =
                (other_origins & get_square_mask(file_of(move.from()), UnresolvedMove::kAny)) != 0;
            const bool shares_rank =
                (other_origins & get_square_mask(UnresolvedMove::kAny, rank_of(move.from()))) != 0;
            if (other_origins != 0 && (!shares_file || shares_rank)) san += from[0];
            if (shares_file) san += from[1];
        } else if (position.is_capture(move)) {
            san += from[0];
        }
        if (position.is_capture(move)) san += 'x';
        san += to_string(move.to());
        if (move.promotion() != Piece::none) san += {'=', kSanLetters[index(move.promotion())]};
    }
    if (const Position next = position.after(move); next.in_check()) san += next.is_checkmate() ? '#' : '+';
    return san;
}

std::string to_numbered_san(const Position& position, Move move) {
    return format_move_number(position) + to_san(position, move);
}

std::string to_coordinates(Move move) {
    std::string text{file_letter(move.from()), rank_digit(move.from()), file_letter(move.to()),
                     rank_digit(move.to())};
    if (move.promotion() != Piece::none) text += to_lower(kSanLetters[index(move.promotion())]);
    return text;
}

std::string to_uci(const Position& position, Move move) {
    if (!position.is_castling(move) || position.variant() == Variant::chess960) return to_coordinates(move);
    return to_coordinates(Move(
        move.from(), geometry::get_castled_king_square(position.side_to_move(), move.to() > move.from())));
}

// An import calls it for every move, so `origins` is inlined.
[[gnu::flatten]] Move resolve_move(const Position& position, UnresolvedMove unresolved) noexcept {
    const UnresolvedMove::Parts parts = unresolved.parts();
    if (unresolved.is_simple()) {
        const Square to = square_at(parts.to_file, parts.to_rank);
        const Bitboard origins =
            position.origins(parts.piece, to, get_square_mask(parts.from_file, parts.from_rank));
        if (origins != 0 && (origins & (origins - 1)) == 0) return {geometry::first_square(origins), to};
    }
    return find_only_matching_move(position, unresolved);
}

MoveError diagnose_move(const Position& position, UnresolvedMove unresolved, std::string_view text) {
    using Cause = MoveError::Cause;
    const std::string quoted = quote(text);
    if (unresolved.kind() == UnresolvedMove::Kind::unreadable) {
        return {Cause::unreadable,
                quoted + " at move " + std::to_string(position.move_number()) + " is not a move"};
    }
    const std::string move = format_move_number(position) + quoted.substr(1, quoted.size() - 2);
    if (unresolved.kind() == UnresolvedMove::Kind::foreign) {
        return {Cause::foreign,
                move + " seems to have a piece letter of another language (use K, Q, R, B, N)"};
    }
    std::set<std::string> matches;
    for_each_matching_move(position, unresolved,
                           [&](Move match) { matches.insert(to_san(position, match)); });
    std::string alternatives;
    for (const std::string& san : matches) alternatives += (alternatives.empty() ? "" : " or ") + san;
    if (matches.empty()) return {Cause::illegal, move + " is illegal"};
    return {Cause::ambiguous, move + " is ambiguous (" + alternatives + ")"};
}

Move parse_move(const Position& position, std::string_view text) {
    Game game(position);
    game.play_line(text);
    if (game.moves().size() != 1) throw Error(ErrorCode::invalid_argument, quote(text) + " is not one move");
    return game.moves().front();
}

}  // namespace book
