#pragma once

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// A cursor that starts before its first key and yields keys in ascending order.
template <class Source>
concept KeyOrderedCursor = requires(Source& source) {
    { source.next() } -> std::same_as<bool>;
    { source.key() } -> std::same_as<Key>;
};

/// A k-way merge. It visits each key of any source once, in ascending order, and reports which sources are
/// positioned at that key; the caller combines their values. The memory use is O(k).
template <KeyOrderedCursor Source>
class MergingCursor {
public:
    /// Constructs a source from `arguments`. Its index is the number of sources added before it.
    /// Precondition: `next` has not been called.
    template <class... Arguments>
    void add_source(Arguments&&... arguments) {
        assert(heap_.empty() && matches_.size() == sources_.size());
        sources_.push_back(std::make_unique<Source>(std::forward<Arguments>(arguments)...));
        matches_.push_back(sources_.size() - 1);
    }

    /// Advances to the next key. Returns false at the end.
    bool next() {
        std::size_t match_count = 0;
        bool has_one_key = true;
        for (const std::size_t index : matches_) {
            Source& matched_source = *sources_[index];
            if (!matched_source.next()) continue;
            has_one_key &= match_count == 0 || matched_source.key() == key_;
            key_ = matched_source.key();
            matches_[match_count++] = index;
        }
        matches_.resize(match_count);
        // Fast path: a run of keys from the same sources bypasses the heap.
        if (match_count > 0 && has_one_key && key_ < pending_key_) return true;
        for (const std::size_t index : matches_) push_source(index);
        return pop_matches();
    }

    [[nodiscard]] Key key() const noexcept { return key_; }
    /// The indexes of the sources that are positioned at `key()`, in ascending order.
    [[nodiscard]] std::span<const std::size_t> matches() const noexcept { return matches_; }
    /// The lowest key of the sources that are not in `matches()`, or the maximum key if they are exhausted.
    [[nodiscard]] Key pending_key() const noexcept { return pending_key_; }

    [[nodiscard]] Source& source(std::size_t index) const noexcept { return *sources_[index]; }
    /// Returns the source `index` if it is positioned at `key()`, and null otherwise.
    [[nodiscard]] Source* find_match(std::size_t index) const noexcept {
        return std::ranges::binary_search(matches_, index) ? sources_[index].get() : nullptr;
    }

private:
    void push_source(std::size_t index) {
        heap_.emplace_back(sources_[index]->key(), index);
        std::ranges::push_heap(heap_, std::greater{});
    }

    bool pop_matches() {
        matches_.clear();
        if (heap_.empty()) return false;
        key_ = heap_.front().first;
        while (!heap_.empty() && heap_.front().first == key_) {
            matches_.push_back(heap_.front().second);
            std::ranges::pop_heap(heap_, std::greater{});
            heap_.pop_back();
        }
        pending_key_ = heap_.empty() ? std::numeric_limits<Key>::max() : heap_.front().first;
        return true;
    }

    std::vector<std::unique_ptr<Source>> sources_;
    std::vector<std::size_t> matches_;
    std::vector<std::pair<Key, std::size_t>> heap_;  ///< Min-heap of the other unfinished sources.
    Key key_ = 0;
    Key pending_key_ = std::numeric_limits<Key>::max();
};

}  // namespace book
