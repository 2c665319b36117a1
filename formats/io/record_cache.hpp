#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/key_table.hpp"
#include "formats/io/record_file.hpp"

namespace formats {

/// Access by index to the records that a `RecordFile` had when this object was created. Records in the file's
/// buffer are accessed directly, and the others through a two-way set-associative cache of blocks, which
/// suits many interleaved sequential scans. Use one instance per thread.
///
/// If `Record` is not const, the records are writable. The file must then not be appended to, and has the
/// changes only after `flush`.
template <class Record>
class RecordCache {
    using Value = std::remove_const_t<Record>;
    using File = std::conditional_t<std::is_const_v<Record>, const RecordFile<Value>, RecordFile<Value>>;

public:
    /// `file` must outlive the cache. The cache allocates at most `cache_bytes`, or two blocks, on first use.
    RecordCache(File& file, std::size_t cache_bytes, std::size_t block_bytes = 1024)
        : file_(&file),
          block_shift_(std::countr_zero(
              std::bit_floor(std::max<std::size_t>(std::min(block_bytes, cache_bytes) / sizeof(Value), 1)))),
          set_count_(std::max<std::size_t>(cache_bytes / (2 * sizeof(Value)) >> block_shift_, 1)) {}

    /// The reference is valid until the next access to the cache or the file.
    Record& operator[](std::uint64_t index) {
        assert(index < file_->size());
        if (index >= file_->spilled_count_) return file_->buffer_[index - file_->spilled_count_];
        return get_block(index >> block_shift_)[index & (get_block_size() - 1)];
    }
    /// Starts loading a record into the CPU cache, if it exists and is in the file's buffer.
    void prefetch(std::uint64_t index) const noexcept {
        if (const std::uint64_t offset = index - file_->spilled_count_; offset < file_->buffer_.size())
            book::prefetch(file_->buffer_[offset]);
    }

    void flush() {
        for (const Way& way : ways_) write_back(way);
    }

private:
    static constexpr std::uint64_t kNoBlock = ~std::uint64_t{0};

    struct Way {
        std::uint64_t block_index = kNoBlock;
        std::size_t offset = 0;  ///< Into `records_`.
    };

    [[nodiscard]] std::size_t get_block_size() const noexcept { return std::size_t{1} << block_shift_; }
    /// Returns the records of `way` that have an index below `end_index`.
    std::span<Value> get_records(const Way& way, std::uint64_t end_index) noexcept {
        return std::span(records_).subspan(
            way.offset,
            std::min<std::uint64_t>(get_block_size(), end_index - (way.block_index << block_shift_)));
    }
    void write_back([[maybe_unused]] const Way& way) {
        if constexpr (!std::is_const_v<Record>) {
            if (way.block_index != kNoBlock)
                file_->write_to_file(way.block_index << block_shift_,
                                     get_records(way, file_->spilled_count_));
        }
    }

    Value* get_block(std::uint64_t block_index) {
        constexpr std::uint64_t kHashMultiplier = 0x9e37'79b9'7f4a'7c15;
        if (ways_.empty()) {
            records_.resize(2 * set_count_ << block_shift_);
            for (std::size_t way = 0; way < 2 * set_count_; ++way)
                ways_.push_back({kNoBlock, way << block_shift_});
        }
        // The first way of a set is the more recently used.
        Way* set = &ways_[2 * ((block_index * kHashMultiplier >> 32) * set_count_ >> 32)];
        if (set[0].block_index != block_index) std::swap(set[0], set[1]);
        if (set[0].block_index != block_index) {
            write_back(set[0]);
            set[0].block_index = kNoBlock;  // In case the read fails.
            file_->read(block_index << block_shift_,
                        get_records({block_index, set[0].offset}, file_->size()));
            set[0].block_index = block_index;
        }
        return &records_[set[0].offset];
    }

    File* file_;
    int block_shift_;
    std::size_t set_count_;
    std::vector<Way> ways_;
    std::vector<Value> records_;
};

}  // namespace formats
