#include "operations/add_missing_moves.hpp"

#include <cassert>

#include "operations/add_annotations.hpp"

namespace bookctl {
namespace {

std::size_t count_leading_book_moves(const BookPaths& book_paths, const book::Game& line) {
    book::LayeredBook layered_book = open_layered_book(book_paths);
    std::size_t count = 0;
    while (count < line.moves().size() && layered_book.contains_move(line.keys()[count], line.moves()[count]))
        ++count;
    return count;
}

}  // namespace

AddMissingMovesResult add_missing_moves(const AddMissingMovesOptions& options) {
    assert(options.format_command);
    const std::size_t book_move_count = count_leading_book_moves(options.book_paths, options.line);
    if (book_move_count == options.line.moves().size()) return {};

    const book::Game leading_line = options.line.prefix(book_move_count);
    book::Game missing_line(leading_line.position());
    for (const book::Move move : options.line.moves().subspan(book_move_count)) missing_line.play(move);
    const std::string movetext = missing_line.to_san();
    const AddAnnotationsOptions add_options{.path = options.book_paths.path,
                                            .movetext = movetext,
                                            .leading_line = leading_line,
                                            .command = options.format_command(leading_line, movetext),
                                            .precondition = options.precondition};
    AddMissingMovesResult result{.movetext = movetext};
    if (!options.may_hide_lower_moves)
        result.hidden_moves = find_hidden_moves(options.book_paths, add_options);
    if (result.hidden_moves.empty()) result.new_move_count = add_annotations(add_options).new_move_count;
    return result;
}

}  // namespace bookctl
