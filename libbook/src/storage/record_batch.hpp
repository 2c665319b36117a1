#pragma once

#include <cassert>
#include <span>
#include <utility>

#include "storage/packed_records.hpp"
#include "storage/tables.hpp"

namespace book {

/// Returns the descriptor's merge operator for encoded values. It has state and is not thread-safe.
EncodedMergeOperator make_merge_operator(Table table);

/// Encoded records for a bulk write with `Transaction::put` or `Transaction::merge`. The caller adds keys in
/// strictly ascending order. A batch is independent of any store, so any thread can build one.
template <Table kTable>
class RecordBatch {
public:
    using Record = RecordOf<kTable>;

    /// Adds all records of `key`. An empty `records` is equivalent to `add_erasure`.
    void add(Key key, std::span<const Record> records) {
        assert(!SingleRecordTable<kTable> || records.size() <= 1);
        packed_.emplace(key, [&](ByteWriter& out) {
            for (const Record& record : records) Codec<Record>::write(out, record);
        });
    }
    void add(Key key, const Record& record) { add(key, std::span(&record, 1)); }
    /// Copies `records` without decoding them.
    void add(Key key, RecordView<Record> records) { packed_.add(key, records.bytes_); }
    /// Marks `key` for removal. Only `Transaction::put` accepts erasures.
    void add_erasure(Key key) { packed_.add(key, {}); }

    void reserve(std::size_t byte_count) { packed_.reserve(byte_count); }
    void clear() noexcept { packed_.clear(); }
    [[nodiscard]] bool empty() const noexcept { return packed_.view().empty(); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return packed_.view().size(); }

    /// Merges `incoming` into this batch with the table's merge operator. Neither batch may have erasures.
    void merge(const RecordBatch& incoming) {
        PackedWriter merged;
        merged.reserve(size_bytes() + incoming.size_bytes());
        merge_packed_records(packed_.view(), incoming.packed_.view(), make_merge_operator(kTable), merged);
        packed_ = std::move(merged);
    }

private:
    template <Table>
    friend class BatchCursor;
    template <Table>
    friend class Cursor;
    friend class PageBatch;
    friend class PolyglotFile;
    friend class Transaction;

    PackedWriter packed_;
};

/// Iterates over a batch like a `Cursor`. The batch must outlive it and must not change meanwhile.
template <Table kTable>
class BatchCursor {
public:
    explicit BatchCursor(const RecordBatch<kTable>& batch) : reader_(batch.packed_.view()) {}

    bool next() {
        if (std::exchange(has_started_, true)) reader_.next();
        return static_cast<bool>(reader_);
    }
    [[nodiscard]] Key key() const noexcept { return reader_.key(); }
    /// Empty for an erasure.
    [[nodiscard]] RecordView<RecordOf<kTable>> records() const noexcept {
        return RecordView<RecordOf<kTable>>(reader_.value());
    }

private:
    PackedReader reader_;
    bool has_started_ = false;
};

}  // namespace book
