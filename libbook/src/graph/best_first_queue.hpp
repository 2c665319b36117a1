#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// The frontier and the visited set of a best-first traversal of positions. Entries are popped in descending
/// order of `Priority`, ties in insertion order, and each position is visited once.
template <class Item, class Priority = double>
class BestFirstQueue {
public:
    /// Numbers the visited positions from 0, in the order in which `pop` returned them.
    using VisitIndex = std::uint32_t;

    struct Entry {
        Priority priority;
        Item item;
    };

    /// Adds `item`, which describes one path to the position `key`.
    void push(Key key, Priority priority, Item item) {
        heap_.push_back({{std::move(priority), std::move(item)}, key, push_count_++});
        std::ranges::push_heap(heap_, is_popped_later);
    }

    /// Removes and returns the best entry of an unvisited position, and marks that position as visited.
    /// Returns `std::nullopt` if there is none. Better entries of visited positions are discarded.
    std::optional<Entry> pop() {
        return pop([](const Entry& /*entry*/, VisitIndex /*index*/) {});
    }

    /// As `pop()`, and calls `on_remove(entry, visit_index)` for the returned entry and each discarded one.
    template <class OnRemove>
    std::optional<Entry> pop(OnRemove on_remove) {
        while (!heap_.empty()) {
            std::ranges::pop_heap(heap_, is_popped_later);
            HeapNode best = std::move(heap_.back());
            heap_.pop_back();
            const auto [visit, is_new] =
                visit_indices_.try_emplace(best.key, static_cast<VisitIndex>(visit_indices_.size()));
            on_remove(best.entry, visit->second);
            if (is_new) return std::move(best.entry);
        }
        return std::nullopt;
    }

    /// Empties the queue without visiting a position. Calls `on_remove(entry, visit_index)` for each entry of
    /// a position that is already visited.
    template <class OnRemove>
    void drain(OnRemove on_remove) {
        for (const HeapNode& node : heap_) {
            if (const auto visit = visit_indices_.find(node.key); visit != visit_indices_.end())
                on_remove(node.entry, visit->second);
        }
        heap_.clear();
    }

private:
    struct HeapNode {
        Entry entry;
        Key key;
        std::uint64_t sequence_number;
    };

    static bool is_popped_later(const HeapNode& a, const HeapNode& b) noexcept {
        return std::tie(a.entry.priority, b.sequence_number) < std::tie(b.entry.priority, a.sequence_number);
    }

    std::vector<HeapNode> heap_;
    std::unordered_map<Key, VisitIndex> visit_indices_;
    std::uint64_t push_count_ = 0;
};

}  // namespace book
