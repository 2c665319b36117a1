#pragma once

// Buffers move counts and postings between parsing and writing. Records are partitioned by the high bits of
// their key on insertion, so that each bucket can later be sorted within the CPU cache.

#include <array>
#include <cassert>
#include <functional>
#include <memory>
#include <vector>

#include "book/chess/types.hpp"
#include "platform/file.hpp"
#include "platform/huge_pages.hpp"

namespace formats {

#pragma pack(push, 4)
/// The number of games with the same position, move and outcome.
struct MoveCountRecord {
    static constexpr std::uint16_t kOneGame = 4;

    book::Key key;
    book::Move move;
    std::uint16_t games_and_outcome;

    [[nodiscard]] book::Outcome outcome() const noexcept {
        return static_cast<book::Outcome>(games_and_outcome % kOneGame);
    }
    [[nodiscard]] unsigned games() const noexcept { return games_and_outcome / kOneGame; }
};
#pragma pack(pop)

inline constexpr unsigned kBucketBits = 10;
inline constexpr std::size_t kBucketCount = std::size_t{1} << kBucketBits;

constexpr std::size_t get_bucket_index(book::Key key) noexcept {
    return key >> (64 - kBucketBits);
}

/// An inclusive range of keys.
struct KeyRange {
    book::Key first;
    book::Key last;
};

/// The records of one thread. Beyond `budget_bytes`, they are spilled to a temporary file as runs.
template <class Record>
class PartitionedSpillBuffer {
public:
    PartitionedSpillBuffer(std::size_t budget_bytes, std::filesystem::path temporary_directory);

    [[gnu::always_inline]] void add(Record record) {
        Bucket& bucket = buckets_[get_bucket_index(record.key)];
        if (bucket.next == bucket.end) [[unlikely]]
            allocate_block(get_bucket_index(record.key));
        *bucket.next++ = record;
    }

    /// Loads the cache line that `add` will write for `key`. The processor cannot predict writes to so many
    /// buckets.
    void prefetch(book::Key key) const noexcept {
        __builtin_prefetch(buckets_[get_bucket_index(key)].next, 1);
    }

    /// Spills a run if the memory budget is exhausted. Call it between games.
    void spill_if_needed() {
        if (blocks_used_ >= block_budget_) spill();
    }

    // After the last insertion, the const member functions are thread-safe.
    [[nodiscard]] std::size_t count_records(std::size_t bucket) const noexcept;
    /// Appends the records of `range` to `out`. Calls `on_append`, which may be empty and may consume `out`,
    /// after at most a few thousand records.
    void collect_records(KeyRange range, std::vector<Record>& out,
                         const std::function<void()>& on_append = {}) const;
    [[nodiscard]] std::size_t run_count() const noexcept { return runs_.size(); }

private:
    static constexpr std::size_t kBlockSize = 128;  ///< In records.

    struct Bucket {
        Record* next = nullptr;
        Record* end = nullptr;
    };

    void allocate_block(std::size_t bucket);
    void spill();
    /// Returns the used part of `block`, which belongs to `bucket`.
    [[nodiscard]] std::span<const Record> get_used_records(std::size_t bucket,
                                                           const Record* block) const noexcept;

    std::vector<Bucket> buckets_;
    std::vector<std::vector<const Record*>> blocks_;
    std::vector<platform::HugePages> slabs_;
    std::size_t blocks_used_ = 0;
    std::size_t block_budget_;

    std::filesystem::path temporary_directory_;
    std::optional<platform::File> temporary_file_;
    /// For each run: the file offset of each bucket, then the end offset. The unit is one record.
    std::vector<std::vector<std::uint64_t>> runs_;
};

/// Combines equal records in a cache before it buffers them.
class MoveCountBuffer : public PartitionedSpillBuffer<MoveCountRecord> {
public:
    using PartitionedSpillBuffer::PartitionedSpillBuffer;

    /// Like `add`, but combines equal records in a cache; for frequent moves, such as early ones.
    /// Precondition: `record` counts one game.
    [[gnu::always_inline]] void add_frequent(MoveCountRecord record) {
        assert(record.games() == 1 && !cache_.empty());
        MoveCountRecord& cached = cache_[get_cache_index(record)];
        if (cached.key == record.key && cached.move == record.move && cached.outcome() == record.outcome() &&
            cached.games_and_outcome < 0xfff0) {
            cached.games_and_outcome += MoveCountRecord::kOneGame;
            return;
        }
        if (cached.move) add(cached);
        cached = record;
    }

    /// Loads the cache line that `add_frequent` will read.
    void prefetch_frequent(MoveCountRecord record) const noexcept {
        __builtin_prefetch(&cache_[get_cache_index(record)], 1);
    }

    /// Flushes the cache of `add_frequent`. Call it after the last insertion.
    void flush_cache();

private:
    static constexpr unsigned kCacheBits = 14;

    static std::size_t get_cache_index(MoveCountRecord record) noexcept {
        const std::uint64_t sum = record.key + record.move.code() * 4U + book::index(record.outcome());
        return sum * 0x9E3779B97F4A7C15 >> (64 - kCacheBits);
    }

    std::vector<MoveCountRecord> cache_ = std::vector<MoveCountRecord>(std::size_t{1} << kCacheBits);
};

template <class Record>
using SpillBuffers = std::span<const PartitionedSpillBuffer<Record>* const>;

using BucketSizes = std::array<std::size_t, kBucketCount>;

/// Returns the number of records in each bucket of all `spill_buffers`.
template <class Record>
BucketSizes count_bucket_sizes(SpillBuffers<Record> spill_buffers) noexcept {
    BucketSizes sizes{};
    for (const auto* spill_buffer : spill_buffers) {
        for (std::size_t bucket = 0; bucket < kBucketCount; ++bucket)
            sizes[bucket] += spill_buffer->count_records(bucket);
    }
    return sizes;
}

/// Partitions the key space into consecutive ranges that can each be sorted in memory. A range holds about
/// `max_record_count` records at most, unless many have the same key.
std::vector<KeyRange> plan_key_ranges(const BucketSizes& bucket_sizes, std::size_t max_record_count);

}  // namespace formats
