#include <algorithm>
#include <bit>
#include <optional>

#include "base/number.hpp"
#include "base/quote.hpp"
#include "base/unicode_normalization.hpp"
#include "book/chess/notation.hpp"
#include "book/chess/position.hpp"
#include "book/error.hpp"
#include "chess/castling_field.hpp"
#include "chess/position_inline.hpp"

namespace book {
namespace {

constexpr std::string_view kFenLetters = "PNBRQKpnbrqk";
constexpr int kMaxMoveCounter = 100'000;
constexpr std::size_t kMaxFenLength = 95;

[[noreturn]] void throw_fen_error(const std::string& reason) {
    throw Error(ErrorCode::invalid_argument, "bad FEN: " + reason);
}

std::string_view consume_field(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const std::string_view field = rest.substr(0, rest.find(' '));
    rest.remove_prefix(field.size());
    return field;
}

int parse_move_counter(std::string_view field) {
    if (field.empty() || field == "-") return 0;
    const std::optional<int> value = parse_number(field, 0, kMaxMoveCounter);
    if (!value) throw_fen_error(quote(field) + " is not a move counter");
    return *value;
}

}  // namespace

void Position::parse_board(std::string_view field) {
    if (field.ends_with('/')) field.remove_suffix(1);
    if (std::ranges::count(field, '/') != 7) throw_fen_error("the board needs 8 ranks, separated by /");
    for (int rank = 7; rank >= 0; --rank) {
        const std::string_view row = field.substr(0, field.find('/'));
        field.remove_prefix(std::min(row.size() + 1, field.size()));
        int file = 0;
        for (const char letter : row) {
            if (letter >= '1' && letter <= '8') {
                file += letter - '0';
            } else if (const std::size_t kind = kFenLetters.find(letter); kind == std::string_view::npos) {
                throw_fen_error(quote({&letter, 1}) + " is not a piece");
            } else if (file++ < 8) {
                put_piece(static_cast<Color>(kind / 6), static_cast<Piece>(kind % 6),
                          square_at(file - 1, rank));
            }
            if (file > 8) break;
        }
        if (file != 8) throw_fen_error("rank " + std::to_string(rank + 1) + " does not have 8 squares");
    }
    for (const Color color : {Color::white, Color::black}) {
        if (!std::has_single_bit(pieces(color, Piece::king)))
            throw_fen_error("each side needs exactly one king");
    }
    if ((pieces(Piece::pawn) & geometry::kBackRanks) != 0)
        throw_fen_error("a pawn is on the first or last rank");
}

void Position::parse_en_passant(std::string_view field) {
    if (field.empty() || field == "-") return;
    if (field.size() != 2 || field[0] < 'a' || field[0] > 'h' || field[1] < '1' || field[1] > '8') {
        throw_fen_error(quote(field) + " is not an en passant square");
    }
    const int file = field[0] - 'a';
    const int rank = side_ == Color::white ? 5 : 2;
    const int forward = side_ == Color::white ? 1 : -1;
    const Bitboard vacated_squares = bit(square_at(file, rank)) | bit(square_at(file, rank + forward));
    if (field[1] - '1' == rank && (occupied() & vacated_squares) == 0 &&
        (pieces(~side_, Piece::pawn) & bit(square_at(file, rank - forward))) != 0) {
        set_en_passant_if_attacked(square_at(file, rank));
    }
}

Position Position::from_fen(std::string_view fen, std::optional<Variant> variant) {
    const std::string normalized = normalize_text(fen);
    std::string_view rest = normalized;
    Position position{Empty{}};
    position.parse_board(consume_field(rest));

    const std::string_view side = consume_field(rest);
    if (side == "w" || side == "W") {
        position.key_ ^= zobrist::kWhiteToMove;
    } else if (side == "b" || side == "B") {
        position.side_ = Color::black;
    } else {
        throw_fen_error("w or b must follow the board");
    }
    const Color us = position.side_;
    if (position.is_attacked(position.king_square(~us), position.pieces(us), us, position.occupied())) {
        throw_fen_error("the side that is not to move is in check");
    }
    const std::string_view castling_field = consume_field(rest);
    const std::optional<CastlingRights> rights = parse_castling_field(position, castling_field, variant);
    if (!rights) {
        throw_fen_error(quote(castling_field) +
                        " are not castling rights (KQkq, the files of rooks on the home rank, or -)");
    }
    position.castling_rooks_ = rights->rooks;
    position.variant_ = rights->variant;
    position.key_ ^= position.compute_castling_key(rights->rooks);
    position.parse_en_passant(consume_field(rest));

    if (rest.contains(';')) rest = {};  // EPD has operations instead of the counters.
    position.halfmove_clock_ = parse_move_counter(consume_field(rest));
    position.ply_ =
        2 * (std::max(parse_move_counter(consume_field(rest)), 1) - 1) + (us == Color::black ? 1 : 0);
    if (const std::string_view extra = consume_field(rest); !extra.empty()) {
        throw_fen_error("unexpected " + quote(extra) + " after the move number");
    }
    return position;
}

char Position::letter_on(Square square) const noexcept {
    if (piece_on(square) == Piece::none) return '.';
    return kFenLetters[index(piece_on(square)) + ((pieces(Color::black) & bit(square)) != 0 ? 6 : 0)];
}

std::string Position::fen() const {
    return format_fen(format_castling_field(*this));
}

std::string Position::shredder_fen() const {
    return format_fen(format_shredder_castling_field(*this));
}

std::string Position::format_fen(std::string_view castling_field) const {
    // Table exports call this for every position, so it visits only the occupied squares.
    std::string text(kMaxFenLength, ' ');
    std::size_t length = 0;
    for (int rank = 7; rank >= 0; --rank) {
        int next_file = 0;
        const auto add_empty_squares = [&](int end_file) {
            text[length] = static_cast<char>('0' + end_file - next_file);
            length += end_file > next_file ? 1U : 0U;
            next_file = end_file + 1;
        };
        for (Bitboard files = occupied() >> (8 * rank) & 0xff; files != 0; files &= files - 1) {
            const int file = std::countr_zero(files);
            add_empty_squares(file);
            text[length++] = letter_on(square_at(file, rank));
        }
        add_empty_squares(8);
        text[length++] = rank > 0 ? '/' : ' ';
    }
    text.resize(length);
    text += side_ == Color::white ? "w " : "b ";
    (text += castling_field) += ' ';
    text += en_passant_ == 0 ? "-" : to_string(geometry::first_square(en_passant_));
    // Clamp the counters so that `from_fen` accepts the result, because books store root positions as FEN.
    for (const int counter : {halfmove_clock_, move_number()})
        (text += ' ') += std::to_string(std::min(counter, kMaxMoveCounter));
    return text;
}

}  // namespace book
