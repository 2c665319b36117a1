#include <fmt/format.h>

#include <algorithm>

#include "base/crc32.hpp"
#include "book/error.hpp"
#include "formats/split/part_books.hpp"
#include "formats/split/slices.hpp"
#include "formats/stored_games/index_merge.hpp"
#include "storage/games/game_tables.hpp"
#include "storage/table_merge.hpp"
#include "storage/undo.hpp"

namespace formats {
namespace {

/// What a slice needs to know about all parts.
struct PartSummary {
    /// The number of the first block of stored games of each part, and then the total.
    std::vector<std::uint64_t> block_offsets = {0};
    std::vector<std::size_t> two_level_parts{};  ///< The parts whose game index has a second level.
    bool has_incomplete_counts = false;
    std::uint32_t checksum = 0;  ///< Of the totals of the parts, in order.
};

void require_only_imported_games(book::Store& store) {
    const auto has_other_content = [&](book::Table table) {
        return get_table_info(table).is_content && !std::ranges::contains(kSliceTables, table) &&
               !store.is_empty(table);
    };
    if (store.get_metadata().has_outdated_ratings ||
        std::ranges::any_of(book::kAllTables, has_other_content)) {
        throw book::Error(book::ErrorCode::bad_input,
                          store.name() + " was not written by `bookctl gather`, or has changed since");
    }
}

PartSummary summarize_parts(PartBooks& parts) {
    PartSummary summary;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        book::Store& store = parts.open_part(index);
        const book::Snapshot snapshot(store);
        require_only_imported_games(store);
        const std::uint32_t block_count = book::stores_games(store) ? count_game_blocks(store) : 0;
        if (index > 0 && (block_count > 0) != (summary.block_offsets.back() > 0)) {
            throw book::Error(book::ErrorCode::bad_input,
                              "only one of " + store.name() + " and the first part stores its games");
        }
        summary.block_offsets.push_back(summary.block_offsets.back() + block_count);
        if (book::Cursor<book::Table::game_index>(store, book::kIndexBucketCount).next())
            summary.two_level_parts.push_back(index);
        summary.has_incomplete_counts |= has_incomplete_counts(store);
        const book::BookMetadata metadata = store.get_metadata();
        summary.checksum = book::compute_crc32(
            fmt::format("{} {} {};", metadata.game_count, metadata.move_count, block_count),
            summary.checksum);
    }
    book::get_first_game_id(summary.block_offsets.back());  // Checks the range of the ids.
    return summary;
}

/// A `book::TableRewriter` that omits the moves with fewer than `min_game_count` games.
class PruningWriter {
public:
    PruningWriter(book::Transaction& transaction, std::uint64_t min_game_count)
        : writer_(transaction), min_game_count_(min_game_count) {}

    void add(book::Key key, book::MoveEntryView entries) {
        entries.decode_into(entries_);
        add(key, entries_);
    }
    void add(book::Key key, std::vector<book::MoveEntry>& entries) {
        prune_and_rate(entries, min_game_count_);
        if (!entries.empty()) writer_.add(key, entries);
    }
    void finish() { writer_.finish(); }

private:
    book::TableRewriter<book::Table::moves> writer_;
    std::uint64_t min_game_count_;
    std::vector<book::MoveEntry> entries_;
};

class SliceWriter {
public:
    SliceWriter(book::Transaction& transaction, PartBooks& parts, const ReduceOptions& options)
        : transaction_(&transaction),
          parts_(&parts),
          options_(&options),
          // A buffer's capacity can be twice its size, and each open part has a page cache.
          buffer_bytes_(std::clamp<std::size_t>(options.memory / 4 / parts.size(), 1 << 12, 1 << 20)),
          buckets_{get_slice_start(book::kIndexBucketCount, 0),
                   get_slice_start(book::kIndexBucketCount, 1) - 1} {}

    void write_games() {
        std::uint64_t shared_game_count = 0;
        write_table<book::Table::games>(book::TableRewriter<book::Table::games>(*transaction_),
                                        [&](const auto& existing, const auto& incoming) {
                                            if (existing.front().overlaps(incoming.front()))
                                                ++shared_game_count;
                                        });
        if (shared_game_count > 0) throw book::SharedGamesError(shared_game_count);
    }

    void write_positions() {
        write_table<book::Table::roots>(book::TableRewriter<book::Table::roots>(*transaction_));
        options_->prune_below > 1
            ? write_table<book::Table::moves>(PruningWriter(*transaction_, options_->prune_below))
            : write_table<book::Table::moves>(book::TableRewriter<book::Table::moves>(*transaction_));
    }

