#include "formats/graph/position_table.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "graph/continuations.hpp"

namespace formats {
namespace {

constexpr std::uint64_t kSlotsPerBucket = 8;
constexpr int kEntrySizeBits = 16;

}  // namespace

PositionTable::PositionTable(book::LayeredBook& layered_book, const MemoryLimit& limit)
    : PositionTable(sum_position_counts(layered_book), limit, [&](const AddPosition& add) {
          const book::LayeredBook::ReadScope read_scope(layered_book);
          for (book::LayeredCursor cursor(layered_book); cursor.next();) add(cursor.key(), cursor.entries());
      }) {}

PositionTable::PositionTable(std::uint64_t max_count, const MemoryLimit& limit,
                             const std::function<void(const AddPosition&)>& fill)
    : plan_(limit, max_count),
      slots_(plan_.make_file<Slot>(MemoryShare::slots)),
      long_entries_(plan_.make_file<char>(MemoryShare::long_entries)),
      filter_(plan_.filter_bytes()),
      bucket_count_(max_count / kSlotsPerBucket + 1) {
    bucket_offsets_.reserve(bucket_count_ + 1);
    fill([this](book::Key key, book::MoveEntryView entries) { add_position(key, entries); });
    bucket_offsets_.resize(bucket_count_ + 1, size());
}

void PositionTable::add_position(book::Key key, book::MoveEntryView entries) {
    const std::string_view bytes = entries.to_opaque_bytes();
    Slot slot{.key = key};
    PackedEntries& packed = slot.entries;
    if (bytes.size() <= packed.bytes_.size()) {
        std::ranges::copy(bytes, packed.bytes_.begin());
        packed.inline_size_ = static_cast<std::uint8_t>(bytes.size());
    } else {
        if (bytes.size() >> kEntrySizeBits != 0)
            book::throw_decode_error();  // No position has so many moves.
        std::uint64_t location = long_entries_.size() << kEntrySizeBits | bytes.size();
        for (char& byte : packed.bytes_) byte = static_cast<char>(std::exchange(location, location >> 8));
        packed.inline_size_ = PackedEntries::kExternal;
        long_entries_.append(std::span(bytes));
    }
    while (bucket_offsets_.size() <= get_bucket(key)) bucket_offsets_.push_back(size());
    slots_.append(slot);
    filter_.add(key);
    move_count_ += book::MoveEntryEncoding::count_entries(entries);
}

book::MoveEntryView PositionTable::unpack(const PackedEntries& packed, std::string& buffer) const {
    if (packed.inline_size_ != PackedEntries::kExternal)
        return book::MoveEntryView::from_opaque_bytes({packed.bytes_.data(), packed.inline_size_});
    std::uint64_t location = 0;
    for (const char byte : packed.bytes_ | std::views::reverse)
        location = location << 8 | static_cast<unsigned char>(byte);
    buffer.resize(location % (1U << kEntrySizeBits));
    long_entries_.read(location >> kEntrySizeBits, buffer);
    return book::MoveEntryView::from_opaque_bytes(buffer);
}

PositionTable::SlotIndex PositionTable::Reader::find(book::Key key) {
    const std::size_t bucket = table_->get_bucket(key);
    SlotIndex slot = table_->bucket_offsets_[bucket];
    const SlotIndex end_slot = table_->bucket_offsets_[bucket + 1];
    // A linear search is faster in a bucket of the usual size. Keys that are not hashes can fill a large one.
    if (end_slot - slot > 4 * kSlotsPerBucket) [[unlikely]] {
        const auto slots = std::views::iota(slot, end_slot);
        const auto is_lower = [&](SlotIndex other) { return slots_[other].key < key; };
        slot += static_cast<SlotIndex>(std::ranges::partition_point(slots, is_lower) - slots.begin());
    }
    for (; slot < end_slot; ++slot) {
        if (const book::Key slot_key = slots_[slot].key; slot_key >= key)
            return slot_key == key ? slot : kInvalidSlot;
    }
    return kInvalidSlot;
}

void PositionTable::Reader::prefetch(book::Key key) const noexcept {
    constexpr std::uint64_t kSlotsPerCacheLine = 64 / sizeof(Slot);
    const SlotIndex first_slot = table_->bucket_offsets_[table_->get_bucket(key)];
    for (std::uint64_t offset = 0; offset <= kSlotsPerBucket; offset += kSlotsPerCacheLine)
        slots_.prefetch(first_slot + offset);
}

}  // namespace formats
