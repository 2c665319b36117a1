#include "storage/undo.hpp"

#include "storage/raw_access.hpp"
#include "storage/undo_chunk.hpp"

namespace book {
namespace {

LogEntry read_log_entry(Store& store, std::uint64_t log_id) {
    return store.get_view<Table::log>(log_id).decode_single();
}

/// Returns the first key after the consecutive chunks that start at `first_key`.
Key find_chunk_end(Store& store, Key first_key) {
    while (store.contains(Table::undo, first_key)) ++first_key;
    return first_key;
}

/// An empty `value` erases the chunk.
void put_chunk(Transaction& transaction, Key key, std::string_view value) {
    PackedWriter packed;
    packed.add(key, value);
    RawAccess::put(transaction, Table::undo, packed.view());
}

void erase_chunks(Transaction& transaction, Key first_key) {
    const Key end_key = find_chunk_end(transaction.store(), first_key);
    for (Key key = first_key; key < end_key; ++key) put_chunk(transaction, key, {});
}

/// Returns the current values of the keys that applying `chunk` would write, as the records of new chunks.
std::vector<PackedWriter> read_overwritten_records(Store& store, UndoChunkView chunk) {
    std::vector<PackedWriter> parts;
    const auto add_record = [&](Key key, std::string_view value) {
        if (parts.empty() || parts.back().view().size() >= kUndoChunkBytes) parts.emplace_back();
        parts.back().add(key, value);
    };
    if (chunk.packed.empty()) {
        for (RawCursor cursor(store, chunk.table); cursor.next();) add_record(cursor.key(), cursor.value());
        if (parts.empty()) parts.emplace_back();
    }
    for (PackedReader reader(chunk.packed); reader; reader.next())
        add_record(reader.key(), RawAccess::find(store, chunk.table, reader.key()));
    return parts;
}

/// Returns the latest log entry up to `last_id` that is not undone.
std::optional<LogEntryWithId> find_active_log_entry(Store& store, std::uint64_t last_id) {
    for (std::uint64_t id = last_id; id > 0;) {
        LogEntry entry = read_log_entry(store, id);
        if (entry.state != LogEntry::State::undone) return LogEntryWithId{id, std::move(entry)};
        if (entry.preceding_undone_count >= id) throw_decode_error();
        id -= entry.preceding_undone_count + 1;
    }
    return std::nullopt;
}

/// Updates `preceding_undone_count` of the latest log entry after an undo or redo of the entry `toggled_id`.
void update_latest_log_entry(Transaction& transaction, std::uint64_t toggled_id) {
    const std::uint64_t last_id = transaction.metadata().last_log_id;
    if (toggled_id == last_id) return;
    const std::optional<LogEntryWithId> active = find_active_log_entry(transaction.store(), toggled_id);
    LogEntry latest = read_log_entry(transaction.store(), last_id);
    latest.preceding_undone_count = last_id - 1 - (active ? active->id : 0);
    transaction.put<Table::log>(last_id, latest);
}

}  // namespace

std::string encode_undo_chunk(UndoChunkView chunk) {
    assert(get_table_info(chunk.table).is_undoable);
    return static_cast<char>(get_table_info(chunk.table).id) + std::string(chunk.packed);
}

UndoChunkView decode_undo_chunk(std::string_view value) {
    ByteReader in(value);
    const auto table_id = in.read_fixed<std::uint8_t>();
    for (const Table table : kAllTables) {
        const TableInfo& info = get_table_info(table);
        if (info.id == table_id && info.is_undoable) return {table, in.remaining()};
    }
    throw_decode_error();
}

std::optional<LogEntryWithId> find_latest_active_log_entry(Store& store) {
    const Snapshot snapshot(store);
    return find_active_log_entry(store, store.get_metadata().last_log_id);
}

std::optional<LogEntryWithId> find_redoable_log_entry(Store& store) {
    const Snapshot snapshot(store);
    const std::optional<LogEntryWithId> active = find_latest_active_log_entry(store);
    for (RawCursor cursor(store, Table::undo, make_undo_key(active ? active->id + 1 : 1, 0));
         cursor.next();) {
        const std::uint64_t id = get_undo_log_id(cursor.key());
        if (cursor.key() == make_undo_key(id, kFirstRedoChunkIndex))
            return LogEntryWithId{id, read_log_entry(store, id)};
    }
    return std::nullopt;
}

bool has_undo_data(Store& store, std::uint64_t log_id) {
    return store.contains(Table::undo, make_undo_key(log_id, 0));
}

std::vector<Key> toggle_log_entry(Transaction& transaction, std::uint64_t log_id) {
    Store& store = transaction.store();
    LogEntry entry = read_log_entry(store, log_id);
    const bool is_redo = entry.state == LogEntry::State::undone;
    const Key first_key = make_undo_key(log_id, is_redo ? kFirstRedoChunkIndex : 0);
    Key inverse_key = make_undo_key(log_id, is_redo ? 0 : kFirstRedoChunkIndex);

    // Chunks are applied in reverse, so that the oldest value of a key is written last.
    std::vector<Key> restored_keys;
    for (Key key = find_chunk_end(store, first_key); key-- > first_key;) {
        const std::string value(RawAccess::find(store, Table::undo, key));
        const UndoChunkView chunk = decode_undo_chunk(value);
        put_chunk(transaction, key, {});
        for (const PackedWriter& records : read_overwritten_records(store, chunk)) {
            put_chunk(transaction, inverse_key++, encode_undo_chunk({chunk.table, records.view()}));
            if (chunk.table != Table::moves && chunk.table != Table::learning) continue;
            for (PackedReader reader(records.view()); reader; reader.next())
                restored_keys.push_back(reader.key());
        }
        chunk.packed.empty() ? transaction.clear(chunk.table)
                             : RawAccess::put(transaction, chunk.table, chunk.packed);
    }
    entry.state = is_redo ? LogEntry::State::undoable : LogEntry::State::undone;
    transaction.put<Table::log>(log_id, entry);
    update_latest_log_entry(transaction, log_id);
    return restored_keys;
}

void discard_redo_data(Transaction& transaction, std::uint64_t active_log_id) {
    PackedWriter erasures;
    for (RawCursor cursor(transaction.store(), Table::undo, make_undo_key(active_log_id + 1, 0));
         cursor.next() && get_undo_log_id(cursor.key()) < transaction.metadata().last_log_id;)
        erasures.add(cursor.key(), {});
    RawAccess::put(transaction, Table::undo, erasures.view());
}

void discard_expired_undo_data(Transaction& transaction, std::uint64_t undo_offset) {
    Store& store = transaction.store();
    const std::uint64_t limit = compute_undo_limit(transaction.metadata().move_count);
    const auto find_oldest_chunk = [&] {
        RawCursor cursor(store, Table::undo);
        return cursor.next() ? std::optional(cursor.key()) : std::nullopt;
    };
    if (undo_offset <= limit) return;
    while (const std::optional<Key> key = find_oldest_chunk()) {
        if (read_log_entry(store, get_undo_log_id(*key)).undo_offset >= undo_offset - limit) break;
        erase_chunks(transaction, *key);
    }
}

bool has_incomplete_counts(Store& store) {
    bool is_incomplete = false;
    for (Cursor<Table::log> cursor(store); cursor.next();) {
        const LogEntry entry = cursor.get_record();
        if (entry.state != LogEntry::State::undone && entry.count_effect != LogEntry::CountEffect::unchanged)
            is_incomplete = entry.count_effect == LogEntry::CountEffect::incomplete;
    }
    return is_incomplete;
}

}  // namespace book
