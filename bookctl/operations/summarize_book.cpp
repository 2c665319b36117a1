#include "operations/summarize_book.hpp"

#include "formats/stored_games/game_query.hpp"
#include "learning/history.hpp"

namespace bookctl {

BookSummary summarize_book(book::LayeredBook& layered_book) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    BookSummary summary{.stores_games = formats::stores_games(layered_book)};
    for (book::Store& store : layered_book.layers()) {
        const book::BookMetadata metadata = store.get_metadata();
        summary.position_count += metadata.position_count;
        summary.game_count += metadata.game_count;
    }
    if (const auto entry = find_undoable_entry(layered_book.top())) summary.undoable_command = entry->command;
    if (const auto entry = find_redoable_entry(layered_book.top())) summary.redoable_command = entry->command;
    return summary;
}

}  // namespace bookctl
