#include "storage/table_append.hpp"

#include "book/error.hpp"
#include "storage/connection.hpp"
#include "storage/raw_access.hpp"

namespace book {
namespace {

Key find_last_record_key(std::string_view packed) {
    Key key = 0;
    for (PackedReader reader(packed); reader; reader.next()) key = reader.key();
    return key;
}

}  // namespace

void RawAccess::count_appended_table(Transaction& transaction, Table table, const BookMetadata& source) {
    assert(transaction.kind_ != Transaction::Kind::undoable);
    transaction.mark_changed(table);
    if (table == Table::games) transaction.metadata_.game_count += source.game_count;
    if (table != Table::moves) return;
    transaction.metadata_.position_count += source.position_count;
    transaction.metadata_.move_count += source.move_count;
}

void append_table(Transaction& transaction, Store& source, Table table) {
    PageTable& target = RawAccess::get_connection(transaction.store()).table(table);
    // The target ends with an empty page, unless it has a record for `kMaxKey`.
    const Page& last_page = target.get_page(kMaxKey);
    bool has_max_key = !last_page.records.empty();
    Key next_key = last_page.first_key;
    bool has_records = false;
    RawCursor cursor(source, table);
    while (const std::optional<std::string_view> packed = cursor.read_next_page()) {
        if (packed->empty()) continue;
        if (has_max_key || PackedReader(*packed).key() < next_key) {
            throw Error(ErrorCode::bad_input,
                        "the keys of " + source.name() + " overlap those of an earlier book");
        }
        Key last_key = cursor.get_page_key_range().second;
        if (last_key == kMaxKey) last_key = find_last_record_key(*packed);
        target.write(next_key, last_key, *packed);
        has_records = true;
        has_max_key = last_key == kMaxKey;
        next_key = last_key + 1;
    }
    if (!has_records) return;
    if (!has_max_key) target.write(next_key, kMaxKey, {});
    RawAccess::count_appended_table(transaction, table, source.get_metadata());
}

}  // namespace book
