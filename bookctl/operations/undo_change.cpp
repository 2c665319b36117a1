#include "operations/undo_change.hpp"

namespace bookctl {

book::UndoReport undo_change(const BookPaths& book_paths, const book::Precondition& precondition) {
    book::LayeredBook layered_book = open_layered_book(book_paths, book::Store::Access::write);
    return undo_last_change(layered_book, precondition);
}

book::UndoReport redo_change(const BookPaths& book_paths, const book::Precondition& precondition) {
    book::LayeredBook layered_book = open_layered_book(book_paths, book::Store::Access::write);
    return redo_last_undo(layered_book, precondition);
}

}  // namespace bookctl
