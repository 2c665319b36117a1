#include "formats/import/spill_buffer.hpp"

#include <algorithm>
#include <utility>

#include "storage/games/game_index.hpp"

namespace formats {
namespace {

constexpr std::size_t kSlabBytes = platform::kHugePageSize;
/// A huge page is resident even if it is hardly used, which matters for a small import.
constexpr std::size_t kSmallPageSlabCount = 3;
constexpr std::size_t kIoBatchSize = 8192;

/// Appends the `records` whose keys are in `range` to `out`. Precondition: `records` come from buckets that
/// overlap `range`.
template <class Record>
void append_in_range(std::span<const Record> records, KeyRange range, std::vector<Record>& out) {
    if (range.first << kBucketBits == 0 && (range.last + 1) << kBucketBits == 0) {  // Whole buckets.
        out.append_range(records);
    } else {
        std::ranges::copy_if(records, std::back_inserter(out),
                             [&](const Record& t) { return range.first <= t.key && t.key <= range.last; });
    }
}

}  // namespace

template <class Record>
PartitionedSpillBuffer<Record>::PartitionedSpillBuffer(std::size_t budget_bytes,
                                                       std::filesystem::path temporary_directory)
    : buckets_(kBucketCount),
      blocks_(kBucketCount),
      block_budget_(std::max(budget_bytes / (kBlockSize * sizeof(Record)), kBucketCount + kBucketCount / 4)),
      temporary_directory_(std::move(temporary_directory)) {}

template <class Record>
void PartitionedSpillBuffer<Record>::allocate_block(std::size_t bucket) {
    constexpr std::size_t kBlocksPerSlab = kSlabBytes / (kBlockSize * sizeof(Record));
    if (blocks_used_ == slabs_.size() * kBlocksPerSlab) {
        slabs_.push_back(slabs_.size() < kSmallPageSlabCount ? platform::allocate_aligned_pages(kSlabBytes)
                                                             : platform::allocate_huge_pages(kSlabBytes));
    }
    Record* block = reinterpret_cast<Record*>(slabs_[blocks_used_ / kBlocksPerSlab].get()) +
                    blocks_used_ % kBlocksPerSlab * kBlockSize;
    ++blocks_used_;
    blocks_[bucket].push_back(block);
    buckets_[bucket] = {block, block + kBlockSize};
}

template <class Record>
std::span<const Record> PartitionedSpillBuffer<Record>::get_used_records(std::size_t bucket,
                                                                         const Record* block) const noexcept {
    return {block, block == blocks_[bucket].back() ? buckets_[bucket].next : block + kBlockSize};
}

template <class Record>
void PartitionedSpillBuffer<Record>::spill() {
    if (!temporary_file_) temporary_file_.emplace(platform::File::create_temporary(temporary_directory_));
    std::uint64_t written = runs_.empty() ? 0 : runs_.back().back();
    std::vector<std::uint64_t> bucket_offsets;
    std::vector<Record> io_buffer;
    const auto flush = [&] {
        temporary_file_->write_at(written * sizeof(Record), {reinterpret_cast<const char*>(io_buffer.data()),
                                                             io_buffer.size() * sizeof(Record)});
        written += io_buffer.size();
        io_buffer.clear();
    };
    for (std::size_t bucket = 0; bucket < kBucketCount; ++bucket) {
        bucket_offsets.push_back(written + io_buffer.size());
        for (const Record* block : blocks_[bucket]) {
            const std::span<const Record> records = get_used_records(bucket, block);
            io_buffer.append_range(records);
            if (io_buffer.size() >= kIoBatchSize) flush();
        }
        blocks_[bucket].clear();
        buckets_[bucket] = {};
    }
    flush();
    bucket_offsets.push_back(written);
    runs_.push_back(std::move(bucket_offsets));
    blocks_used_ = 0;
}

template <class Record>
std::size_t PartitionedSpillBuffer<Record>::count_records(std::size_t bucket) const noexcept {
    std::size_t size = blocks_[bucket].size() * kBlockSize -
                       static_cast<std::size_t>(buckets_[bucket].end - buckets_[bucket].next);
    for (const std::vector<std::uint64_t>& bucket_offsets : runs_)
        size += bucket_offsets[bucket + 1] - bucket_offsets[bucket];
    return size;
}

template <class Record>
void PartitionedSpillBuffer<Record>::collect_records(KeyRange range, std::vector<Record>& out,
                                                     const std::function<void()>& on_append) const {
    assert(range.first <= range.last);
    const auto append = [&](std::span<const Record> records) {
        append_in_range(records, range, out);
        if (on_append) on_append();
    };
    const std::size_t first = get_bucket_index(range.first);
    const std::size_t last = get_bucket_index(range.last);
    for (std::size_t bucket = first; bucket <= last; ++bucket) {
        for (const Record* block : blocks_[bucket]) append(get_used_records(bucket, block));
    }
    std::vector<Record> io_buffer;
    for (const std::vector<std::uint64_t>& bucket_offsets : runs_) {
        for (std::uint64_t offset = bucket_offsets[first]; offset < bucket_offsets[last + 1];
             offset += io_buffer.size()) {
            io_buffer.resize(std::min<std::uint64_t>(bucket_offsets[last + 1] - offset, kIoBatchSize));
            temporary_file_->read_at(offset * sizeof(Record), {reinterpret_cast<char*>(io_buffer.data()),
                                                               io_buffer.size() * sizeof(Record)});
            append(io_buffer);
        }
    }
}

template class PartitionedSpillBuffer<MoveCountRecord>;
template class PartitionedSpillBuffer<book::Posting>;

std::vector<KeyRange> plan_key_ranges(const BucketSizes& bucket_sizes, std::size_t max_record_count) {
    constexpr std::size_t kMinRecordsPerTask = 3000;
    constexpr book::Key kBucketWidth = book::Key{1} << (64 - kBucketBits);
    std::vector<KeyRange> ranges;
    book::Key first = 0;
    std::size_t size = 0;
    for (std::size_t bucket = 0; bucket < kBucketCount; ++bucket) {
        size += bucket_sizes[bucket];
        if (size < kMinRecordsPerTask && bucket + 1 < kBucketCount) continue;
        const book::Key last = bucket * kBucketWidth + (kBucketWidth - 1);
        const std::size_t parts = size / std::max(max_record_count, 2 * kMinRecordsPerTask) + 1;
        for (std::size_t part = 1; part < parts; ++part) {
            const book::Key end = bucket * kBucketWidth + kBucketWidth / parts * part;
            ranges.push_back({std::exchange(first, end), end - 1});
        }
        ranges.push_back({std::exchange(first, last + 1), last});
        size = 0;
    }
    return ranges;
}

void MoveCountBuffer::flush_cache() {
    for (const MoveCountRecord& cached : cache_) {
        if (cached.move) add(cached);
    }
    cache_ = std::vector<MoveCountRecord>();
}

}  // namespace formats
