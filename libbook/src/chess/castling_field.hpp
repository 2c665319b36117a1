#pragma once

// The castling field of a FEN, in its three notations: standard, X-FEN and Shredder-FEN.

#include <optional>
#include <string>
#include <string_view>

#include "book/chess/position.hpp"

namespace book {

struct CastlingRights {
    Bitboard rooks = 0;
    Variant variant = Variant::standard;  ///< The rules by which the field was read.
};

/// Parses `field` for the pieces of `position`, by the rules in docs/chess960.md. `declared_variant` is the
/// variant that the source of the FEN states, if any. Returns nullopt if `field` is invalid.
std::optional<CastlingRights> parse_castling_field(const Position& position, std::string_view field,
                                                   std::optional<Variant> declared_variant);

/// Returns the field in X-FEN, or in Shredder-FEN if `parse_castling_field` would otherwise need to be told
/// the variant.
std::string format_castling_field(const Position& position);
std::string format_shredder_castling_field(const Position& position);

}  // namespace book
