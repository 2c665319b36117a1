#pragma once

#include <string>
#include <string_view>

#include "book/chess/position.hpp"
#include "book/export.h"

namespace book {

BOOK_API std::string to_string(Square square);

/// Returns `move`, which must be legal, in standard algebraic notation.
BOOK_API std::string to_san(const Position& position, Move move);
/// Returns text such as `3.f4` or `3...d5`. `move` must be legal.
BOOK_API std::string to_numbered_san(const Position& position, Move move);
/// Returns `move`, which must be legal, in UCI notation. Castling is `e1g1` in standard chess, and the king
/// capturing its rook in Chess960.
BOOK_API std::string to_uci(const Position& position, Move move);
/// Returns the squares and promotion of `move` as encoded, so castling is `e1h1`.
BOOK_API std::string to_coordinates(Move move);

/// Parses a move in SAN or UCI notation. Throws `Error` unless `text` is exactly one legal move.
BOOK_API Move parse_move(const Position& position, std::string_view text);

}  // namespace book
