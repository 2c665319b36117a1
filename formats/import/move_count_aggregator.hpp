#pragma once

#include "base/key_sort.hpp"
#include "formats/import/spill_buffer.hpp"
#include "storage/record_batch.hpp"

namespace formats {

/// Converts move count records to rated entries, one key range at a time.
class MoveCountAggregator {
public:
    /// Moves with fewer than `prune_below` games are omitted, except in the positions `exempt_keys`, which
    /// ascend and must outlive this object.
    MoveCountAggregator(std::uint64_t prune_below, std::span<const book::Key> exempt_keys)
        : prune_below_(prune_below), exempt_keys_(exempt_keys) {}

    /// Replaces the contents of `batch` by the positions in `range`.
    void aggregate(SpillBuffers<MoveCountRecord> spill_buffers, KeyRange range,
                   book::RecordBatch<book::Table::moves>& batch);

private:
    std::uint64_t prune_below_;
    std::span<const book::Key> exempt_keys_;
    std::vector<MoveCountRecord> records_;
    std::vector<MoveCountRecord> sorted_;
    book::KeySorter sorter_;
    std::vector<book::MoveEntry> entries_;
};

}  // namespace formats
