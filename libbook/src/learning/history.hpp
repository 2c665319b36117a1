#pragma once

#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace book {

/// A command or, if `live_game_count` is not 0, the games learned live between two commands. `log_entry.time`
/// is then that of the last game.
struct HistoryEntry {
    LogEntry log_entry{};
    std::size_t live_game_count = 0;
};

/// Returns the history of `store`, oldest first.
std::vector<HistoryEntry> read_history(Store& store);

/// The result of an undo or a redo.
struct UndoReport {
    enum class Status : std::uint8_t {
        undone,
        redone,
        nothing_to_undo,
        nothing_to_redo,
        stopped_at_import,
        stopped_at_limit,  ///< The command's undo data has been discarded; see `compute_undo_limit`.
    };

    Status status = Status::nothing_to_undo;
    LogEntry log_entry{};             ///< The command that was undone or redone, or that blocks the undo.
    std::size_t live_game_count = 0;  ///< Games learned live since that command; they are kept.
};

/// Returns the command that `undo_last_change` would revert, if any.
std::optional<LogEntry> find_undoable_entry(Store& store);
/// Returns the command that `redo_last_undo` would apply again, if any.
std::optional<LogEntry> find_redoable_entry(Store& store);

/// Reverts the latest command that changed the top layer and is not yet undone.
UndoReport undo_last_change(LayeredBook& layered_book, const Precondition& precondition = {});
/// Reverts the latest undo, unless a command has changed the top layer since.
UndoReport redo_last_undo(LayeredBook& layered_book, const Precondition& precondition = {});

}  // namespace book
