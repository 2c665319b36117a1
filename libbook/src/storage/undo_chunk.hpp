#pragma once

// The encoding of the table `undo`, for the implementation of storage.

#include <string>

#include "storage/tables.hpp"

namespace book {

/// The previous values of some keys of one table. An empty value means that the key was absent, and an empty
/// `packed` that the whole table was empty.
struct UndoChunkView {
    Table table;
    std::string_view packed;
};

/// The chunks of an undone command hold the values for its redo. Their indexes start here.
inline constexpr std::uint32_t kFirstRedoChunkIndex = 1U << 31;

/// A chunk ends soon after this size.
inline constexpr std::size_t kUndoChunkBytes = 1 << 20;

constexpr Key make_undo_key(std::uint64_t log_id, std::uint32_t chunk_index) noexcept {
    return log_id << 32 | chunk_index;
}

constexpr std::uint64_t get_undo_log_id(Key undo_key) noexcept {
    return undo_key >> 32;
}

std::string encode_undo_chunk(UndoChunkView chunk);

/// The result refers to `value`. Throws `Error` if `value` does not name an undoable table.
UndoChunkView decode_undo_chunk(std::string_view value);

}  // namespace book
