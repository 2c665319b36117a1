#include "operations/edit_moves.hpp"

#include "operations/open_book.hpp"

namespace bookctl {

EditMovesResult edit_moves(const EditMovesOptions& options) {
    using enum book::Store::Access;
    book::LayeredBook layered_book(open_book(options.path, options.create_if_missing ? create : write));
    book::Store& store = layered_book.top();
    reject_slice(store);
    bool was_new = false;
    const auto check_book = [&](book::Store&) {
        was_new = store.is_new();  // Until the write lock is held, another process may create the book.
        if (options.precondition) options.precondition(store);
    };
    std::vector<book::BookMove> moves;
    auto changes = apply_manual_edits(store, options.line, options.edits, options.command, check_book, [&] {
        moves = layered_book.get_moves(options.line.position(), layered_book.resolve_settings({}));
    });
    EditMovesResult result{.changes = std::move(changes), .created_book = was_new && !store.is_new()};
    for (const book::BaseRatingChange& change : result.changes) {
        const book::BookMove* move = find_move(moves, change.move);
        result.ratings.push_back(move != nullptr ? std::optional(move->rating) : std::nullopt);
    }
    return result;
}

}  // namespace bookctl
