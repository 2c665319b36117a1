#include "chess/castling_field.hpp"

#include <bit>

#include "base/ascii.hpp"
#include "chess/attack_tables.hpp"

namespace book {
namespace {

constexpr Bitboard kCornerFiles = geometry::kFileA | geometry::kFileA << 7;
constexpr Bitboard kFileE = geometry::kFileA << 4;

/// Returns the outermost rook of `color` on one side of its king, or 0. Both must be on the home rank.
Bitboard find_outermost_rook(const Position& position, Color color, bool king_side) noexcept {
    const Bitboard king = position.pieces(color, Piece::king);
    if ((king & geometry::get_home_rank_squares(color)) == 0) return 0;
    const Bitboard rooks = position.pieces(color, Piece::rook) & geometry::get_wing(color, king, king_side);
    return king_side ? std::bit_floor(rooks) : rooks & (0 - rooks);
}

/// Returns the rook that `letter`, which is `K`, `Q` or a file letter in either case, denotes, or 0.
Bitboard find_castling_rook(const Position& position, Color color, char letter) noexcept {
    letter = to_lower(letter);
    if (letter == 'k' || letter == 'q') return find_outermost_rook(position, color, letter == 'k');
    if ((position.pieces(color, Piece::king) & geometry::get_home_rank_squares(color)) == 0) return 0;
    return position.pieces(color, Piece::rook) & bit(square_at(letter - 'a', home_rank(color)));
}

/// Returns those of `rooks` that are in a corner with their king on the e-file.
Bitboard select_standard_rooks(const Position& position, Bitboard rooks) noexcept {
    for (const Color color : {Color::white, Color::black}) {
        if ((position.pieces(color, Piece::king) & kFileE) == 0) rooks &= ~position.pieces(color);
    }
    return rooks & kCornerFiles;
}

/// Counts the queens, bishops and knights on home rank squares where standard chess starts another piece.
int count_shuffled_pieces(const Position& position) noexcept {
    const Position standard;
    int count = 0;
    for (const Color color : {Color::white, Color::black}) {
        for (const Piece piece : {Piece::knight, Piece::bishop, Piece::queen}) {
            count += std::popcount(position.pieces(color, piece) & geometry::get_home_rank_squares(color) &
                                   ~standard.pieces(piece));
        }
    }
    return count;
}

bool is_shuffled_start(const Position& position) noexcept {
    return position.occupied() == Position().occupied() && count_shuffled_pieces(position) > 0;
}

/// Whether the pieces alone show that the game did not begin in the standard starting position.
bool has_shuffled_pieces(const Position& position) noexcept {
    constexpr int kMinShuffledPieceCount = 3;
    return is_shuffled_start(position) || count_shuffled_pieces(position) >= kMinShuffledPieceCount;
}

/// Whether `rooks` are best explained as rights of standard chess that were not cleared after a move.
bool are_stale_standard_rights(const Position& position, Bitboard rooks) noexcept {
    const Bitboard white_king = position.pieces(Color::white, Piece::king);
    const Bitboard black_king = position.pieces(Color::black, Piece::king);
    const Bitboard white_rooks = rooks & position.pieces(Color::white);
    const Bitboard black_rooks = rooks & position.pieces(Color::black);
    // In Chess960 a king starts between its rooks.
    if (((white_rooks != 0 ? white_king : 0) & kCornerFiles) != 0) return true;
    if (((black_rooks != 0 ? black_king : 0) & kCornerFiles) != 0) return true;
    if (white_rooks == 0 || black_rooks == 0) return false;

    bool is_mirrored = white_king << 56 == black_king;
    for (const bool king_side : {true, false}) {
        const Bitboard wing = geometry::get_wing(Color::white, white_king, king_side);
        is_mirrored = is_mirrored && std::popcount((white_rooks | black_rooks >> 56) & wing) <= 1;
    }
    const Bitboard standard_rooks = select_standard_rooks(position, rooks);
    return !is_mirrored && ((white_rooks & ~standard_rooks) == 0 || (black_rooks & ~standard_rooks) == 0 ||
                            (position.pieces(Piece::king) & ~kFileE) == 0);
}

/// Whether `KQkq` for the nonstandard `rooks` means Chess960 if no variant is declared.
bool is_recognizable_x_fen(const Position& position, Bitboard rooks) noexcept {
    return has_shuffled_pieces(position) || !are_stale_standard_rights(position, rooks);
}

std::string format_castling_letters(const Position& position, bool uses_file_letters) {
    std::string field;
    for (const Color color : {Color::white, Color::black}) {
        for (const bool king_side : {true, false}) {
            const Bitboard rook = position.castling_rooks() &
                                  geometry::get_wing(color, position.pieces(color, Piece::king), king_side);
            if (rook == 0) continue;
            char letter = king_side ? 'K' : 'Q';
            if (uses_file_letters || rook != find_outermost_rook(position, color, king_side))
                letter = static_cast<char>('A' + file_of(geometry::first_square(rook)));
            field += color == Color::white ? letter : to_lower(letter);
        }
    }
    return field.empty() ? "-" : field;
}

}  // namespace

std::optional<CastlingRights> parse_castling_field(const Position& position, std::string_view field,
                                                   std::optional<Variant> declared_variant) {
    if (field == "-") field = {};
    if (field.find_first_not_of("KQABCDEFGHkqabcdefgh") != std::string_view::npos) return std::nullopt;

    Bitboard rooks = 0;
    bool is_consistent = true;  // Every letter denotes a rook.
    for (const char letter : field) {
        const Color color = is_upper(letter) ? Color::white : Color::black;
        const Bitboard rook = find_castling_rook(position, color, letter);
        const Bitboard king = position.pieces(color, Piece::king);
        if (rook == 0) {
            is_consistent = false;
        } else {
            rooks = (rooks & ~geometry::get_wing(color, king, rook > king)) | rook;
        }
    }
    const CastlingRights chess960_rights{rooks, Variant::chess960};
    const CastlingRights standard_rights{select_standard_rooks(position, rooks), Variant::standard};

    if (declared_variant == Variant::chess960) return chess960_rights;
    if (field.find_first_of("BCDEFGbcdefg") != std::string_view::npos)
        return is_consistent ? std::optional(chess960_rights) : std::nullopt;
    if (!is_consistent || rooks == 0) return standard_rights;

    bool is_chess960 = false;
    if (rooks == standard_rights.rooks) {
        is_chess960 = !declared_variant && is_shuffled_start(position);
    } else if (declared_variant) {
        is_chess960 = has_shuffled_pieces(position);
    } else {
        is_chess960 =
            field.find_first_of("AHah") != std::string_view::npos || is_recognizable_x_fen(position, rooks);
    }
    return is_chess960 ? chess960_rights : standard_rights;
}

std::string format_castling_field(const Position& position) {
    const Bitboard rooks = position.castling_rooks();
    return format_castling_letters(
        position, rooks != select_standard_rooks(position, rooks) && !is_recognizable_x_fen(position, rooks));
}

std::string format_shredder_castling_field(const Position& position) {
    return format_castling_letters(position, true);
}

}  // namespace book
