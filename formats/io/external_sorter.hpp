#pragma once

#include <algorithm>
#include <cassert>
#include <ranges>
#include <type_traits>
#include <vector>

#include "base/key_sort.hpp"
#include "formats/io/record_file.hpp"

namespace formats {

/// The resources of one `ExternalSorter`.
struct SortBudget {
    std::size_t bytes;  ///< For the buffer while records are added, and then for each `Reader`.
    std::filesystem::path temporary_directory;
};

/// Orders records by their member `key`. The sort is fastest if the keys are about uniformly distributed, and
/// needs twice its budget.
struct ByUniformKey {
    std::uint64_t operator()(const auto& record) const noexcept { return record.key; }
};

/// An external merge sort, in the ascending order of `Order()(record)`. It is not stable.
template <class Record, class Order>
class ExternalSorter {
public:
    explicit ExternalSorter(const SortBudget& budget)
        : budget_bytes_(budget.bytes), file_(budget.temporary_directory) {}
    /// Also keeps `run_buffer_bytes` of the sorted runs in memory, so that a sort of that size needs no file.
    ExternalSorter(const SortBudget& budget, std::size_t run_buffer_bytes)
        : budget_bytes_(budget.bytes), file_(budget.temporary_directory, run_buffer_bytes) {}

    void add(const Record& record) {
        if (buffer_.size() == buffer_.capacity()) [[unlikely]] {
            // While the buffer doubles, the old and the new one exist.
            3 * buffer_.size() * sizeof(Record) > budget_bytes_ ? write_run()
                                                                : buffer_.reserve(2 * buffer_.size() + 1);
        }
        buffer_.push_back(record);
    }
    /// Completes the sort and releases the buffer. Call it or `flush` after the last `add`.
    void finish() {
        write_run();
        buffer_.shrink_to_fit();
        sorted_buffer_ = std::vector<Record>();
    }
    /// Like `finish`, but keeps the buffer for the records that are added after `clear`.
    void flush() { write_run(); }
    /// Removes all records.
    void clear() noexcept {
        buffer_.clear();
        file_.clear();
        run_ends_.clear();
    }

    /// Yields the records in order. The sorter must be finished, and must outlive the reader.
    class Reader {
    public:
        explicit Reader(const ExternalSorter& sorter) {
            assert(sorter.buffer_.empty());
            runs_.reserve(sorter.run_ends_.size());
            std::uint64_t run_start = 0;
            for (const std::uint64_t run_end : sorter.run_ends_) {
                heap_.push_back(&runs_.emplace_back(sorter.file_, run_start, run_end,
                                                    sorter.budget_bytes_ / sorter.run_ends_.size()));
                run_start = run_end;
            }
            std::ranges::make_heap(heap_, IsLater());
        }
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;

        [[nodiscard]] bool empty() const noexcept { return heap_.empty(); }
        // The next two require `!empty()`.
        [[nodiscard]] const Record& front() const noexcept { return heap_.front()->front(); }
        void pop() {
            const bool has_several_runs = heap_.size() > 1;
            if (has_several_runs) std::ranges::pop_heap(heap_, IsLater());
            heap_.back()->pop();
            if (heap_.back()->empty()) return heap_.pop_back();
            if (has_several_runs) std::ranges::push_heap(heap_, IsLater());
        }

        /// Replaces `group` by the leading records whose `member` equals `value`, and removes them.
        template <class Value>
        void take_group(Value Record::* member, Value value, std::vector<Record>& group) {
            for (group.clear(); !empty() && front().*member == value; pop()) group.push_back(front());
        }
        /// Like `take_group` for the value of the first record. Returns false at the end.
        template <class Value>
        bool take_next_group(Value Record::* member, std::vector<Record>& group) {
            if (empty()) return false;
            take_group(member, front().*member, group);
            return true;
        }

    private:
        struct IsLater {
            bool operator()(const RecordReader<Record>* a, const RecordReader<Record>* b) const noexcept {
                return Order()(b->front()) < Order()(a->front());
            }
        };

        std::vector<RecordReader<Record>> runs_;
        std::vector<RecordReader<Record>*> heap_;  ///< The runs that are not empty.
    };

private:
    void write_run() {
        if (buffer_.empty()) return;
        if constexpr (std::is_same_v<Order, ByUniformKey>) {
            const auto [lowest, highest] = std::ranges::minmax(buffer_ | std::views::transform(Order()));
            key_sorter_.sort(buffer_, sorted_buffer_, lowest, highest);
            file_.append(sorted_buffer_);
        } else {
            std::sort(buffer_.begin(), buffer_.end(),
                      [](const Record& a, const Record& b) { return Order()(a) < Order()(b); });
            file_.append(buffer_);
        }
        run_ends_.push_back(file_.size());
        buffer_.clear();
    }

    std::size_t budget_bytes_;
    RecordFile<Record> file_;
    std::vector<std::uint64_t> run_ends_;
    std::vector<Record> buffer_;
    // Only for `ByUniformKey`.
    std::vector<Record> sorted_buffer_;
    book::KeySorter key_sorter_;
};

}  // namespace formats
