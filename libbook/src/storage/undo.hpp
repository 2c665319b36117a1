#pragma once

#include <algorithm>

#include "storage/transaction.hpp"

namespace book {

struct LogEntryWithId {
    std::uint64_t id = 0;
    LogEntry entry;
};

/// Returns the latest log entry that is not undone.
std::optional<LogEntryWithId> find_latest_active_log_entry(Store& store);

/// Returns the undone log entry that a redo would apply again.
std::optional<LogEntryWithId> find_redoable_log_entry(Store& store);

/// True if the undo data of the log entry `log_id` has not been discarded.
bool has_undo_data(Store& store, std::uint64_t log_id);

/// Undoes the log entry `log_id`, or redoes it if it is undone, and records the data for the opposite step.
/// Returns the keys whose `moves` or `learning` records were restored, in no order and with duplicates.
/// Precondition: `transaction` is unlogged, and the entry has undo or redo data.
std::vector<Key> toggle_log_entry(Transaction& transaction, std::uint64_t log_id);

/// Deletes the redo data of the log entries after `active_log_id`.
void discard_redo_data(Transaction& transaction, std::uint64_t active_log_id);

/// Returns the bytes of undo data that later commands may record before a command's own is discarded.
constexpr std::uint64_t compute_undo_limit(std::uint64_t move_count) noexcept {
    constexpr std::uint64_t kMinBytes = 4 << 20;
    constexpr std::uint64_t kBytesPerMove = 16;  // About the size of a move in the file.
    return std::max(kMinBytes, kBytesPerMove * move_count);
}

/// Deletes the undo data that is past `compute_undo_limit`. `undo_offset` is that of the latest log entry.
void discard_expired_undo_data(Transaction& transaction, std::uint64_t undo_offset);

/// True if an active command has removed counts of games that the book still lists as imported.
bool has_incomplete_counts(Store& store);

}  // namespace book
