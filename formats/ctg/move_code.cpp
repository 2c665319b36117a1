// A move is one byte. It names a piece by its type and its ordinal among the pieces of that type in the order
// a1, a2, ..., h8, and a displacement that wraps around the board. The assignment of the bytes is arbitrary.

#include "formats/ctg/move_code.hpp"

#include "chess/attack_tables.hpp"
#include "selection/king_step.hpp"

namespace formats::ctg {
namespace {

using enum book::Piece;

struct Displacement {
    int files = 0;
    int ranks = 0;
};

/// The codes of the moves of a sliding piece by 1 to 7 times `step`.
struct RayCodes {
    book::Piece piece;
    int ordinal;
    Displacement step;
    std::array<std::uint8_t, 7> codes;
};

// clang-format off
// Each of these tables has a row for each ordinal, and a column for each displacement.
constexpr std::array<Displacement, 4> kPawnDisplacements = {{{0, 1}, {0, 2}, {-1, 1}, {1, 1}}};
constexpr auto kPawnCodes = std::to_array<std::array<std::uint8_t, 4>>({
    {0xec, 0xdb, 0x0c, 0x8b},
    {0x04, 0x62, 0xd1, 0x96},
    {0x55, 0x9b, 0x27, 0x7c},
    {0xcf, 0xe6, 0x06, 0xeb},
    {0xbb, 0x5f, 0xde, 0x00},
    {0xcb, 0xb1, 0x82, 0x2d},
    {0x18, 0xc8, 0xc7, 0x5c},
    {0xa3, 0x4a, 0x24, 0x14},
});
constexpr std::array<Displacement, 8> kKnightDisplacements =
    {{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
constexpr auto kKnightCodes = std::to_array<std::array<std::uint8_t, 8>>({
    {0x34, 0x36, 0xe9, 0x8a, 0xda, 0x0f, 0xf7, 0x85},
    {0x4c, 0xd2, 0xe0, 0x2a, 0x30, 0x01, 0xd3, 0xf3},
});
constexpr std::array<Displacement, 10> kKingDisplacements =
    {{{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {2, 0}, {-2, 0}}};
constexpr auto kKingCodes = std::to_array<std::array<std::uint8_t, 10>>({
    {0x13, 0x67, 0xbe, 0x44, 0x0a, 0x8c, 0x97, 0xdf, 0x6b, 0xf6},
});

// Four steps along either diagonal wrap to the same square, so they have one code.
constexpr auto kRayCodes = std::to_array<RayCodes>({
    {bishop, 0, { 1, 1}, {0x2e, 0xc1, 0x0d, 0x6a, 0x15, 0x3a, 0x12}},
    {bishop, 0, {-1, 1}, {0x1b, 0xc3, 0x66, 0x6a, 0x3c, 0xb2, 0x26}},
    {bishop, 1, { 1, 1}, {0xf5, 0xc2, 0xb9, 0x9f, 0x32, 0x09, 0x1d}},
    {bishop, 1, {-1, 1}, {0x54, 0x22, 0xca, 0x9f, 0xcc, 0x79, 0x72}},
    {rook, 0, { 0, 1}, {0x81, 0xe8, 0x7a, 0x99, 0x87, 0x50, 0xe1}},
    {rook, 0, { 1, 0}, {0x7f, 0xcd, 0x98, 0xef, 0x6e, 0x52, 0x86}},
    {rook, 1, { 0, 1}, {0x7d, 0xf4, 0xe3, 0xc5, 0xa5, 0x7b, 0x69}},
    {rook, 1, { 1, 0}, {0xc4, 0xa9, 0x0e, 0xad, 0xb5, 0xd8, 0x21}},
    {queen, 0, { 0, 1}, {0x05, 0x9d, 0x94, 0x37, 0xb7, 0x9a, 0xfd}},
    {queen, 0, { 1, 0}, {0x2f, 0x74, 0x31, 0xe5, 0x39, 0x29, 0x8f}},
    {queen, 0, { 1, 1}, {0xf1, 0xa2, 0x45, 0xe7, 0x28, 0x61, 0xed}},
    {queen, 0, {-1, 1}, {0xd7, 0xd9, 0x7e, 0xe7, 0x4b, 0x80, 0x42}},
    {queen, 1, { 0, 1}, {0x4d, 0xbd, 0xa0, 0xb0, 0xc6, 0x1a, 0xc9}},
    {queen, 1, { 1, 0}, {0xf8, 0x03, 0xfa, 0x08, 0xbc, 0xf9, 0xf0}},
    {queen, 1, { 1, 1}, {0x92, 0xfb, 0xae, 0x38, 0x41, 0x23, 0x6f}},
    {queen, 1, {-1, 1}, {0xee, 0x8e, 0xfe, 0x38, 0x3b, 0xab, 0x63}},
});
// clang-format on

/// The second queen's moves by six ranks and by six files. It is unknown which code is which: published
/// readers take both for six ranks, and so have no code for six files.
constexpr std::uint8_t kFirstAmbiguousCode = 0x1a;
constexpr std::uint8_t kSecondAmbiguousCode = 0xf9;

struct MoveDescription {
    book::Piece piece = none;  ///< `none` for an unassigned code.
    int ordinal = 0;
    Displacement displacement{};
};

constexpr auto kDescriptionsByCode = [] {
    std::array<MoveDescription, 256> descriptions{};
    const auto add_table = [&](book::Piece piece, const auto& displacements, const auto& codes) {
        for (std::size_t ordinal = 0; ordinal < codes.size(); ++ordinal) {
            for (std::size_t i = 0; i < displacements.size(); ++i)
                descriptions[codes[ordinal][i]] = {piece, static_cast<int>(ordinal), displacements[i]};
        }
    };
    add_table(pawn, kPawnDisplacements, kPawnCodes);
    add_table(knight, kKnightDisplacements, kKnightCodes);
    add_table(king, kKingDisplacements, kKingCodes);
    for (const RayCodes& ray : kRayCodes) {
        Displacement displacement;
        for (const std::uint8_t code : ray.codes) {
            displacement = {displacement.files + ray.step.files, displacement.ranks + ray.step.ranks};
            descriptions[code] = {ray.piece, ray.ordinal, displacement};
        }
    }
    return descriptions;
}();

/// Returns an empty move unless `description` denotes a legal one.
book::Move resolve_description(const book::Position& position, const MoveDescription& description) noexcept {
    constexpr book::Bitboard kFileA = 0x0101010101010101;
    if (description.piece == none) return {};
    const book::Bitboard pieces = position.pieces(book::Color::white, description.piece);
    int ordinal = 0;
    for (int file = 0; file < 8; ++file) {
        for (book::Bitboard squares = pieces & kFileA << file; squares != 0; squares &= squares - 1) {
            if (ordinal++ != description.ordinal) continue;
            const book::Square from = book::geometry::first_square(squares);
            const book::Square to = book::square_at((file + description.displacement.files + 8) % 8,
                                                    (rank_of(from) + description.displacement.ranks + 8) % 8);
            const bool promotes = description.piece == pawn && rank_of(to) == 7;
            const book::Move move = normalize_castling(position, {from, to, promotes ? queen : none});
            return position.is_legal(move) ? move : book::Move();
        }
    }
    return {};
}

}  // namespace

std::array<book::Move, 2> decode_move(const book::Position& position, std::uint8_t code) noexcept {
    if (code != kFirstAmbiguousCode && code != kSecondAmbiguousCode)
        return {resolve_description(position, kDescriptionsByCode[code]), {}};
    const book::Move first = resolve_description(position, kDescriptionsByCode[kFirstAmbiguousCode]);
    const book::Move second = resolve_description(position, kDescriptionsByCode[kSecondAmbiguousCode]);
    return {first ? first : second, first ? second : first};
}

}  // namespace formats::ctg
