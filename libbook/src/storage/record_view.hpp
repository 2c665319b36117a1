#pragma once

#include <cassert>
#include <iterator>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "book/chess/types.hpp"

namespace book {

enum class Table : std::uint8_t;

/// The encoding of one record type. codec.cpp defines it and instantiates it for each type.
template <class Record>
class Codec {
    template <class>
    friend class RecordView;
    template <Table>
    friend class RecordBatch;
    friend struct RawAccess;

    static void write(ByteWriter& out, const Record& record);
    static Record read(ByteReader& in);
};

/// A non-owning view of the encoded records of one key. Copying and comparing it decode nothing; iterating
/// decodes one record at a time. Decoding throws `Error` if the bytes are corrupt.
template <class Record>
class RecordView {
public:
    class Iterator {
    public:
        using value_type = Record;               // NOLINT(readability-identifier-naming)
        using difference_type = std::ptrdiff_t;  // NOLINT(readability-identifier-naming)

        explicit Iterator(RecordView view) : in_(view.bytes_) { ++*this; }

        const Record& operator*() const noexcept { return record_; }
        Iterator& operator++() {
            is_at_end_ = in_.at_end();
            if (!is_at_end_) record_ = Codec<Record>::read(in_);
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const noexcept { return is_at_end_; }

    private:
        ByteReader in_;
        Record record_{};
        bool is_at_end_ = false;
    };

    RecordView() = default;

    [[nodiscard]] bool empty() const noexcept { return bytes_.empty(); }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return bytes_.size(); }
    [[nodiscard]] Iterator begin() const { return Iterator(*this); }
    [[nodiscard]] std::default_sentinel_t end() const noexcept { return {}; }
    friend bool operator==(RecordView, RecordView) noexcept = default;

    /// Returns the encoded records, for a copy in an index or a temporary file. Callers must not interpret
    /// them.
    [[nodiscard]] std::string_view to_opaque_bytes() const noexcept { return bytes_; }
    /// Returns a view of `bytes`, a copy of a result of `to_opaque_bytes`.
    static RecordView from_opaque_bytes(std::string_view bytes) noexcept { return RecordView(bytes); }

    /// Replaces the contents of `records`, reusing its capacity.
    void decode_into(std::vector<Record>& records) const {
        records.clear();
        for (ByteReader in(bytes_); !in.at_end();) records.push_back(Codec<Record>::read(in));
    }
    [[nodiscard]] std::vector<Record> to_vector() const {
        std::vector<Record> records;
        decode_into(records);
        return records;
    }
    /// Decodes a view of exactly one record. Any other count is reported as corruption.
    [[nodiscard]] Record decode_single() const {
        ByteReader in(bytes_);
        Record record = Codec<Record>::read(in);
        if (!in.at_end()) throw_decode_error();
        return record;
    }

private:
    template <Table>
    friend class BatchCursor;
    template <Table>
    friend class Cursor;
    template <Table>
    friend class RecordBatch;
    friend class MoveEntryEncoding;
    friend class Store;
    friend struct RawAccess;

    explicit RecordView(std::string_view bytes) noexcept : bytes_(bytes) {}

    std::string_view bytes_;
};

}  // namespace book
