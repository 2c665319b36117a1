#include "formats/stored_games/game_query.hpp"

#include <algorithm>

#include "formats/stored_games/attribute_columns.hpp"

namespace formats {

std::shared_ptr<AttributeColumns> GameCache::get_columns(book::Store& store) {
    const std::uint64_t content_id = store.get_content_ids().moves;
    const std::scoped_lock lock(mutex_);
    auto entry = std::ranges::find(entries_, store.path(), &Entry::path);
    if (entry == entries_.end()) entry = entries_.insert(entry, {store.path(), content_id, nullptr});
    // A book in memory has neither a path nor a content id.
    if (!entry->columns || entry->content_id != content_id || store.path().empty())
        *entry = {store.path(), content_id, std::make_shared<AttributeColumns>(store)};
    return entry->columns;
}

bool stores_games(book::LayeredBook& layered_book) {
    return std::ranges::any_of(layered_book.layers(), book::stores_games);
}

void throw_unstored_counts_error(const std::string& book_name) {
    throw GamesNotStoredError(book_name + " has counts of games that it does not store");
}

void require_no_unstored_games(book::Store& store) {
    if (book::stores_games(store)) return;
    for (book::Cursor<book::Table::moves> cursor(store); cursor.next();) {
        if (has_games(cursor.records())) throw_unstored_counts_error(store.name());
    }
    if (store.get_metadata().game_count > 0) throw_unstored_counts_error(store.name());
}

}  // namespace formats
