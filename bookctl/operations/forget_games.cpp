#include "operations/forget_games.hpp"

#include "operations/number_format.hpp"

namespace bookctl {

ForgetResult forget_games(const ForgetOptions& options) {
    book::LayeredBook layered_book = open_layered_book(options.book_paths, book::Store::Access::write);
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, options.command);
    ForgetResult result{.game_count = remove_learned_games(transaction, layered_book, options.filter)};
    result.summary = format_count(result.game_count, "game") + " forgotten";
    transaction.commit(result.summary);
    return result;
}

}  // namespace bookctl
