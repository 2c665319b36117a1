#pragma once

// The two operations that remove moves. Each makes one undoable change.

#include <filesystem>

#include "formats/graph/removal.hpp"

namespace bookctl {

struct RemoveMovesOptions {
    std::filesystem::path path{};
    book::Position position{};
    std::vector<book::Move> moves{};
    bool dry_run = false;
    std::string command{};  ///< The text of the log entry.
    book::Precondition precondition{};
    std::size_t memory = formats::kDefaultMemoryBytes;  ///< The memory limit in bytes.
};

struct PruneOptions {
    std::filesystem::path path{};
    formats::PruneRules rules{};
    bool dry_run = false;
    std::string command{};                              ///< The text of the log entry.
    std::size_t memory = formats::kDefaultMemoryBytes;  ///< The memory limit in bytes.
};

struct RemovalResult {
    std::uint64_t removed_move_count = 0;
    std::uint64_t removed_position_count = 0;
    std::uint64_t remaining_move_count = 0;
    std::uint64_t remaining_position_count = 0;
    std::string summary{};  ///< As recorded in the log.
};

/// Removes `options.moves` and the positions that are reachable only through them. Throws `book::Error` if
/// one of the moves is not in the book.
RemovalResult remove_moves(const RemoveMovesOptions& options);

/// Removes the moves that match any of `options.rules`; see `formats::prune_moves`.
RemovalResult prune_book(const PruneOptions& options);

}  // namespace bookctl
