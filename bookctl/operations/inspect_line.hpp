#pragma once

#include "book/chess/game.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct InspectLineOptions {
    book::Game line{};
    book::Settings settings{};
};

struct InspectLineResult {
    std::vector<bool> is_in_book{};  ///< For each move of the line.
    /// If no move qualifies at the end of the line, the moves that lead to a position where one does.
    std::vector<book::Move> transposing_moves{};
};

/// Reports where `options.line` leaves the book and how it can return to it.
InspectLineResult inspect_line(book::LayeredBook& layered_book, const InspectLineOptions& options);

}  // namespace bookctl
