#pragma once

// Predicts which moves of the lower layers an edit of the top layer would hide. No function changes a book.

#include <span>
#include <string>
#include <vector>

#include "editing/manual_edit.hpp"
#include "operations/add_annotations.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct HiddenMoves {
    book::Game line;  ///< Leads to the position.
    std::vector<book::Move> moves;
};

/// Returns the moves that `edit` would hide in the position at the end of `line`.
std::vector<HiddenMoves> find_hidden_moves(book::LayeredBook& layered_book, const book::Game& line,
                                           const book::ManualEdit& edit);

/// Returns the moves that `add_annotations(options)` would hide, for each position in input order.
std::vector<HiddenMoves> find_hidden_moves(const BookPaths& book_paths, AddAnnotationsOptions options);

/// Returns a sentence that names the first few moves and counts the rest. Precondition: `hidden` is not
/// empty.
std::string describe_hidden_moves(std::span<const HiddenMoves> hidden);

}  // namespace bookctl
