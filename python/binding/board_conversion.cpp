#include "binding/board_conversion.hpp"

#include <nanobind/stl/string.h>

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include "book/chess/notation.hpp"
#include "book/error.hpp"

namespace binding {
namespace {

namespace nb = nanobind;

template <std::size_t Size>
struct AttributeName {
    // NOLINTNEXTLINE(*-explicit-*): converts a string literal to a template argument.
    consteval AttributeName(const char (&text)[Size]) { std::ranges::copy(text, characters.begin()); }

    std::array<char, Size> characters{};
};

/// Interns `Name` once, because creating and hashing a string takes longer than the lookup.
template <AttributeName Name>
nb::object get_attribute(nb::handle object) {
    static const nb::handle kInternedName = PyUnicode_InternFromString(Name.characters.data());
    return nb::getattr(object, kInternedName);
}

template <AttributeName Name, class Value = book::Bitboard>
Value read_attribute(nb::handle object) {
    return nb::cast<Value>(get_attribute<Name>(object));
}

std::string format_piece_placement(nb::handle board) {
    const nb::object occupied_by_color = get_attribute<"occupied_co">(board);
    const auto white = nb::cast<book::Bitboard>(occupied_by_color[1]);
    const std::array bitboards = {read_attribute<"pawns">(board),   read_attribute<"knights">(board),
                                  read_attribute<"bishops">(board), read_attribute<"rooks">(board),
                                  read_attribute<"queens">(board),  read_attribute<"kings">(board)};
    // `Position::from_fen` accepts a `1` for each empty square, which gives every square a fixed offset.
    std::string text = "11111111/11111111/11111111/11111111/11111111/11111111/11111111/11111111";
    for (std::size_t piece = 0; piece < bitboards.size(); ++piece) {
        for (book::Bitboard squares = bitboards[piece]; squares != 0; squares &= squares - 1) {
            const auto square = static_cast<std::size_t>(std::countr_zero(squares));
            text[(7 - square / 8) * 9 + square % 8] =
                ((white >> square & 1) != 0 ? "PNBRQK" : "pnbrqk")[piece];
        }
    }
    return text;
}

/// python-chess stores the castling rights as the squares of the rooks. It ignores those of a standard board
/// unless the king and the rook are on their standard squares.
std::string format_castling_rights(nb::handle board, book::Variant variant) {
    const book::Bitboard rooks = read_attribute<"castling_rights">(board);
    if (rooks == 0) return "-";
    const book::Bitboard kings = read_attribute<"kings">(board);
    std::string text;
    for (const book::Color color : {book::Color::white, book::Color::black}) {
        const bool has_standard_king = (kings & bit(book::square_at(4, home_rank(color)))) != 0;
        for (int file = 0; file < 8; ++file) {
            if ((rooks & bit(book::square_at(file, home_rank(color)))) != 0 &&
                (variant == book::Variant::chess960 || (has_standard_king && file % 7 == 0)))
                text += static_cast<char>((color == book::Color::white ? 'A' : 'a') + file);
        }
    }
    return text.empty() ? "-" : text;
}

book::Position read_position(nb::handle board, book::Variant variant) {
    std::string fen = format_piece_placement(board);
    fen += nb::bool_(get_attribute<"turn">(board)) ? " w " : " b ";
    (fen += format_castling_rights(board, variant)) += ' ';
    const nb::object en_passant = get_attribute<"ep_square">(board);
    fen +=
        en_passant.is_none() ? "-" : to_string(static_cast<book::Square>(nb::cast<std::uint8_t>(en_passant)));
    (fen += ' ') += std::to_string(read_attribute<"halfmove_clock", int>(board));
    (fen += ' ') += std::to_string(read_attribute<"fullmove_number", int>(board));
    return book::Position::from_fen(fen, variant);
}

/// Returns the python-chess `move` in libbook's encoding. The result can be illegal.
book::Move read_move(const book::Position& position, nb::handle move) {
    const auto from = static_cast<book::Square>(read_attribute<"from_square", unsigned>(move) % 64);
    const auto to = static_cast<book::Square>(read_attribute<"to_square", unsigned>(move) % 64);
    const book::Piece piece = position.piece_on(from);
    if (piece == book::Piece::king && std::abs(static_cast<int>(to) - static_cast<int>(from)) == 2)
        return position.castling(to > from);
    if (piece != book::Piece::pawn || rank_of(to) != home_rank(~position.side_to_move())) return {from, to};
    // python-chess numbers the pieces from 1.
    const nb::object promotion = get_attribute<"promotion">(move);
    return promotion.is_none() ? book::Move()
                               : book::Move(from, to, static_cast<book::Piece>(nb::cast<int>(promotion) - 1));
}

/// Returns the game of `moves` from `start`, or nothing unless they are legal and lead to `end`.
std::optional<book::Game> replay_moves(const book::Position& start, const nb::list& moves,
                                       const book::Position& end) {
    book::Game game(start);
    for (const nb::handle python_move : moves) {
        const book::Move move = read_move(game.position(), python_move);
        if (!game.position().is_legal(move)) return std::nullopt;
        game.play(move);
    }
    if (game.position().key() != end.key()) return std::nullopt;
    return game;
}

}  // namespace

GameArgument convert_board(nb::handle board, bool is_probe) {
    if (const auto name = read_attribute<"uci_variant", std::string>(board); name != "chess") {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            "the board has the variant " + name + ", but books hold only standard chess and Chess960");
    }
    const book::Variant variant =
        nb::bool_(get_attribute<"chess960">(board)) ? book::Variant::chess960 : book::Variant::standard;
    const book::Position position = read_position(board, variant);
    // A move can repeat a position only after three reversible plies.
    if (is_probe && position.halfmove_clock() < 3) return {.game = book::Game(position)};

    const auto moves = read_attribute<"move_stack", nb::list>(board);
    std::optional<book::Game> game;
    if (moves.empty()) game.emplace(position);
    // `board.root()` takes longer than a probe, so a probe tries the standard starting position first. An
    // odds game can pass for a standard one, if a move to the square of the missing piece counts as its
    // capture.
    if (!game && is_probe && std::cmp_equal(position.ply(), moves.size()))
        game = replay_moves(book::Position(variant), moves, position);
    if (!game || game->position().halfmove_clock() != position.halfmove_clock())
        game = replay_moves(read_position(get_attribute<"root">(board)(), variant), moves, position);
    if (game) return {.game = *std::move(game)};
    if (is_probe) return {.game = book::Game(position)};
    throw book::Error(
        book::ErrorCode::invalid_argument,
        "the move_stack of the board has a null or illegal move, or does not lead to its position");
}

}  // namespace binding
