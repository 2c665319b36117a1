#pragma once

#include "formats/pgn/filter.hpp"

namespace formats {

/// A fast path for `GameFilter::get_matching_sides` of all `rows`, which writes the results to `sides`. It is
/// defined in filter.cpp, so that the conditions are inlined. Precondition: `sides` has room for all rows.
void match_stored_games(const GameFilter& filter, std::span<const book::AttributeBlock::Row> rows,
                        const StoredStrings& strings, std::span<std::uint8_t> sides);

}  // namespace formats
