#include "formats/ctg/symmetry.hpp"

#include <cassert>

#include "chess/attack_tables.hpp"
#include "chess/zobrist.hpp"

namespace formats::ctg {
namespace {

using book::geometry::first_square;

book::Square reflect_square(book::Square square, Symmetry symmetry) noexcept {
    const unsigned mask =
        ((symmetry & kSwapColors) != 0 ? 56U : 0U) | ((symmetry & kMirrorFiles) != 0 ? 7U : 0U);
    return static_cast<book::Square>(index(square) ^ mask);
}

}  // namespace

Symmetry find_normalizing_symmetry(const book::Position& position) noexcept {
    const book::Color side = position.side_to_move();
    const bool mirrors_files =
        position.castling_rooks() == 0 && file_of(first_square(position.pieces(side, book::Piece::king))) < 4;
    return static_cast<Symmetry>((side == book::Color::black ? kSwapColors : 0) |
                                 (mirrors_files ? kMirrorFiles : 0));
}

book::Move apply_symmetry(book::Move move, Symmetry symmetry) noexcept {
    return {reflect_square(move.from(), symmetry), reflect_square(move.to(), symmetry), move.promotion()};
}

book::Key compute_symmetric_key(const book::Position& position, Symmetry symmetry) noexcept {
    assert((symmetry & kMirrorFiles) == 0 || position.castling_rooks() == 0);
    book::Key key = 0;
    for (const book::Color color : {book::Color::white, book::Color::black}) {
        const book::Color image_color = (symmetry & kSwapColors) != 0 ? ~color : color;
        if (color == position.side_to_move() && image_color == book::Color::white)
            key ^= book::zobrist::kWhiteToMove;
        for (book::Bitboard squares = position.pieces(color); squares != 0; squares &= squares - 1) {
            const book::Square square = first_square(squares);
            key ^= book::zobrist::piece(image_color, position.piece_on(square),
                                        reflect_square(square, symmetry));
            if ((position.castling_rooks() & bit(square)) != 0)
                key ^= book::zobrist::castling(image_color, /*king_side=*/file_of(square) == 7);
        }
    }
    return key;
}

book::Key compute_en_passant_key(std::optional<std::uint8_t> file, Symmetry symmetry) noexcept {
    return file ? book::zobrist::en_passant(reflect_square(book::square_at(*file, 0), symmetry)) : 0;
}

}  // namespace formats::ctg
