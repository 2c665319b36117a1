#pragma once

// Streaming writes of whole tables, with bounded memory.

#include <ranges>
#include <utility>

#include "storage/merging_cursor.hpp"
#include "storage/transaction.hpp"

namespace book {

/// Replaces the contents of a table by an ascending stream of keys, one batch at a time; see
/// `Transaction::replace`. The caller must call `finish` last.
template <Table kTable>
class TableRewriter {
public:
    explicit TableRewriter(Transaction& transaction) : transaction_(&transaction) {}

    /// Accepts the same arguments as `RecordBatch::add`. Precondition: `records` is not empty.
    template <class Records>
    void add(Key key, const Records& records) {
        constexpr std::size_t kBatchBytes = 1 << 18;
        if (batch_.size_bytes() >= kBatchBytes) {
            transaction_->replace(batch_, std::exchange(first_key_, key), key - 1);
            batch_.clear();
        }
        batch_.add(key, records);
    }
    void finish() { transaction_->replace(batch_, first_key_, kMaxKey); }

private:
    Transaction* transaction_;
    RecordBatch<kTable> batch_;
    Key first_key_ = 0;  ///< The start of the range that `batch_` replaces.
};

struct IgnoreConflict {
    void operator()(const auto& /*existing*/, const auto& /*incoming*/) const noexcept {}
};

/// Passes the keys of `cursor` up to `last_key` to `writer`, which is like a `TableRewriter`. The table's
/// merge operator combines equal keys, in the order of the sources; `on_conflict(existing, incoming)`
/// receives its two vectors first.
template <Table kTable, class Source, class Writer, class OnConflict = IgnoreConflict>
void merge_sources(MergingCursor<Source>& cursor, Writer writer, Key last_key = kMaxKey,
                   OnConflict on_conflict = {}) {
    std::vector<RecordOf<kTable>> merged;
    std::vector<RecordOf<kTable>> incoming;
    while (cursor.next() && cursor.key() <= last_key) {
        const auto first_records = cursor.source(cursor.matches().front()).records();
        if (cursor.matches().size() == 1) {
            writer.add(cursor.key(), first_records);
            continue;
        }
        first_records.decode_into(merged);
        for (const std::size_t source_index : cursor.matches().subspan(1)) {
            cursor.source(source_index).records().decode_into(incoming);
            if (merged.empty() || incoming.empty()) throw_decode_error();
            on_conflict(std::as_const(merged), std::as_const(incoming));
            kTableDescriptor<kTable>.merge(merged, incoming);
        }
        writer.add(cursor.key(), merged);
    }
    writer.finish();
}

/// Replaces `kTable` in `transaction` by the keys from `first_key` to `last_key` in `stores`; see
/// `merge_sources`. Precondition: `stores` does not include the store of `transaction`.
template <Table kTable, std::ranges::range Stores, class OnConflict = IgnoreConflict>
void merge_table(Transaction& transaction, Stores&& stores, Key first_key = 0, Key last_key = kMaxKey,
                 OnConflict on_conflict = {}) {
    MergingCursor<Cursor<kTable>> cursor;
    for (Store& store : stores) {
        assert(&store != &transaction.store());
        cursor.add_source(store, first_key);
    }
    merge_sources<kTable>(cursor, TableRewriter<kTable>(transaction), last_key, on_conflict);
}

}  // namespace book
