#pragma once

#include "base/key_sort.hpp"
#include "formats/import/spill_buffer.hpp"
#include "storage/games/game_index.hpp"

namespace formats {

/// Converts postings to buckets of the game index, one key range at a time.
class PostingAggregator {
public:
    /// `id_offset` is added to each game id. About `max_sorted_count` postings are sorted at once. Moves with
    /// fewer than `prune_below` games are omitted, except in a range that has several batches.
    PostingAggregator(book::GameId id_offset, std::size_t max_sorted_count, std::uint64_t prune_below)
        : id_offset_(id_offset), max_sorted_count_(max_sorted_count), prune_below_(prune_below) {}

    /// Returns the postings in `range`. There are several batches if a move has very many games.
    std::vector<book::IndexBatch> aggregate(SpillBuffers<book::Posting> spill_buffers, KeyRange range);

private:
    book::GameId id_offset_;
    std::size_t max_sorted_count_;
    std::uint64_t prune_below_;
    std::vector<book::Posting> postings_;
    std::vector<book::Posting> sorted_;
    book::KeySorter sorter_;
};

}  // namespace formats
