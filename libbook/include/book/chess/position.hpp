#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "book/chess/types.hpp"
#include "book/export.h"

namespace book {

/// A move and the key of the resulting position.
struct Successor {
    Key key;
    Move move;
};

/// A position of standard chess or Chess960, valid by construction.
class Position {
public:
    /// The starting position.
    BOOK_API Position() noexcept;
    /// The standard starting position in a game of `variant`.
    explicit Position(Variant variant) noexcept : Position() { variant_ = variant; }

    /// Parses `fen`, whose move counters are optional. Drops castling and en passant rights that contradict
    /// the board. Throws `Error` if the position is invalid. Accepts X-FEN and Shredder-FEN. `variant`
    /// decides what `KQkq` means where a king or rook is not on its standard square; without it, the board
    /// decides.
    BOOK_API static Position from_fen(std::string_view fen, std::optional<Variant> variant = std::nullopt);
    /// Returns X-FEN, or Shredder-FEN where `from_fen` would otherwise need the variant.
    [[nodiscard]] BOOK_API std::string fen() const;
    /// Returns a FEN whose castling rights are the files of the rooks.
    [[nodiscard]] BOOK_API std::string shredder_fen() const;

    /// Selects the UCI notation of castling. It affects neither the legal moves nor the key.
    [[nodiscard]] Variant variant() const noexcept { return variant_; }
    /// The squares of the rooks that have a castling right.
    [[nodiscard]] Bitboard castling_rooks() const noexcept { return castling_rooks_; }

    [[nodiscard]] Key key() const noexcept { return key_; }
    [[nodiscard]] Color side_to_move() const noexcept { return side_; }
    [[nodiscard]] int move_number() const noexcept { return ply_ / 2 + 1; }
    /// The number of plies since the start of the game, derived from the move number.
    [[nodiscard]] int ply() const noexcept { return ply_; }
    [[nodiscard]] int halfmove_clock() const noexcept { return halfmove_clock_; }

    [[nodiscard]] Piece piece_on(Square square) const noexcept { return board_[index(square)]; }
    /// Returns the FEN letter of the piece on `square`, or `.` if it is empty.
    [[nodiscard]] BOOK_API char letter_on(Square square) const noexcept;
    [[nodiscard]] Bitboard pieces(Color color) const noexcept { return by_color_[index(color)]; }
    [[nodiscard]] Bitboard pieces(Piece piece) const noexcept { return by_piece_[index(piece)]; }
    [[nodiscard]] Bitboard pieces(Color color, Piece piece) const noexcept {
        return pieces(color) & pieces(piece);
    }
    [[nodiscard]] Bitboard occupied() const noexcept { return by_color_[0] | by_color_[1]; }

    [[nodiscard]] BOOK_API bool in_check() const noexcept;
    [[nodiscard]] bool is_checkmate() const { return in_check() && legal_moves().empty(); }
    [[nodiscard]] BOOK_API std::vector<Move> legal_moves() const;
    /// Replaces `out` with the pseudo-legal moves, which may leave the king in check, and their keys. Much
    /// faster than playing each move.
    BOOK_API void successors(std::vector<Successor>& out) const;
    /// Accepts any 16-bit move code.
    [[nodiscard]] BOOK_API bool is_legal(Move move) const noexcept;
    /// Returns the squares in `from` with a `piece` that can legally move to `to`, excluding castling.
    [[nodiscard]] BOOK_API Bitboard origins(Piece piece, Square to,
                                            Bitboard from = ~Bitboard{0}) const noexcept;
    /// Returns the kingside or queenside castling move, or an empty move if it is illegal.
    [[nodiscard]] BOOK_API Move castling(bool king_side) const noexcept;

    // The following functions require that `move` is legal.
    [[nodiscard]] bool is_castling(Move move) const noexcept { return (pieces(side_) & bit(move.to())) != 0; }
    [[nodiscard]] BOOK_API bool is_capture(Move move) const noexcept;
    BOOK_API void play(Move move) noexcept;
    [[nodiscard]] Position after(Move move) const noexcept {
        Position next = *this;
        next.play(move);
        return next;
    }

private:
    struct Empty {};
    constexpr explicit Position(Empty /*unused*/) noexcept { board_.fill(Piece::none); }

    void play_pseudo_legal(Move move) noexcept;
    constexpr void put_piece(Color color, Piece piece, Square square) noexcept;
    void remove_piece(Color color, Piece piece, Square square) noexcept;
    void set_en_passant_if_attacked(Square square) noexcept;
    [[nodiscard]] Square king_square(Color color) const noexcept;
    [[nodiscard]] bool is_attacked(Square square, Bitboard attackers, Color attacker_color,
                                   Bitboard blockers) const noexcept;
    [[nodiscard]] bool keeps_king_safe(Piece piece, Square from, Square to) const noexcept;
    void parse_board(std::string_view field);
    void parse_en_passant(std::string_view field);
    [[nodiscard]] Bitboard find_lost_castling_rooks(Piece piece, Square from, Bitboard target) const noexcept;
    [[nodiscard]] Key compute_castling_key(Bitboard rooks) const noexcept;
    [[nodiscard]] std::string format_fen(std::string_view castling_field) const;

    std::array<Bitboard, 6> by_piece_{};
    std::array<Bitboard, 2> by_color_{};
    std::array<Piece, 64> board_{};
    Key key_ = 0;
    Bitboard en_passant_ = 0;  ///< Set only if a pawn attacks the square, even a pinned one, as in the key.
    Bitboard castling_rooks_ = 0;  ///< At most one on each side of each king, on the king's home rank.
    int ply_ = 0;
    int halfmove_clock_ = 0;
    Color side_ = Color::white;
    Variant variant_ = Variant::standard;
};

}  // namespace book
