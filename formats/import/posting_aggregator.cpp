#include "formats/import/posting_aggregator.hpp"

#include <algorithm>

namespace formats {

std::vector<book::IndexBatch> PostingAggregator::aggregate(SpillBuffers<book::Posting> spill_buffers,
                                                           KeyRange range) {
    // Each batch rewrites its buckets, so a frequent move must not be divided among too many.
    constexpr std::size_t kMinBatchSize = 1 << 16;
    std::vector<book::IndexBatch> batches;
    const auto encode_batch = [&](std::uint64_t min_game_count) {
        sorter_.sort(postings_, sorted_, range.first, range.last);
        batches.push_back(encode_postings(sorted_, id_offset_, min_game_count));
        postings_.clear();
    };
    for (const auto* spill_buffer : spill_buffers) {
        spill_buffer->collect_records(range, postings_, [&] {
            if (postings_.size() >= std::max(max_sorted_count_, kMinBatchSize)) encode_batch(0);
        });
    }
    encode_batch(batches.empty() ? prune_below_ : 0);
    return batches;
}

}  // namespace formats
