#pragma once

#include <array>
#include <functional>
#include <string>

#include "base/key_filter.hpp"
#include "formats/graph/memory_plan.hpp"
#include "selection/layered_book.hpp"

namespace formats {

/// The entries of a position in 8 bytes: the entries themselves if they fit, which is true for most
/// positions, and otherwise their location in a `PositionTable`. The default has no entries.
class PackedEntries {
private:
    friend class PositionTable;

    static constexpr std::uint8_t kExternal = 0xff;

    std::array<char, 7> bytes_{};
    std::uint8_t inline_size_ = 0;  ///< If `kExternal`, `bytes_` has a 40-bit offset and a 16-bit size.
};

/// All positions of a book in ascending order of keys, within a memory limit. Const member functions are
/// thread-safe.
class PositionTable {
public:
    /// The index of a position in the order of keys.
    using SlotIndex = std::uint32_t;
    static constexpr SlotIndex kInvalidSlot = ~SlotIndex{0};

    struct Slot {
        book::Key key = 0;
        PackedEntries entries{};
    };
    using AddPosition = std::function<void(book::Key, book::MoveEntryView)>;

    /// Loads the moves that the layers supply. Throws `book::Error` above 500 million positions.
    PositionTable(book::LayeredBook& layered_book, const MemoryLimit& limit);
    /// Calls `fill`, which adds up to `max_count` positions in ascending order of keys.
    PositionTable(std::uint64_t max_count, const MemoryLimit& limit,
                  const std::function<void(const AddPosition&)>& fill);

    [[nodiscard]] const MemoryPlan& plan() const noexcept { return plan_; }
    [[nodiscard]] SlotIndex size() const noexcept { return static_cast<SlotIndex>(slots_.size()); }
    [[nodiscard]] std::uint64_t move_count() const noexcept { return move_count_; }
    /// Passes every stored key and a few percent of the others.
    [[nodiscard]] const book::KeyFilter& filter() const noexcept { return filter_; }
    /// Returns a view of `packed`, which is valid while `packed` and `buffer` are unchanged.
    book::MoveEntryView unpack(const PackedEntries& packed, std::string& buffer) const;

    /// Reads slots, fastest in ascending order. Use one instance per thread. The table must outlive it.
    class Reader {
    public:
        explicit Reader(const PositionTable& table)
            : table_(&table), slots_(table.plan_.make_scan_cache(table.slots_)) {}

        /// Valid until the next call of a member function.
        const Slot& get_slot(SlotIndex slot) { return slots_[slot]; }
        /// Returns the slot of `key`, or `kInvalidSlot`.
        SlotIndex find(book::Key key);
        /// Starts loading the memory that `find(key)` reads.
        void prefetch(book::Key key) const noexcept;

    private:
        const PositionTable* table_;
        RecordCache<const Slot> slots_;
    };

private:
    void add_position(book::Key key, book::MoveEntryView entries);
    [[nodiscard]] std::size_t get_bucket(book::Key key) const noexcept {
        return static_cast<std::size_t>((key >> 32) * bucket_count_ >> 32);
    }

    MemoryPlan plan_;
    RecordFile<Slot> slots_;
    RecordFile<char> long_entries_;
    book::KeyFilter filter_;
    std::uint64_t bucket_count_;
    std::vector<SlotIndex> bucket_offsets_;  ///< The first slot of each of `bucket_count_` equal key ranges.
    std::uint64_t move_count_ = 0;
};

}  // namespace formats
