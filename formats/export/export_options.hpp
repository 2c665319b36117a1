#pragma once

#include "book/chess/game.hpp"
#include "formats/graph/memory_limit.hpp"
#include "selection/layered_book.hpp"

namespace formats {

/// How the weights of a Polyglot or Arena book are computed.
enum class Weights : std::uint8_t {
    rating,   ///< Proportional to the selection probability.
    results,  ///< 2 * wins + draws, as in `polyglot make-book`.
};

inline constexpr std::uint64_t kDefaultMaxExportBytes = std::uint64_t{32} << 20;

struct ExportOptions {
    book::ResolvedSettings settings{};
    book::Game start{};  ///< For PGN, the line below which the moves are written.
    // Only for formats with `Format::has_weights`.
    Weights weights = Weights::rating;
    std::uint64_t min_games = 0;
    std::uint64_t max_bytes = kDefaultMaxExportBytes;  ///< Only for formats with `Format::has_size_limit`.
    MemoryLimit memory{};  ///< For formats that need the positions, not only their keys.
};

}  // namespace formats
