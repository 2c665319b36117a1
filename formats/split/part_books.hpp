#pragma once

// Reads one key range from any number of part books, with bounded memory and a bounded number of open files.

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "formats/import/spill_buffer.hpp"
#include "storage/store.hpp"

namespace formats {

class PartBooks {
public:
    /// `paths` must outlive this object. Precondition: `max_open_count` > 0.
    PartBooks(std::span<const std::filesystem::path> paths, std::size_t max_open_count)
        : paths_(paths), slots_(max_open_count) {}

    [[nodiscard]] std::size_t size() const noexcept { return paths_.size(); }

    /// Returns the book `index`, which is valid until the next call. The first books stay open, and the
    /// others share one slot.
    book::Store& open_part(std::size_t index) {
        Slot& slot = slots_[std::min(index, slots_.size() - 1)];
        if (!slot.store || slot.index != index) {
            slot.index = index;
            slot.store.emplace(paths_[index], book::Store::Access::read);
        }
        return *slot.store;
    }

private:
    struct Slot {
        std::size_t index = 0;
        std::optional<book::Store> store;
    };

    std::span<const std::filesystem::path> paths_;
    std::vector<Slot> slots_;
};

/// A `book::MergingCursor` source that does not need its book to stay open.
template <book::Table kTable>
class PartCursor {
public:
    /// Reads `range` of the book `index`, about `buffer_bytes` at a time. `key_offset` is added to each key,
    /// modulo 2^64.
    PartCursor(PartBooks& parts, std::size_t index, KeyRange range, std::size_t buffer_bytes,
               book::Key key_offset = 0)
        : parts_(&parts),
          index_(index),
          next_key_(range.first),
          last_key_(range.last),
          buffer_bytes_(buffer_bytes),
          key_offset_(key_offset) {}

    bool next() {
        if (buffer_cursor_.next()) return true;
        if (!next_key_) return false;
        fill_buffer(*next_key_);
        return buffer_cursor_.next();
    }
    [[nodiscard]] book::Key key() const noexcept { return buffer_cursor_.key() + key_offset_; }
    [[nodiscard]] book::RecordView<book::RecordOf<kTable>> records() const noexcept {
        return buffer_cursor_.records();
    }

private:
    void fill_buffer(book::Key first_key) {
        buffer_.clear();
        next_key_.reset();
        for (book::Cursor<kTable> cursor(parts_->open_part(index_), first_key);
             !next_key_ && cursor.next() && cursor.key() <= last_key_;) {
            if (buffer_.size_bytes() < buffer_bytes_) {
                buffer_.add(cursor.key(), cursor.records());
            } else {
                next_key_ = cursor.key();
            }
        }
        buffer_cursor_ = book::BatchCursor(buffer_);
    }

    PartBooks* parts_;
    std::size_t index_;
    std::optional<book::Key> next_key_;  ///< Empty once the end of the range is buffered.
    book::Key last_key_;
    std::size_t buffer_bytes_;
    book::Key key_offset_;
    book::RecordBatch<kTable> buffer_;
    book::BatchCursor<kTable> buffer_cursor_{buffer_};
};

}  // namespace formats
