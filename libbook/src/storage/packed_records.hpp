#pragma once

// Packed records are the contents of a page: a sequence of 64-bit keys in ascending order, each followed by a
// length-prefixed value. Code outside storage uses `RecordBatch` and `Cursor` instead.

#include <functional>
#include <limits>

#include "base/bytes.hpp"
#include "book/chess/types.hpp"

namespace book {

inline constexpr Key kMaxKey = std::numeric_limits<Key>::max();

/// Builds packed records. The caller adds keys in ascending order.
class PackedWriter {
public:
    void add(Key key, std::string_view value) {
        if (value.size() >= 0x80) [[unlikely]] {
            out_.write_fixed(key);
            return out_.write_string(value);
        }
        char* const record = out_.extend(sizeof key + 1 + value.size());  // The length takes one byte.
        std::memcpy(record, &key, sizeof key);
        record[sizeof key] = static_cast<char>(value.size());
        value.copy(record + sizeof key + 1, value.size());
    }

    /// Adds the value that `write_value(ByteWriter&)` appends, without an intermediate copy.
    template <std::invocable<ByteWriter&> WriteValue>
    void emplace(Key key, WriteValue write_value) {
        out_.write_fixed(key);
        out_.write_fixed(std::uint8_t{0});
        const std::size_t offset = out_.size();
        write_value(out_);
        if (const std::size_t length = out_.size() - offset; length < 0x80) {
            out_.data()[offset - 1] = static_cast<char>(length);
        } else {  // The varint length needs more than the one reserved byte.
            const std::string value(out_.view().substr(offset));
            out_.truncate(offset - 1);
            out_.write_string(value);
        }
    }

    void add_packed(std::string_view packed) { out_.write_bytes(packed); }
    void reserve(std::size_t byte_count) { out_.reserve(byte_count); }
    void clear() noexcept { out_.truncate(); }
    [[nodiscard]] std::string_view view() const noexcept { return out_.view(); }

private:
    ByteWriter out_;
};

/// Iterates over packed records: `for (PackedReader reader(packed); reader; reader.next())`.
class PackedReader {
public:
    explicit PackedReader(std::string_view packed = {}) : in_(packed) { next(); }

    explicit operator bool() const noexcept { return !remaining_.empty(); }
    [[nodiscard]] Key key() const noexcept { return key_; }
    [[nodiscard]] std::string_view value() const noexcept { return value_; }
    /// The current record and all that follow it.
    [[nodiscard]] std::string_view remaining() const noexcept { return remaining_; }

    [[gnu::always_inline]] void next() {
        remaining_ = in_.remaining();
        if (remaining_.empty()) return;
        key_ = in_.read_fixed<Key>();
        value_ = in_.read_string();
    }

    /// Advances to the first record whose key is at least `key`. Returns the skipped records.
    std::string_view skip_to(Key key) {
        const std::string_view start = remaining_;
        while (*this && key_ < key) next();
        return start.substr(0, start.size() - remaining_.size());
    }

private:
    ByteReader in_;
    std::string_view remaining_;
    Key key_ = 0;
    std::string_view value_;
};

/// Appends to `merged` the combination of two encoded values that have the same key.
using EncodedMergeOperator =
    std::function<void(std::string_view existing, std::string_view incoming, ByteWriter& merged)>;

/// Appends to `merged` the union of two sequences of packed records. `merge` resolves equal keys.
void merge_packed_records(std::string_view existing, std::string_view incoming,
                          const EncodedMergeOperator& merge, PackedWriter& merged);

}  // namespace book
