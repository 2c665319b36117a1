#pragma once

#include "book/chess/game.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

/// For a command that found nothing at the end of `line`. If that is the standard starting position and the
/// book has other roots, as a Chess960 book does, tells the user how to select one.
void print_root_hint(const BookPaths& book_paths, const book::Game& line);

}  // namespace bookctl
