#include "formats/stored_games/maintenance.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/key_sort.hpp"
#include "formats/stored_games/index_merge.hpp"
#include "storage/games/game_tables.hpp"
#include "storage/games/text_block.hpp"
#include "storage/modified_keys.hpp"
#include "storage/table_merge.hpp"

namespace formats {
namespace {

using book::Key;
using book::Table;

/// Concatenates the blocks of `sources`. Those of source `i` start at the number `block_offsets[i]`.
template <Table kTable>
void concatenate_blocks(book::Transaction& transaction, std::span<book::Store* const> sources,
                        std::span<const std::uint64_t> block_offsets) {
    book::TableRewriter<kTable> writer(transaction);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (book::Cursor<kTable> cursor(*sources[i]);
             cursor.next() && cursor.key() < block_offsets[i + 1] - block_offsets[i];)
            writer.add(cursor.key() + block_offsets[i], cursor.records());
    }
    writer.finish();
}

void merge_book_indexes(book::Transaction& transaction, const std::vector<book::Store*>& sources,
                        std::span<const std::uint64_t> block_offsets, bool is_flattened) {
    book::MergingCursor<book::Cursor<Table::game_index>> cursor;
    for (book::Store* source : sources) cursor.add_source(*source);
    IndexFilter filter(transaction.store(), sources);
    merge_indexes(transaction, cursor, block_offsets, is_flattened ? &filter : nullptr);
}

void require_mergeable_games(book::LayeredBook& inputs, const book::MergeOptions& options) {
    if (options.partition.count > 1) throw UnmergeableGamesError("a key range cannot hold stored games");
    try {
        for (book::Store& store : inputs.layers()) require_no_unstored_games(store);
    } catch (const GamesNotStoredError& error) {
        throw UnmergeableGamesError(std::string(error.what()) + ", unlike another of the books");
    }
}

/// Returns the highest game id in the index, if any.
std::optional<book::GameId> find_max_indexed_id(book::Store& store) {
    std::optional<book::GameId> max_id;
    std::vector<book::PostingList> lists;
    for (book::Cursor<Table::game_index> cursor(store); cursor.next(); lists.clear()) {
        if (cursor.key() >= 2 * book::kIndexBucketCount) book::throw_decode_error();
        decode_index_bucket(cursor.key(), cursor.get_record(), lists);
        for (const book::PostingList& list : lists)
            list.for_each_id([&](book::GameId id) { max_id = std::max(max_id.value_or(0), id); });
    }
    return max_id;
}

/// Precondition: `bucket_numbers` ascend.
void prune_index_buckets(book::Transaction& transaction, std::span<const Key> bucket_numbers) {
    constexpr std::size_t kBatchBytes = 1 << 20;
    constexpr Key kMaxScannedGap = 8;  // In buckets. Beyond it, a seek is faster.
    book::Store& store = transaction.store();
    std::vector<book::PostingList> lists;
    book::IndexBucketEncoder bucket;
    for (const Key level_offset : {Key{0}, book::kIndexBucketCount}) {
        book::IndexBatch changed_buckets;
        std::optional<CountedMoveScanner> scanner;
        Key previous_number = 0;
        for (const Key number : bucket_numbers) {
            const std::optional<book::EncodedBlock> block =
                store.get<Table::game_index>(level_offset + number);
            if (!block) continue;
            if (number - std::exchange(previous_number, number) > kMaxScannedGap || !scanner)
                scanner.emplace(store, std::span<book::Store* const>(), number << book::kIndexBucketShift);
            lists.clear();
            decode_index_bucket(level_offset + number, *block, lists);
            const auto is_uncounted = [&](const book::PostingList& list) {
                return !scanner->is_counted(list.move_key, 0);
            };
            if (std::erase_if(lists, is_uncounted) == 0) continue;
            bucket.clear();
            for (const book::PostingList& list : lists) bucket.add(list);
            changed_buckets.add(level_offset + number, bucket.get_block());  // Erases an empty one.
            if (changed_buckets.size_bytes() >= kBatchBytes)
                transaction.put(std::exchange(changed_buckets, {}));
        }
        transaction.put(changed_buckets);
    }
}

}  // namespace

