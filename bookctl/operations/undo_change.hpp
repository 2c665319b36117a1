#pragma once

#include "learning/history.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

/// Reverts the latest change to the top layer that has not been undone. The lower layers supply the base
/// ratings for replaying games that were learned after that change.
book::UndoReport undo_change(const BookPaths& book_paths, const book::Precondition& precondition = {});

/// The inverse of `undo_change`.
book::UndoReport redo_change(const BookPaths& book_paths, const book::Precondition& precondition = {});

}  // namespace bookctl
