#pragma once

#include "editing/manual_edit.hpp"

namespace bookctl {

struct EditMovesOptions {
    std::filesystem::path path{};
    bool create_if_missing = false;
    book::Game line{};  ///< Leads to the position. Its moves that the book lacks are added as placeholders.
    std::vector<book::ManualEdit> edits{};
    std::string command{};  ///< The text of the log entry.
    book::Precondition precondition{};
};

struct EditMovesResult {
    std::vector<book::BaseRatingChange> changes;  ///< One for each edit.
    /// The rating after each edit, including learning; empty if the book lacks the move.
    std::vector<std::optional<book::Rating>> ratings{};
    bool created_book = false;
};

/// Sets or clears manual ratings and comments in one position, as one undoable change.
EditMovesResult edit_moves(const EditMovesOptions& options);

}  // namespace bookctl
