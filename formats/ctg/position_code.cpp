// After a byte with the size and two flags, a position is a bit stream, high bit first. It has the squares in
// the order a1, a2, ..., h8, then padding, and ends with the optional en passant file and castling rights.

#include "formats/ctg/position_code.hpp"

#include <array>
#include <bit>
#include <string>

#include "book/error.hpp"
#include "formats/ctg/symmetry.hpp"

namespace formats::ctg {
namespace {

constexpr unsigned kHasEnPassantFlag = 0x20;
constexpr unsigned kHasCastlingFlag = 0x40;

class BitReader {
public:
    explicit BitReader(std::string_view bytes) noexcept : bytes_(bytes) {}

    /// Returns false past the end.
    bool read_bit() noexcept {
        const std::size_t offset = offset_++;
        return offset / 8 < bytes_.size() &&
               (static_cast<std::uint8_t>(bytes_[offset / 8]) & 0x80U >> offset % 8) != 0;
    }
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

private:
    std::string_view bytes_;
    std::size_t offset_ = 0;
};

/// Returns the FEN letter of the next square, or `1` if it is empty.
char read_square(BitReader& bits) noexcept {
    if (!bits.read_bit()) return '1';
    std::string_view letters;
    if (bits.read_bit()) {
        letters = "Pp";
    } else if (bits.read_bit()) {
        letters = bits.read_bit() ? "Rr" : "Bb";
    } else if (bits.read_bit()) {
        letters = "Nn";
    } else {
        letters = bits.read_bit() ? "Qq" : "Kk";
    }
    return letters[bits.read_bit() ? 1 : 0];
}

}  // namespace

std::optional<DecodedPosition> decode_position(std::string_view bytes) {
    const auto flags = static_cast<std::uint8_t>(bytes.front());
    const unsigned castling_bit_count = (flags & kHasCastlingFlag) != 0 ? 4 : 0;
    const unsigned en_passant_bit_count = (flags & kHasEnPassantFlag) != 0 ? 3 : 0;
    BitReader bits(bytes.substr(1));
    std::string fen = "11111111/11111111/11111111/11111111/11111111/11111111/11111111/11111111 w ";
    for (std::size_t file = 0; file < 8; ++file) {
        for (std::size_t rank = 0; rank < 8; ++rank) fen[9 * (7 - rank) + file] = read_square(bits);
    }
    if (bits.offset() + en_passant_bit_count + castling_bit_count > 8 * (bytes.size() - 1))
        return std::nullopt;

    const unsigned last_byte = static_cast<std::uint8_t>(bytes.back());
    const unsigned castling_rights = last_byte & ((1U << castling_bit_count) - 1);
    for (std::size_t right = 0; right < 4; ++right) {
        if ((castling_rights >> right & 1) != 0) fen += "QKqk"[right];
    }
    fen += castling_rights == 0 ? "- " : " ";
    const auto file = static_cast<std::uint8_t>(last_byte >> castling_bit_count & 7);
    if (en_passant_bit_count > 0) fen += {static_cast<char>('a' + file), '6'};

    try {
        DecodedPosition decoded{book::Position::from_fen(fen, book::Variant::standard), std::nullopt};
        const book::Position& position = decoded.position;
        if (std::popcount(position.castling_rooks()) != std::popcount(castling_rights) ||
            find_normalizing_symmetry(position) != 0)
            return std::nullopt;
        if (en_passant_bit_count > 0 && position.key() != compute_symmetric_key(position, 0) &&
            position.origins(book::Piece::pawn, book::square_at(file, 5)) != 0)
            decoded.en_passant_file = file;
        return decoded;
    } catch (const book::Error&) {
        return std::nullopt;
    }
}

}  // namespace formats::ctg
