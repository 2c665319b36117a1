#pragma once

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "platform/file.hpp"

namespace formats {

/// A sequence of fixed-size records. The last ones are in a buffer, and all others in an unlinked temporary
/// file. Const member functions are thread-safe.
template <class Record>
    requires std::is_trivially_copyable_v<Record>
class RecordFile {
public:
    /// The file is created in `temporary_directory` when it is needed; by default, in that of the system.
    explicit RecordFile(std::filesystem::path temporary_directory)
        : temporary_directory_(std::move(temporary_directory)) {}
    /// Reserves a buffer of `buffer_bytes`, in place of one that grows to 1 MiB.
    RecordFile(std::filesystem::path temporary_directory, std::size_t buffer_bytes)
        : temporary_directory_(std::move(temporary_directory)),
          max_buffered_count_(buffer_bytes / sizeof(Record)) {
        buffer_.reserve(max_buffered_count_);
    }

    [[nodiscard]] std::uint64_t size() const noexcept { return spilled_count_ + buffer_.size(); }

    void append(std::span<const Record> records) {
        if (buffer_.size() + records.size() <= max_buffered_count_) return buffer_.append_range(records);
        spill(buffer_);
        buffer_.clear();
        spill(records);
    }
    void append(const Record& record) {
        buffer_.size() < max_buffered_count_ ? buffer_.push_back(record) : append(std::span(&record, 1));
    }
    /// Removes all records, and keeps the buffer and the file for reuse.
    void clear() noexcept {
        spilled_count_ = 0;
        buffer_.clear();
    }

    /// Fills `records`, starting with the record at `first_index`. Precondition: that many records exist.
    void read(std::uint64_t first_index, std::span<Record> records) const {
        assert(first_index + records.size() <= size());
        if (first_index < spilled_count_) {
            const std::size_t count = std::min<std::uint64_t>(records.size(), spilled_count_ - first_index);
            file_->read_at(first_index * sizeof(Record),
                           {reinterpret_cast<char*>(records.data()), count * sizeof(Record)});
            records = records.subspan(count);
            first_index += count;
        }
        if (!records.empty())
            std::copy_n(buffer_.data() + (first_index - spilled_count_), records.size(), records.data());
    }

private:
    template <class>
    friend class RecordCache;

    void spill(std::span<const Record> records) {
        if (!file_) {
            file_ = std::make_unique<platform::File>(platform::File::create_temporary(
                temporary_directory_.empty() ? std::filesystem::temp_directory_path()
                                             : temporary_directory_));
        }
        write_to_file(spilled_count_, records);
        spilled_count_ += records.size();
    }

    void write_to_file(std::uint64_t first_index, std::span<const Record> records) {
        file_->write_at(first_index * sizeof(Record),
                        {reinterpret_cast<const char*>(records.data()), records.size_bytes()});
    }

    std::filesystem::path temporary_directory_;
    std::size_t max_buffered_count_ = (std::size_t{1} << 20) / sizeof(Record);
    std::unique_ptr<platform::File> file_;
    std::uint64_t spilled_count_ = 0;
    std::vector<Record> buffer_;
};

/// Reads a range of a `RecordFile` sequentially. The file must outlive the reader.
template <class Record>
class RecordReader {
public:
    static constexpr std::size_t kMaxBufferBytes = std::size_t{128} << 10;

    /// Reads from `first_index` up to, but excluding, `end_index`.
    RecordReader(const RecordFile<Record>& file, std::uint64_t first_index, std::uint64_t end_index,
                 std::size_t buffer_bytes = kMaxBufferBytes)
        : file_(&file),
          next_index_(first_index),
          end_index_(end_index),
          max_buffered_count_(std::min(buffer_bytes, kMaxBufferBytes) / sizeof(Record) + 1) {
        fill_buffer();
    }
    explicit RecordReader(const RecordFile<Record>& file) : RecordReader(file, 0, file.size()) {}

    [[nodiscard]] bool empty() const noexcept { return buffer_.empty(); }
    // The next two require `!empty()`.
    [[nodiscard]] const Record& front() const noexcept { return buffer_[buffer_index_]; }
    void pop() {
        if (++buffer_index_ == buffer_.size()) fill_buffer();
    }

private:
    void fill_buffer() {
        buffer_.resize(std::min<std::uint64_t>(max_buffered_count_, end_index_ - next_index_));
        file_->read(next_index_, buffer_);
        next_index_ += buffer_.size();
        buffer_index_ = 0;
    }

    const RecordFile<Record>* file_;
    std::uint64_t next_index_;
    std::uint64_t end_index_;
    std::size_t max_buffered_count_;
    std::vector<Record> buffer_;
    std::size_t buffer_index_ = 0;
};

}  // namespace formats
