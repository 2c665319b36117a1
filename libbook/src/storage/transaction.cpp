#include "storage/transaction.hpp"

#include <chrono>
#include <utility>

#include "book/error.hpp"
#include "storage/commit_counter.hpp"
#include "storage/connection.hpp"
#include "storage/page_batch.hpp"
#include "storage/raw_access.hpp"
#include "storage/undo.hpp"
#include "storage/undo_chunk.hpp"

namespace book {
namespace {

std::uint64_t count_encoded_entries(std::string_view value) {
    return MoveEntryEncoding::count_entries(RawAccess::make_view<MoveEntry>(value));
}

/// Advances `reader`, and throws unless its keys ascend. An unsorted batch would corrupt the table.
[[gnu::always_inline]] inline void advance_in_order(PackedReader& reader) {
    const Key previous_key = reader.key();
    reader.next();
    if (reader && reader.key() <= previous_key) [[unlikely]]
        throw Error(ErrorCode::invalid_argument, "the keys of a record batch are not strictly ascending");
}

}  // namespace

std::int64_t get_unix_time() noexcept {
    return std::chrono::duration_cast<std::chrono::seconds>(
               std::chrono::system_clock::now().time_since_epoch())
        .count();
}

void RawAccess::put(Transaction& transaction, Table table, std::string_view packed) {
    transaction.put_packed(table, packed);
}

Transaction::Transaction(Store& store, Kind kind, std::string command)
    : store_(&store), connection_(&store.begin_write()), kind_(kind), command_(std::move(command)) {
    try {
        metadata_ = store.get_metadata();
    } catch (...) {
        connection_->end_transaction();
        throw;
    }
}

Transaction::~Transaction() {
    if (connection_ == nullptr) return;
    connection_->end_transaction();
    // A staged file has no journal and cannot roll back, so it is discarded.
    if (connection_->is_staged()) store_->connection_.reset();
}

inline void Transaction::update_counters(Table table, std::string_view old_value,
                                         std::string_view new_value) {
    // Unsigned arithmetic wraps, so a removal subtracts.
    const auto key_count_change =
        static_cast<std::uint64_t>(!new_value.empty()) - static_cast<std::uint64_t>(!old_value.empty());
    if (table == Table::moves) {
        metadata_.position_count += key_count_change;
        metadata_.move_count += count_encoded_entries(new_value) - count_encoded_entries(old_value);
    } else if (table == Table::games) {
        metadata_.game_count += key_count_change;
    } else if (table == Table::delta) {
        metadata_.delta_position_count += key_count_change;
    }
}

inline std::string_view Transaction::merge_values(std::string_view existing, std::string_view incoming,
                                                  const EncodedMergeOperator* merge_operator) {
    assert(merge_operator == nullptr || !incoming.empty());
    if (existing.empty() || merge_operator == nullptr) return incoming;
    value_buffer_.truncate();
    (*merge_operator)(existing, incoming, value_buffer_);
    return value_buffer_.view();
}

void Transaction::expect_positions(std::uint64_t position_count) {
    constexpr std::uint64_t kMinBookToDeltaRatio = 8;
    merges_into_delta_ =
        kind_ == Kind::permanent &&
        (metadata_.delta_position_count + position_count) * kMinBookToDeltaRatio <= metadata_.position_count;
    if (merges_into_delta_ || metadata_.delta_position_count == 0) return;
    for (RawCursor cursor(*store_, Table::delta); const auto packed = cursor.read_next_page();)
        rewrite_pages(Table::moves, *packed, nullptr, WriteKind::compaction);
    connection_->table(Table::delta).clear();
    metadata_.delta_position_count = 0;
    has_changes_ = true;
}

void Transaction::merge_into_delta(std::string_view packed, const EncodedMergeOperator& merge_operator) {
    PackedWriter merged;
    for (PackedReader incoming(packed); incoming; incoming.next()) {
        const std::string_view old_value = store_->find(Table::moves, incoming.key());
        const std::string_view new_value = merge_values(old_value, incoming.value(), &merge_operator);
        update_counters(Table::moves, old_value, new_value);
        merged.add(incoming.key(), new_value);
    }
    rewrite_pages(Table::delta, merged.view(), nullptr, WriteKind::logical);
}

/// Moves the keys of `packed` from `delta` to `moves`, so that a write to `moves` is not shadowed.
void Transaction::compact_delta_keys(std::string_view packed) {
    if (metadata_.delta_position_count == 0) return;
    PackedWriter values;
    PackedWriter erasures;
    for (PackedReader reader(packed); reader; reader.next()) {
        const std::string_view value = store_->find(Table::delta, reader.key());
        if (value.empty()) continue;
        values.add(reader.key(), value);
        erasures.add(reader.key(), {});
    }
    // A compaction alone must not create a log entry.
    const bool had_changes = has_changes_;
    rewrite_pages(Table::moves, values.view(), nullptr, WriteKind::compaction);
    rewrite_pages(Table::delta, erasures.view(), nullptr, WriteKind::logical);
    has_changes_ = had_changes;
}

void Transaction::put_packed(Table table, std::string_view packed) {
    if (table == Table::moves) compact_delta_keys(packed);
    rewrite_pages(table, packed, nullptr, WriteKind::logical);
}

void Transaction::merge_packed(Table table, std::string_view packed,
                               const EncodedMergeOperator& merge_operator) {
    if (table == Table::moves && merges_into_delta_) return merge_into_delta(packed, merge_operator);
    if (table == Table::moves) compact_delta_keys(packed);
    rewrite_pages(table, packed, &merge_operator, WriteKind::logical);
}

void Transaction::replace_packed(Table table, std::string_view packed, Key first_key, Key last_key) {
    PackedWriter with_erasures;
    PackedReader incoming(packed);
    bool has_existing_key = false;
    for (RawCursor cursor(*store_, table, first_key); cursor.next() && cursor.key() <= last_key;) {
        has_existing_key = true;
        with_erasures.add_packed(incoming.skip_to(cursor.key()));
        if (!incoming || incoming.key() != cursor.key()) with_erasures.add(cursor.key(), {});
    }
    // A merge has a fast path for appending to a table.
    if (!has_existing_key) return merge_packed(table, packed, make_merge_operator(table));
    with_erasures.add_packed(incoming.remaining());
    put_packed(table, with_erasures.view());
}

void Transaction::rewrite_pages(Table table, std::string_view packed,
                                const EncodedMergeOperator* merge_operator, WriteKind write_kind) {
    assert(connection_ != nullptr);
    PageTable& page_table = connection_->table(table);
    const bool is_logical = write_kind == WriteKind::logical;
    bool records_undo = is_logical && kind_ == Kind::undoable && get_table_info(table).is_undoable;
    if (records_undo && store_->is_new() && (table == Table::moves || table == Table::games)) {
        // An undo chunk without records means "clear the table", which avoids listing every key of a new
        // book.
        if (!has_empty_undo_chunk_[index(table)]) write_undo_chunk(table, {});
        has_empty_undo_chunk_[index(table)] = true;
        records_undo = false;
    }
    PackedWriter old_records;
    for (PackedReader incoming(packed); incoming;) {
        const Page page = page_table.get_page(incoming.key());
        PackedReader existing(page.records);
        bool is_modified = false;
        page_buffer_.clear();
        for (; incoming && page.covers(incoming.key()); advance_in_order(incoming)) {
            page_buffer_.add_packed(existing.skip_to(incoming.key()));
            if (!existing && page.last_key == kMaxKey && merge_operator != nullptr && !records_undo) {
                // Fast path: the remaining keys follow the last key of the table, as they do in a new book.
                page_buffer_.add_packed(incoming.remaining());
                for (; incoming; advance_in_order(incoming)) update_counters(table, {}, incoming.value());
                is_modified = true;
                break;
            }
            std::string_view old_value;
            if (existing && existing.key() == incoming.key()) {
                old_value = existing.value();
                existing.next();
            }
            const std::string_view new_value = merge_values(old_value, incoming.value(), merge_operator);
            if (!new_value.empty()) page_buffer_.add(incoming.key(), new_value);
            if (new_value == old_value) continue;
            is_modified = true;
            if (is_logical) update_counters(table, old_value, new_value);
            if (records_undo) old_records.add(incoming.key(), old_value);
        }
        if (!is_modified) continue;
        page_buffer_.add_packed(existing.remaining());
        page_table.write(page.first_key, page.last_key, page_buffer_.view());
        mark_changed(table);
        if (old_records.view().size() < kUndoChunkBytes) continue;
        write_undo_chunk(table, old_records.view());
        old_records.clear();
    }
    if (!old_records.view().empty()) write_undo_chunk(table, old_records.view());
}

void Transaction::mark_changed(Table table) noexcept {
    has_changes_ = true;
    if (table != Table::evaluations && table != Table::metadata) is_edit_ = true;
    if (table == Table::moves || table == Table::delta || table == Table::settings)
        ++metadata_.moves_revision;
    if (table == Table::learning) ++metadata_.learning_revision;
}

bool Transaction::can_append(Table table) {
    if (kind_ == Kind::undoable || (table == Table::moves && metadata_.delta_position_count > 0))
        return false;
    const Page& page = connection_->table(table).get_page(0);
    return page.last_key == kMaxKey && page.records.empty();
}

void Transaction::append(const PageBatch& pages) {
    assert(connection_ != nullptr && kind_ != Kind::undoable && pages.table() != Table::delta);
    connection_->table(pages.table()).append(pages);
    if (pages.table() == Table::moves) metadata_.position_count += pages.key_count();
    if (pages.table() == Table::games) metadata_.game_count += pages.key_count();
    metadata_.move_count += pages.move_count();
    if (pages.key_count() > 0) mark_changed(pages.table());
}

void Transaction::write_undo_chunk(Table table, std::string_view old_records) {
    if (table == Table::moves && metadata_.last_learned_game_id > 0) {
        // A replay after an undo needs the suspensions under `cycle`, which the learned games do not record.
        PackedWriter learning;
        for (PackedReader reader(old_records); reader; reader.next())
            learning.add(reader.key(), store_->find(Table::learning, reader.key()));
        if (!learning.view().empty()) write_undo_chunk(Table::learning, learning.view());
    }
    undo_byte_count_ += old_records.size();
    PackedWriter chunk;
    chunk.add(make_undo_key(metadata_.last_log_id + 1, undo_chunk_count_++),
              encode_undo_chunk({table, old_records}));
    put_packed(Table::undo, chunk.view());
}

void Transaction::append_log_entry(const std::string& summary) {
    const std::optional<LogEntryWithId> previous = find_latest_active_log_entry(*store_);
    const LogEntry entry{
        .time = get_unix_time(),
        .state = kind_ == Kind::permanent ? LogEntry::State::permanent : LogEntry::State::undoable,
        .last_learned_game_id = metadata_.last_learned_game_id,
        .command = command_,
        .summary = summary,
        .count_effect = count_effect_,
        .undo_offset = (previous ? previous->entry.undo_offset : 0) + undo_byte_count_,
        .preceding_undone_count = metadata_.last_log_id - (previous ? previous->id : 0)};
    put<Table::log>(++metadata_.last_log_id, entry);
    if (kind_ == Kind::permanent) return clear(Table::undo);
    discard_redo_data(*this, previous ? previous->id : 0);
    discard_expired_undo_data(*this, entry.undo_offset);
}

void Transaction::set_setting(const std::string& name, const std::string& value) {
    std::vector<Setting> settings = store_->get<Table::settings>(kSingletonKey);
    std::erase_if(settings, [&](const Setting& setting) { return setting.name == name; });
    if (!value.empty())
        settings.insert(std::ranges::lower_bound(settings, name, {}, &Setting::name), {name, value});
    put<Table::settings>(kSingletonKey, settings);
}

void Transaction::clear(Table table) {
    PackedWriter erasures;
    for (RawCursor cursor(*store_, table); cursor.next();) erasures.add(cursor.key(), {});
    put_packed(table, erasures.view());
}

void Transaction::commit(const std::string& summary) {
    assert(connection_ != nullptr);
    if (has_changes_) {
        // An undoable entry without undo data, as for a merge that adds only reviews, would block `undo`.
        if (kind_ == Kind::permanent || undo_chunk_count_ > 0) append_log_entry(summary);
        put<Table::metadata>(kSingletonKey, metadata_);
    }
    // Without changes, a compaction or a migration is rolled back, so that the file stays unmodified.
    if (has_changes_ || store_->is_new()) connection_->commit();
    std::exchange(connection_, nullptr)->end_transaction();
    if (store_->connection_->is_staged())
        Connection::publish(std::move(store_->connection_), store_->access_ == Store::Access::replace);
    if ((has_changes_ || store_->is_new()) && !store_->path().empty())
        count_commit(is_edit_ || store_->is_new());
    store_->is_new_ = false;
}

}  // namespace book
