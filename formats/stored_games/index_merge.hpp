#pragma once

// Merges game indexes, and removes the moves without counts from them.

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "storage/games/game_index.hpp"
#include "storage/games/game_tables.hpp"
#include "storage/table_merge.hpp"

namespace formats {

/// Finds out which moves have counts in a book, and which of some source books supplied them.
class CountedMoveScanner {
public:
    /// Without `sources`, every source supplies every counted move.
    CountedMoveScanner(book::Store& store, std::span<book::Store* const> sources, book::Key first_key = 0)
        : has_sources_(!sources.empty()) {
        cursor_.add_source(store, first_key);
        for (book::Store* source : sources) cursor_.add_source(*source, first_key);
        is_valid_ = cursor_.next();
    }

    /// Precondition: the bucket of `move_key` is not lower than that of an earlier call.
    bool is_counted(book::Key move_key, std::size_t source_index) {
        if (const book::Key bucket_number = move_key >> book::kIndexBucketShift;
            bucket_number != bucket_number_)
            load_bucket(bucket_number);
        return std::ranges::binary_search(moves_, std::pair(move_key, has_sources_ ? source_index : 0));
    }

private:
    void load_bucket(book::Key bucket_number) {
        bucket_number_ = bucket_number;
        moves_.clear();
        for (; is_valid_ && cursor_.key() >> book::kIndexBucketShift <= bucket_number;
             is_valid_ = cursor_.next()) {
            if (cursor_.matches().front() != 0) continue;
            for (const book::MoveEntry& entry : cursor_.source(0).records()) {
                if (entry.counts.games() > 0)
                    moves_.emplace_back(make_move_key(cursor_.key(), entry.move), find_source(entry));
            }
        }
        std::ranges::sort(moves_);
    }

    /// Returns the index of the first source that has the counts of `entry` in the current position.
    std::size_t find_source(const book::MoveEntry& entry) {
        for (const std::size_t match : cursor_.matches().subspan(1)) {
            for (const book::MoveEntry& other : cursor_.source(match).records()) {
                if (other.move == entry.move && other.counts == entry.counts) return match - 1;
            }
        }
        return has_sources_ ? SIZE_MAX : 0;
    }

    bool has_sources_;
    book::MergingCursor<book::Cursor<book::Table::moves>> cursor_;
    bool is_valid_ = false;
    book::Key bucket_number_ = book::kIndexBucketCount;
    std::vector<std::pair<book::Key, std::size_t>> moves_;
};

/// A `CountedMoveScanner` that starts again when a scan of the index reaches the second level.
class IndexFilter {
public:
    explicit IndexFilter(book::Store& store, std::vector<book::Store*> sources = {})
        : store_(&store), sources_(std::move(sources)) {}

    /// Removes the `lists` of the index record `key` whose counts the source `source_index` does not supply.
    void remove_uncounted(book::Key key, std::size_t source_index, std::vector<book::PostingList>& lists) {
        if (!scanner_ || key / book::kIndexBucketCount != level_) scanner_.emplace(*store_, sources_);
        level_ = key / book::kIndexBucketCount;
        std::erase_if(lists, [&](const book::PostingList& list) {
            return !scanner_->is_counted(list.move_key, source_index);
        });
    }

private:
    book::Store* store_;
    std::vector<book::Store*> sources_;
    std::optional<CountedMoveScanner> scanner_;
    book::Key level_ = 0;
};

/// Replaces the index of `transaction` by the buckets of `cursor`. The games of source `i` start at the block
/// number `block_offsets[i]`. `filter` may be null.
template <class Source>
void merge_indexes(book::Transaction& transaction, book::MergingCursor<Source>& cursor,
                   std::span<const std::uint64_t> block_offsets, IndexFilter* filter) {
    book::TableRewriter<book::Table::game_index> writer(transaction);
    std::vector<book::PostingList> lists;
    book::IndexBucketEncoder bucket;
    while (cursor.next()) {
        bucket.clear();
        for (const std::size_t source_index : cursor.matches()) {
            lists.clear();
            decode_index_bucket(cursor.key(), cursor.source(source_index).records().decode_single(), lists);
            if (filter != nullptr) filter->remove_uncounted(cursor.key(), source_index, lists);
            for (book::PostingList& list : lists) {
                list.first_id += book::get_first_game_id(block_offsets[source_index]);
                bucket.add(list);
            }
        }
        if (!bucket.get_block().bytes.empty()) writer.add(cursor.key(), bucket.get_block());
    }
    writer.finish();
}

}  // namespace formats
