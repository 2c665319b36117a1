#pragma once

#include <optional>
#include <string_view>

#include "book/chess/position.hpp"

namespace formats::ctg {

struct DecodedPosition {
    book::Position position;                      ///< In normal form; see symmetry.hpp.
    std::optional<std::uint8_t> en_passant_file;  ///< Set only if the capture is legal.
};

/// Decodes `Record::position`. Returns nullopt unless it is a position of standard chess in normal form.
std::optional<DecodedPosition> decode_position(std::string_view bytes);

}  // namespace formats::ctg
