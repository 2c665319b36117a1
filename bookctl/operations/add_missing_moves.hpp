#pragma once

#include <functional>

#include "book/chess/game.hpp"
#include "operations/hidden_moves.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct AddMissingMovesOptions {
    BookPaths book_paths{};
    book::Game line{};
    /// Required. Returns the text of the log entry for adding `movetext` after `leading_line`.
    std::function<std::string(const book::Game& leading_line, const std::string& movetext)> format_command{};
    bool may_hide_lower_moves = false;
    book::Precondition precondition{};
};

struct AddMissingMovesResult {
    std::string movetext{};  ///< The added part of the line. Empty if the book already contains all of it.
    std::uint64_t new_move_count = 0;
    /// Unless `may_hide_lower_moves` is set, the moves that the line would hide. If there are any, nothing
    /// was added.
    std::vector<HiddenMoves> hidden_moves{};
};

/// Adds the moves of `options.line` to the top layer as one undoable change, starting at the first move that
/// the layered book does not contain.
AddMissingMovesResult add_missing_moves(const AddMissingMovesOptions& options);

}  // namespace bookctl
