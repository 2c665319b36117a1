#pragma once

#include <bitset>
#include <functional>

#include "storage/store.hpp"

namespace book {

class PageBatch;

/// An atomic change to a book. The constructor waits for the write lock; readers are never blocked. Reads of
/// the store see the uncommitted writes, and the destructor rolls them back. The first commit that changes a
/// book of an older format also migrates it.
class Transaction {
public:
    enum class Kind : std::uint8_t {
        undoable,   ///< Logged, together with the previous values.
        permanent,  ///< Logged; discards the undo data of all earlier commands.
        unlogged,   ///< For a live game or an undo.
    };

    /// `command` is stored in the log entry.
    Transaction(Store& store, Kind kind, std::string command = {});
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    [[nodiscard]] Store& store() const noexcept { return *store_; }
    [[nodiscard]] const BookMetadata& metadata() const noexcept { return metadata_; }
    [[nodiscard]] bool has_changes() const noexcept { return has_changes_; }

    /// Replaces the records of each key in `batch`, and removes the keys of its erasures.
    template <Table kTable>
    void put(const RecordBatch<kTable>& batch) {
        put_packed(kTable, batch.packed_.view());
    }
    /// Replaces the records of `key` by one record or a contiguous range. Each call rewrites a page, so use a
    /// `RecordBatch` or a `WriteBuffer` for many keys.
    template <Table kTable, class Records = RecordOf<kTable>>
    void put(Key key, const Records& records) {
        RecordBatch<kTable> batch;
        batch.add(key, records);
        put(batch);
    }
    template <Table kTable>
    void erase(Key key) {
        put<kTable>(key, RecordView<RecordOf<kTable>>());
    }
    /// Adds `batch`, and applies the table's merge operator to the keys that already exist.
    /// Precondition: `batch` has no erasures.
    template <Table kTable>
    void merge(const RecordBatch<kTable>& batch) {
        merge_packed(kTable, batch.packed_.view(), make_merge_operator(kTable));
    }

    /// Makes `batch` the only contents of the keys from `first_key` to `last_key`. Only the keys that differ
    /// are written and recorded for undo. Precondition: `batch` has no erasures and no key outside the range.
    template <Table kTable>
    void replace(const RecordBatch<kTable>& batch, Key first_key = 0, Key last_key = kMaxKey) {
        replace_packed(kTable, batch.packed_.view(), first_key, last_key);
    }

    /// Returns whether `append` can fill `table`: it has never had a record, and no undo data is recorded.
    [[nodiscard]] bool can_append(Table table);
    /// Inserts `pages`. Precondition: `can_append` was true before the first call for their table, which has
    /// had no other write since, and the key ranges of the calls are consecutive from key 0.
    void append(const PageBatch& pages);

    /// Declares that this transaction will merge at most `position_count` positions into `moves`. Keys are
    /// uniformly distributed, so even a few would rewrite most pages of a large book. A permanent transaction
    /// therefore writes them to `delta` while that table stays small, and otherwise compacts it now.
    void expect_positions(std::uint64_t position_count);
    void clear(Table table);
    /// Sets the `count_effect` of this transaction's log entry.
    void set_count_effect(LogEntry::CountEffect effect) noexcept { count_effect_ = effect; }
    /// It is stored only if the transaction also changes a record, and an undo does not restore it.
    void set_has_outdated_ratings(bool value) noexcept { metadata_.has_outdated_ratings = value; }
    /// Sets a stored default. An empty `value` removes it.
    void set_setting(const std::string& name, const std::string& value);
    std::uint64_t allocate_learned_game_id() noexcept { return ++metadata_.last_learned_game_id; }
    /// Ensures that ids allocated later are greater than `last_id`.
    void reserve_learned_game_ids(std::uint64_t last_id) noexcept {
        metadata_.last_learned_game_id = std::max(metadata_.last_learned_game_id, last_id);
    }

    /// Makes the changes durable and ends the transaction. Without changes, it writes no log entry.
    void commit(const std::string& summary = {});

private:
    friend struct RawAccess;

    enum class WriteKind : std::uint8_t {
        logical,     ///< Updates the counters and the undo data.
        compaction,  ///< Moves records from `delta` to `moves`, which readers cannot observe.
    };

    void put_packed(Table table, std::string_view packed);
    void merge_packed(Table table, std::string_view packed, const EncodedMergeOperator& merge_operator);
    void replace_packed(Table table, std::string_view packed, Key first_key, Key last_key);
    /// If `merge_operator` is null, the values in `packed` replace the existing ones.
    void rewrite_pages(Table table, std::string_view packed, const EncodedMergeOperator* merge_operator,
                       WriteKind write_kind);
    std::string_view merge_values(std::string_view existing, std::string_view incoming,
                                  const EncodedMergeOperator* merge_operator);
    void merge_into_delta(std::string_view packed, const EncodedMergeOperator& merge_operator);
    void compact_delta_keys(std::string_view packed);
    void update_counters(Table table, std::string_view old_value, std::string_view new_value);
    void mark_changed(Table table) noexcept;
    void write_undo_chunk(Table table, std::string_view old_records);
    /// Also discards the undo and redo data that the new entry makes obsolete.
    void append_log_entry(const std::string& summary);

    Store* store_;
    Connection* connection_;  ///< Null after `commit`.
    Kind kind_;
    std::string command_;
    BookMetadata metadata_;
    bool has_changes_ = false;
    bool is_edit_ = false;  ///< See `CommitCounts::edits`.
    bool merges_into_delta_ = false;
    LogEntry::CountEffect count_effect_ = LogEntry::CountEffect::unchanged;
    std::uint32_t undo_chunk_count_ = 0;
    std::uint64_t undo_byte_count_ = 0;
    std::bitset<kTableCount> has_empty_undo_chunk_;
    PackedWriter page_buffer_;
    ByteWriter value_buffer_;
};

/// A caller's check of a book, which an edit runs once it holds the write lock and before it writes. It
/// throws to reject the edit. May be empty.
using Precondition = std::function<void(Store&)>;

/// Returns the seconds since the Unix epoch.
std::int64_t get_unix_time() noexcept;

}  // namespace book
