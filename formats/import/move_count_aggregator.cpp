#include "formats/import/move_count_aggregator.hpp"

#include <algorithm>

namespace formats {

void MoveCountAggregator::aggregate(SpillBuffers<MoveCountRecord> spill_buffers, KeyRange range,
                                    book::RecordBatch<book::Table::moves>& batch) {
    records_.clear();
    for (const auto* spill_buffer : spill_buffers) spill_buffer->collect_records(range, records_);
    sorter_.sort(records_, sorted_, range.first, range.last);

    batch.clear();
    auto exempt_key = std::ranges::lower_bound(exempt_keys_, range.first);
    for (auto record = sorted_.begin(); record != sorted_.end();) {
        const book::Key key = record->key;
        while (exempt_key != exempt_keys_.end() && *exempt_key < key) ++exempt_key;
        const bool prunes = prune_below_ > 1 && (exempt_key == exempt_keys_.end() || *exempt_key != key);
        if ((record + 1 == sorted_.end() || record[1].key != key) && record->games() == 1) {
            // Fast path: about 90% of the positions occur in only one game.
            if (!prunes)
                batch.add(key,
                          book::MoveEntryEncoding::SingleGameEntry(record->move, record->outcome()).view());
            ++record;
            continue;
        }
        entries_.clear();
        for (; record != sorted_.end() && record->key == key; ++record) {
            book::find_or_insert_move(entries_, record->move).counts.add(record->outcome(), record->games());
        }
        prunes ? book::prune_and_rate(entries_, prune_below_) : book::rate_by_counts(entries_);
        if (!entries_.empty()) batch.add(key, entries_);
    }
}

}  // namespace formats
