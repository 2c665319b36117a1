#pragma once

#include <unordered_map>

#include "storage/transaction.hpp"

namespace book {

/// Buffers changes to one table in any key order, so that `flush` writes each page once.
template <Table kTable>
class WriteBuffer {
public:
    using Record = RecordOf<kTable>;

    explicit WriteBuffer(Transaction& transaction) : transaction_(&transaction) {}

    /// Returns the mutable records of `key`, which are loaded on first access. The reference is valid until
    /// `flush`. An empty vector erases the key.
    std::vector<Record>& operator[](Key key) {
        auto found = records_by_key_.find(key);
        if (found == records_by_key_.end())
            found =
                records_by_key_.emplace(key, transaction_->store().get_view<kTable>(key).to_vector()).first;
        return found->second;
    }

    void flush() {
        std::vector<std::pair<Key, const std::vector<Record>*>> sorted;
        sorted.reserve(records_by_key_.size());
        for (const auto& [key, records] : records_by_key_) sorted.emplace_back(key, &records);
        std::ranges::sort(sorted);
        RecordBatch<kTable> batch;
        for (const auto& [key, records] : sorted) batch.add(key, *records);
        transaction_->put(batch);
        records_by_key_.clear();
    }

private:
    Transaction* transaction_;
    std::unordered_map<Key, std::vector<Record>> records_by_key_;
};

}  // namespace book
