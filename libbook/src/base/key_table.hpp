#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// Prefetches `object` into the CPU cache.
template <class Object>
void prefetch([[maybe_unused]] const Object& object) noexcept {
#ifdef __GNUC__
    __builtin_prefetch(&object);
#endif
}

inline constexpr Key kEmptySlotKey = ~Key{0};

/// An ordered hash table with linear probing. Slots are sorted by `key`, and a key's home slot is
/// proportional to its value, so a lookup costs one cache miss. A default `Slot` must have the key
/// `kEmptySlotKey`.
template <class Slot>
class KeyTable {
public:
    KeyTable() = default;

    /// Reserves space for about `count` calls of `append`. Lookups require a call of `finish` after those.
    explicit KeyTable(std::uint64_t count) : slots_(), home_slot_count_(count + count / 2) {
        slots_.reserve(home_slot_count_ + 1024);
    }
    /// `fill(add)` calls `add(slot)` about `count` times, in ascending order of keys.
    template <class Fill>
    KeyTable(std::uint64_t count, Fill fill) : KeyTable(count) {
        fill([this](const Slot& slot) { append(slot); });
        finish();
    }

    /// Precondition: no slot has a greater key.
    void append(const Slot& slot) {
        while (slots_.size() < get_home_slot(slot.key)) slots_.emplace_back();
        slots_.push_back(slot);
    }
    /// Appends the remaining empty slots and a sentinel.
    void finish() { slots_.resize(std::max<std::size_t>(slots_.size(), home_slot_count_) + 1); }

    /// Returns the index of the first slot with `key`, if there is one. The caller compares the slot's key.
    [[nodiscard]] std::size_t lower_bound(Key key) const noexcept {
        std::size_t slot_index = get_home_slot(key);
        while (slots_[slot_index].key < key) ++slot_index;
        return slot_index;
    }
    void prefetch(Key key) const noexcept { book::prefetch(slots_[get_home_slot(key)]); }

    [[nodiscard]] std::size_t size() const noexcept { return slots_.size(); }
    Slot& operator[](std::size_t slot_index) noexcept { return slots_[slot_index]; }
    const Slot& operator[](std::size_t slot_index) const noexcept { return slots_[slot_index]; }

private:
    [[nodiscard]] std::size_t get_home_slot(Key key) const noexcept {
        return static_cast<std::size_t>((key >> 32) * home_slot_count_ >> 32);
    }

    std::vector<Slot> slots_ = std::vector<Slot>(1);
    std::uint64_t home_slot_count_ = 0;
};

}  // namespace book
