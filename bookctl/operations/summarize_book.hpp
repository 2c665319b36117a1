#pragma once

#include "selection/layered_book.hpp"

namespace bookctl {

struct BookSummary {
    std::uint64_t position_count = 0;               ///< Summed over all layers.
    std::uint64_t game_count = 0;                   ///< Summed over all layers.
    std::optional<std::string> undoable_command{};  ///< The command that an undo would reverse.
    std::optional<std::string> redoable_command{};  ///< The command that a redo would repeat.
    bool stores_games = false;                      ///< In any layer.
};

/// Reads only the metadata and the log, so the cost does not depend on the number of positions.
BookSummary summarize_book(book::LayeredBook& layered_book);

}  // namespace bookctl