void merge_books_with_games(book::Transaction& transaction, book::LayeredBook& output,
                            book::LayeredBook& inputs, const book::MergeOptions& options, bool drop_games) {
    const book::LayeredBook::ReadScope read_scope(inputs);
    std::vector<book::Store*> sources;
    std::vector<std::uint64_t> block_offsets = {0};
    for (book::Store& store : inputs.layers()) {
        if (drop_games || !book::stores_games(store)) continue;
        sources.push_back(&store);
        block_offsets.push_back(block_offsets.back() + count_game_blocks(store));
    }
    if (!sources.empty()) require_mergeable_games(inputs, options);
    book::get_first_game_id(block_offsets.back());
    merge_books(transaction, output, inputs, options);
    if (sources.empty()) return clear_stored_games(transaction);
    concatenate_blocks<Table::game_attributes>(transaction, sources, block_offsets);
    concatenate_blocks<Table::game_texts>(transaction, sources, block_offsets);
    merge_book_indexes(transaction, sources, block_offsets, options.over);
    retire_superseded_games(transaction);
}

void prune_game_index(book::Transaction& transaction) {
    prune_index_buckets(transaction,
                        std::views::iota(Key{0}, book::kIndexBucketCount) | std::ranges::to<std::vector>());
}

void prune_modified_index_buckets(book::Transaction& transaction) {
    if (!book::stores_games(transaction.store())) return;
    std::vector<Key> bucket_numbers = list_modified_keys(transaction, Table::moves);
    for (Key& key : bucket_numbers) key >>= book::kIndexBucketShift;
    book::sort_unique_keys(bucket_numbers);
    prune_index_buckets(transaction, bucket_numbers);
}

void repair_stored_games(book::Transaction& transaction) {
    book::Store& store = transaction.store();
    const std::optional<book::GameId> max_id = find_max_indexed_id(store);
    if (max_id && *max_id / book::kGamesPerBlock >= count_game_blocks(store)) {
        transaction.put<Table::game_attributes>(*max_id / book::kGamesPerBlock,
                                                book::EncodedBlock{book::AttributeBlock().encode()});
    }
    prune_game_index(transaction);
}

std::vector<std::string> check_stored_games(book::Store& store) {
    const book::Snapshot snapshot(store);
    std::vector<std::string> errors;
    const auto check_table = [&](Table table, const auto& is_valid) {
        try {
            if (is_valid()) return;
        } catch (const book::Error& error) {
            if (error.code() != book::ErrorCode::damaged) throw;
        }
        errors.push_back(store.name() + " is corrupt: its table " + std::string(get_table_info(table).name) +
                         " has an invalid record");
    };
    std::map<Key, std::size_t> game_counts;
    check_table(Table::game_attributes, [&] {
        for (book::Cursor<Table::game_attributes> cursor(store); cursor.next();)
            game_counts[cursor.key()] = book::AttributeBlock::decode(cursor.get_record().bytes).rows.size();
        return true;
    });
    check_table(Table::game_texts, [&] {
        for (book::Cursor<Table::game_texts> cursor(store); cursor.next();) {
            const std::size_t game_count = book::decode_text_block(cursor.get_record().bytes).size();
            const std::size_t expected_count = game_counts[cursor.key()];  // 0 if a salvage has lost them.
            if (expected_count != 0 && game_count != expected_count) return false;
        }
        return true;
    });
    check_table(Table::game_index, [&] {
        const std::optional<book::GameId> max_id = find_max_indexed_id(store);
        return !max_id || *max_id / book::kGamesPerBlock < count_game_blocks(store);
    });
    return errors;
}

}  // namespace formats
