#pragma once

#include <vector>

#include "storage/record_batch.hpp"

namespace book {

/// The records of one key range as finished pages, for `Transaction::append`. Any thread can build one, so
/// that the writing thread neither reads the records nor computes checksums.
class PageBatch {
public:
    /// Replaces the contents by pages that cover the keys from `first_key` to `last_key`. Throws `Error`
    /// unless the keys of `batch` ascend within that range. Precondition: `batch` has no erasures.
    template <Table kTable>
    void assign(const RecordBatch<kTable>& batch, Key first_key, Key last_key) {
        assign_packed(kTable, batch.packed_.view(), first_key, last_key);
    }

    [[nodiscard]] Table table() const noexcept { return table_; }
    [[nodiscard]] std::uint64_t key_count() const noexcept { return key_count_; }
    /// 0 unless the table is `moves`.
    [[nodiscard]] std::uint64_t move_count() const noexcept { return move_count_; }

private:
    friend class PageTable;

    struct Row {
        Key first_key;
        std::size_t size;
    };

    void assign_packed(Table table, std::string_view packed, Key first_key, Key last_key);

    Table table_ = Table::moves;
    Key last_key_ = 0;
    std::uint64_t key_count_ = 0;
    std::uint64_t move_count_ = 0;
    std::vector<Row> rows_;
    ByteWriter row_bytes_;  ///< The encoded `rows_`, concatenated.
};

}  // namespace book
