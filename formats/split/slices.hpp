#pragma once

// The last two steps of a distributed import. A slice is a book with one range of the keys of all parts, and
// the slices in order are the finished book.

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "editing/merging.hpp"

namespace formats {

/// The tables that an import of games writes, and therefore those of a slice.
inline constexpr std::array kSliceTables = {book::Table::moves,      book::Table::games,
                                            book::Table::roots,      book::Table::game_attributes,
                                            book::Table::game_texts, book::Table::game_index};

// The settings that identify a slice.
/// Its value is `K/N`.
inline constexpr const char* kSliceSetting = "slice";
/// Its value is equal in slices that have the same parts and the same pruning.
inline constexpr const char* kSliceSourceSetting = "slice-source";

inline std::string format_slice(book::KeyPartition slice) {
    return std::to_string(slice.index + 1) + "/" + std::to_string(slice.count);
}

struct ReduceOptions {
    static constexpr std::uint32_t kMaxSliceCount = 4096;

    book::KeyPartition slice{};
    std::uint64_t prune_below = 0;  ///< See `ImportOptions::prune_below`.
    std::size_t memory = std::size_t{1} << 30;
    std::size_t fan_in = 64;  ///< The maximum number of parts that are open at once; at least 1.
};

/// Sums, prunes and rates one slice of the books `part_paths`, which `gather_part` wrote from different
/// parts, into the new book of `transaction`. Throws `book::Error` if a part is corrupt, has more than
/// imported games, or shares a game with another.
void reduce_parts(book::Transaction& transaction, std::span<const std::filesystem::path> part_paths,
                  const ReduceOptions& options);

/// Copies the pages of `slice_paths` into the new book of `transaction`, which must not be undoable. Throws
/// `book::Error` unless they are all the slices of one import, in order and intact.
void concatenate_slices(book::Transaction& transaction, std::span<const std::filesystem::path> slice_paths);

}  // namespace formats
