#include "storage/modified_keys.hpp"

#include "base/key_sort.hpp"
#include "storage/raw_access.hpp"
#include "storage/undo_chunk.hpp"

namespace book {

std::vector<Key> list_modified_keys(Transaction& transaction, Table table) {
    std::vector<Key> keys;
    const Key first_chunk_key = make_undo_key(transaction.metadata().last_log_id + 1, 0);
    for (RawCursor cursor(transaction.store(), Table::undo, first_chunk_key); cursor.next();) {
        const UndoChunkView chunk = decode_undo_chunk(cursor.value());
        if (chunk.table != table) continue;
        for (PackedReader reader(chunk.packed); reader; reader.next()) keys.push_back(reader.key());
    }
    sort_unique_keys(keys);
    return keys;
}

}  // namespace book
