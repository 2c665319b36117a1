#pragma once

#include "storage/store.hpp"

namespace book {

/// Aggregates that require a full scan of a book.
struct BookStatistics {
    BookMetadata metadata;
    std::array<std::uint64_t, kSourceCount> moves_by_source{};
    std::uint64_t banned_move_count = 0;
    Rating max_rating;
    std::uint64_t max_move_game_count = 0;  ///< The highest game count of any move.
    std::uint64_t learned_game_count = 0;
    std::uint64_t comment_count = 0;
    std::uint64_t evaluation_count = 0;
    std::uint64_t opening_name_count = 0;
    std::uint64_t root_count = 0;
    /// A checksum of all moves with their ratings and counts. Equal books have equal fingerprints.
    std::uint32_t fingerprint = 0;
};

BookStatistics compute_statistics(Store& store);

/// Returns the number of learned games, excluding duplicates of live games.
std::size_t count_learned_games(Store& store);

}  // namespace book
