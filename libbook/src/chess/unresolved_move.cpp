#include "chess/unresolved_move.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/unicode_normalization.hpp"
#include "chess/attack_tables.hpp"

namespace book {
namespace {

using Kind = UnresolvedMove::Kind;
constexpr int kAny = UnresolvedMove::kAny;

constexpr char char_at(std::string_view text, std::size_t offset) noexcept {
    return offset < text.size() ? text[offset] : '\0';
}
constexpr bool is_file(char c) noexcept {
    return c >= 'a' && c <= 'h';
}
constexpr bool is_rank(char c) noexcept {
    return c >= '1' && c <= '8';
}
constexpr Piece parse_piece_letter(char letter) noexcept {
    return static_cast<Piece>(
        std::min(std::string_view("pnbrqk").find(to_lower(letter)), index(Piece::none)));
}

/// Returns whether a move may end at `offset`: before a symbol, the next move or its number, or an annotation
/// such as `ep`.
bool is_move_boundary(std::string_view text, std::size_t offset) noexcept {
    const std::string_view rest = text.substr(offset);
    if (is_digit(char_at(rest, 0))) {
        return char_at(rest, rest.find_first_not_of("0123456789")) == '.' || rest.starts_with("1-0") ||
               rest.starts_with("0-1") || rest.starts_with("1/2");
    }
    if (!is_lower(char_at(rest, 0))) return true;
    return rest.starts_with("ep") || rest.starts_with("e.p") || rest.starts_with("ch") ||
           rest.starts_with("mate");
}

MoveParseResult parse_castling_text(std::string_view text) noexcept {
    int letter_count = 0;
    std::size_t length = 0;
    for (std::size_t offset = 0;
         letter_count < 3 && (to_lower(char_at(text, offset)) == 'o' || char_at(text, offset) == '0');) {
        // In `0-00-1` the last zero begins the result.
        if (letter_count == 2 && text.substr(offset).starts_with("0-1")) break;
        ++letter_count;
        length = ++offset;
        while (char_at(text, offset) == '-' || char_at(text, offset) == '_') ++offset;
    }
    if (text.starts_with("00") && is_digit(char_at(text, length))) return {};  // The move number `001`.
    if (letter_count < 2 || !is_move_boundary(text, length)) return {};
    return {UnresolvedMove(letter_count == 2 ? Kind::short_castling : Kind::long_castling), length};
}

/// Parses the longest match of `[file][rank][x]file[rank]` into `parts`. Returns its length, or 0.
std::size_t parse_squares(std::string_view text, UnresolvedMove::Parts& parts) noexcept {
    for (const auto& [with_file, with_rank] :
         {std::pair{true, true}, {true, false}, {false, true}, {false, false}}) {
        std::size_t offset = 0;
        if (with_file && !is_file(char_at(text, offset++))) continue;
        if (with_rank && !is_rank(char_at(text, offset++))) continue;
        const std::size_t origin_end = offset;
        if (const char c = char_at(text, offset); c == 'x' || c == 'X' || c == ':' || c == '-') ++offset;
        const bool has_captured_piece = offset > origin_end && text[origin_end] == 'x' &&
                                        is_upper(char_at(text, offset)) &&
                                        parse_piece_letter(text[offset]) != Piece::none;
        if (has_captured_piece) ++offset;  // `BxNc6`
        if (!is_file(char_at(text, offset))) continue;
        const bool has_rank = is_rank(char_at(text, offset + 1));
        // `exd` and `ed` are complete moves. Requiring adjacent files rejects most two-letter words.
        if (!has_rank &&
            (parts.piece != Piece::pawn || !with_file || with_rank ||
             geometry::distance(text[0], text[offset]) != 1 || is_digit(char_at(text, offset + 1)))) {
            continue;
        }
        parts.from_file = with_file ? text[0] - 'a' : kAny;
        parts.from_rank = with_rank ? text[origin_end - 1] - '1' : kAny;
        parts.to_file = text[offset] - 'a';
        parts.to_rank = has_rank ? text[offset + 1] - '1' : kAny;
        return offset + (has_rank ? 2 : 1);
    }
    return 0;
}

/// Parses `Q`, `=Q`, `/Q`, `:Q`, `-Q` or `(Q)`. Returns its length, or 0.
std::size_t parse_promotion(std::string_view text, Piece& promotion) noexcept {
    std::size_t offset = std::string_view("=/:-").contains(char_at(text, 0)) ? 1 : 0;
    const bool bracketed = char_at(text, offset) == '(';
    if (bracketed) ++offset;
    const Piece piece = parse_piece_letter(char_at(text, offset++));
    if (piece < Piece::knight || piece > Piece::queen || (bracketed && char_at(text, offset++) != ')'))
        return 0;
    promotion = piece;
    return offset;
}

/// Parses the rest of a move. `text` follows a piece letter of `letter_length` characters, which may be 0.
MoveParseResult parse_after_piece_letter(std::string_view text, Piece piece, unsigned notation_flags,
                                         std::size_t letter_length) noexcept {
    UnresolvedMove::Parts parts{.piece = piece, .notation_flags = notation_flags};
    std::size_t offset = parse_squares(text, parts);
    if (offset == 0) return {};
    if (piece == Piece::pawn) {
        if (parts.to_rank % 7 == 0 || parts.to_rank == kAny)
            offset += parse_promotion(text.substr(offset), parts.promotion);
        const bool b_file = letter_length == 0 && parts.from_file == 1 && parts.from_rank == kAny;
        if (letter_length == 0 && parts.from_file != kAny && parts.from_rank != kAny) {
            parts.piece = Piece::none;
        } else if (b_file && geometry::distance(parts.to_file, 1) != 1) {
            parts = {Piece::bishop,
                     kAny,
                     kAny,
                     parts.to_file,
                     parts.to_rank,
                     Piece::none,
                     UnresolvedMove::kCaseless};
        } else if (b_file && is_file(text[1]) && parts.to_rank != kAny && parts.promotion == Piece::none) {
            parts.notation_flags |= UnresolvedMove::kOrBishop;
        } else if (parts.from_file == kAny && is_file(text[0])) {
            parts.from_file = parts.to_file;  // `d5` is never a capture.
        }
    }
    if (!is_move_boundary(text, offset)) return {};
    return {UnresolvedMove(parts), letter_length + offset};
}

MoveParseResult parse_lowercase_move(std::string_view text, unsigned notation_flags) noexcept {
    if (const MoveParseResult pawn = parse_after_piece_letter(text, Piece::pawn, notation_flags, 0);
        pawn.length != 0)
        return pawn;
    const Piece piece = parse_piece_letter(text[0]);
    if (piece == Piece::none) return {};
    return parse_after_piece_letter(text.substr(1), piece, UnresolvedMove::kCaseless, 1);
}

MoveParseResult parse_uppercase_move(std::string_view text) noexcept {
    std::array<char, 12> lower{};
    const std::size_t size = std::min(text.size(), lower.size());
    std::ranges::transform(text.substr(0, size), lower.begin(), [](char c) { return to_lower(c); });
    const MoveParseResult parsed = parse_lowercase_move({lower.data(), size}, UnresolvedMove::kCaseless);
    // `Dxe5` is a German queen, not a d-pawn; no language has a piece E.
    const bool all_uppercase = text[0] == 'E' || std::ranges::none_of(text.substr(0, parsed.length), is_file);
    return all_uppercase && parsed.move.parts().to_rank != kAny ? parsed : MoveParseResult{};
}

}  // namespace

MoveParseResult parse_move_text(std::string_view text) noexcept {
    if (text.empty()) return {};
    for (const std::string_view null : {"--", "Z0", "0000", "@@@@", "<>", "null", "pass"}) {
        if (!text.starts_with(null)) continue;
        const char next = char_at(text, null.size());
        if (!is_letter(next) && !is_digit(next) && next != '-' && next != '+' && next != '>') {
            return {UnresolvedMove(Kind::null), null.size()};
        }
    }
    if (const MoveParseResult castling = parse_castling_text(text); castling.length != 0) return castling;
    if (is_lower(text[0])) return parse_lowercase_move(text, 0);

    if (const Piece piece = parse_piece_letter(text[0]); piece != Piece::none) {
        const unsigned notation_flags = piece == Piece::pawn ? UnresolvedMove::kPawnLetter : 0;
        const MoveParseResult parsed = parse_after_piece_letter(text.substr(1), piece, notation_flags, 1);
        if (parsed.length != 0) return parsed;
    }
    if (is_upper(text[0])) {
        if (const MoveParseResult parsed = parse_uppercase_move(text); parsed.length != 0) return parsed;
    } else if (text[0] != kNonAsciiLetter) {
        return {};
    }
    const std::size_t letters = char_at(text, 1) == kNonAsciiLetter ? 2 : 1;
    const std::size_t length =
        parse_after_piece_letter(text.substr(letters), Piece::queen, 0, letters).length;
    return {UnresolvedMove(Kind::foreign), length};
}

void disambiguate_notation(std::span<UnresolvedMove> moves) noexcept {
    bool has_caseless_move = false;
    bool has_english_letter = false;
    bool has_uppercase_bishop = false;
    bool has_plain_pawn_move = false;
    for (const UnresolvedMove move : moves) {
        if (move.kind() != Kind::ordinary) continue;
        const Piece piece = move.parts().piece;
        has_caseless_move |= (move.notation_flags() & UnresolvedMove::kCaseless) != 0;
        has_english_letter |= piece == Piece::knight || piece == Piece::bishop || piece == Piece::queen;
        has_uppercase_bishop |= piece == Piece::bishop && move.notation_flags() == 0;
        has_plain_pawn_move |= piece == Piece::pawn && move.notation_flags() == 0;
    }
    for (UnresolvedMove& move : moves) {
        if (move.kind() != Kind::ordinary) continue;
        UnresolvedMove::Parts parts = move.parts();
        if ((parts.notation_flags & UnresolvedMove::kPawnLetter) != 0 && has_plain_pawn_move &&
            !has_english_letter) {
            move = UnresolvedMove(Kind::foreign);
            continue;
        }
        const bool is_b_pawn_capture = parts.piece == Piece::pawn && parts.from_file == 1 &&
                                       parts.to_file != 1 && parts.to_rank != kAny &&
                                       parts.promotion == Piece::none;
        const bool may_be_bishop =
            is_b_pawn_capture && !has_uppercase_bishop &&
            (has_caseless_move || (parts.notation_flags & UnresolvedMove::kOrBishop) != 0);
        parts.notation_flags = may_be_bishop ? UnresolvedMove::kOrBishop : 0;
        move = UnresolvedMove(parts);
    }
}

}  // namespace book
