#include "cli/root_hint.hpp"

#include <vector>

#include "cli/output.hpp"
#include "operations/number_format.hpp"

namespace bookctl {

void print_root_hint(const BookPaths& book_paths, const book::Game& line) {
    if (line.position().key() != book::Position().key()) return;
    const std::vector<book::Position> roots = open_layered_book(book_paths).get_roots();
    if (roots.size() == 1) return;
    print_to_stderr("The book has {}, such as --fen \"{}\".\n",
                    format_count(roots.size() - 1, "other starting position"), roots[1].fen());
}

}  // namespace bookctl