    /// Writes this slice's range of the block numbers.
    template <book::Table kTable>
    void write_blocks(std::span<const std::uint64_t> block_offsets) {
        const std::uint64_t start = get_slice_start(block_offsets.back(), 0);
        const std::uint64_t end = get_slice_start(block_offsets.back(), 1);
        book::MergingCursor<PartCursor<kTable>> cursor;
        for (std::size_t index = 0; index < parts_->size(); ++index) {
            const std::uint64_t offset = block_offsets[index];
            const std::uint64_t part_start = std::max(start, offset);
            const std::uint64_t part_end = std::min(end, block_offsets[index + 1]);
            if (part_start >= part_end) continue;
            cursor.add_source(*parts_, index, KeyRange{part_start - offset, part_end - 1 - offset},
                              buffer_bytes_, offset);
        }
        book::merge_sources<kTable>(cursor, book::TableRewriter<kTable>(*transaction_));
    }

    /// Writes both levels of the parts' indexes as one. Call it after `write_positions`.
    void write_index(const PartSummary& summary) {
        constexpr book::Key kLevelSize = book::kIndexBucketCount;
        book::MergingCursor<PartCursor<book::Table::game_index>> cursor;
        std::vector<std::uint64_t> block_offsets(summary.block_offsets.begin(),
                                                 summary.block_offsets.end() - 1);
        for (std::size_t index = 0; index < parts_->size(); ++index)
            cursor.add_source(*parts_, index, buckets_, buffer_bytes_);
        for (const std::size_t index : summary.two_level_parts) {
            cursor.add_source(*parts_, index,
                              KeyRange{buckets_.first + kLevelSize, buckets_.last + kLevelSize},
                              buffer_bytes_, 0 - kLevelSize);
            block_offsets.push_back(summary.block_offsets[index]);
        }
        IndexFilter filter(transaction_->store());
        merge_indexes(*transaction_, cursor, block_offsets, options_->prune_below > 1 ? &filter : nullptr);
    }

private:
    /// Divides `item_count` items among the slices. Returns the first item of the slice that is `distance`
    /// after this one.
    [[nodiscard]] std::uint64_t get_slice_start(std::uint64_t item_count, unsigned distance) const noexcept {
        return item_count * (options_->slice.index + distance) / options_->slice.count;
    }

    template <book::Table kTable, class Writer, class OnConflict = book::IgnoreConflict>
    void write_table(Writer writer, OnConflict on_conflict = {}) {
        const KeyRange range{buckets_.first << book::kIndexBucketShift,
                             ((buckets_.last + 1) << book::kIndexBucketShift) - 1};
        book::MergingCursor<PartCursor<kTable>> cursor;
        for (std::size_t index = 0; index < parts_->size(); ++index)
            cursor.add_source(*parts_, index, range, buffer_bytes_);
        book::merge_sources<kTable>(cursor, std::move(writer), book::kMaxKey, on_conflict);
    }

    book::Transaction* transaction_;
    PartBooks* parts_;
    const ReduceOptions* options_;
    std::size_t buffer_bytes_;  ///< For each part.
    /// A slice has whole buckets of the game index, so that it has the index of exactly its own moves.
    KeyRange buckets_;
};

}  // namespace

void reduce_parts(book::Transaction& transaction, std::span<const std::filesystem::path> part_paths,
                  const ReduceOptions& options) {
    static_assert(ReduceOptions::kMaxSliceCount <= book::kIndexBucketCount);
    assert(!part_paths.empty() && options.slice.count <= ReduceOptions::kMaxSliceCount);
    constexpr std::size_t kBytesPerOpenPart = std::size_t{2} << 20;  // SQLite's page cache.
    PartBooks parts(part_paths,
                    std::clamp<std::size_t>(options.memory / 2 / kBytesPerOpenPart, 1, options.fan_in));
    const PartSummary summary = summarize_parts(parts);
    SliceWriter writer(transaction, parts, options);
    writer.write_games();
    writer.write_positions();
    if (summary.block_offsets.back() > 0) {
        writer.write_blocks<book::Table::game_attributes>(summary.block_offsets);
        writer.write_blocks<book::Table::game_texts>(summary.block_offsets);
        writer.write_index(summary);
    }
    if (summary.has_incomplete_counts || options.prune_below > 1)
        transaction.set_count_effect(book::LogEntry::CountEffect::incomplete);
    transaction.set_setting(kSliceSetting, format_slice(options.slice));
    transaction.set_setting(
        kSliceSourceSetting,
        fmt::format("{:08x} {}", summary.checksum, std::max<std::uint64_t>(options.prune_below, 1)));
}

}  // namespace formats
