#pragma once

// Optimistic concurrency control for interactive edits. A revision is an opaque digest of the part of a book
// that an edit depends on, so unrelated changes cause no conflict, and a replaced file is judged by its
// content. Each `check_` function throws `EditConflictError` unless `revision` is still current.

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "editing/manual_edit.hpp"

namespace bookctl {

/// The book changed after the caller read it. `what()` describes the current state.
class EditConflictError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Changes with every command, undo and redo, but not with a game that is learned live.
std::string get_history_revision(book::Store& store);
void check_history_revision(book::Store& store, std::string_view revision);

/// Changes with the base rating of any move of `line`.
std::string get_line_revision(book::Store& store, const book::Game& line);
void check_line_revision(book::Store& store, const book::Game& line, std::string_view revision);

struct MoveRevision {
    book::Move move;
    std::string revision;
};

/// Returns the revision of each legal move of `position`, including those that the book lacks.
std::vector<MoveRevision> list_move_revisions(book::Store& store, const book::Position& position);
/// Checks only what `edit` overwrites: the rating with its learning, the comment, or both.
void check_manual_edit(book::Store& store, const book::Position& position, const book::ManualEdit& edit,
                       std::string_view revision);
/// A removal can affect any position, so this checks the history as well as the learning of `move`.
void check_move_removal(book::Store& store, const book::Position& position, book::Move move,
                        std::string_view revision);

}  // namespace bookctl
