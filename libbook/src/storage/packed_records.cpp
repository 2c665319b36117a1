#include "storage/packed_records.hpp"

#include "storage/merging_cursor.hpp"

namespace book {
namespace {

/// A `MergingCursor` source over packed records that can also consume a run of records as one byte range.
class PackedRunCursor {
public:
    explicit PackedRunCursor(std::string_view packed) : reader_(packed) {}

    bool next() {
        if (!std::exchange(is_at_next_record_, false)) reader_.next();
        return static_cast<bool>(reader_);
    }
    [[nodiscard]] Key key() const noexcept { return reader_.key(); }
    [[nodiscard]] std::string_view value() const noexcept { return reader_.value(); }

    /// Consumes the current record and the following ones with keys below `end_key`.
    std::string_view read_run(Key end_key) {
        const std::string_view start = reader_.remaining();
        reader_.next();
        reader_.skip_to(end_key);
        is_at_next_record_ = true;
        return start.substr(0, start.size() - reader_.remaining().size());
    }

private:
    PackedReader reader_;
    bool is_at_next_record_ = true;
};

}  // namespace

void merge_packed_records(std::string_view existing, std::string_view incoming,
                          const EncodedMergeOperator& merge, PackedWriter& merged) {
    MergingCursor<PackedRunCursor> cursor;
    cursor.add_source(existing);
    cursor.add_source(incoming);
    while (cursor.next()) {
        if (cursor.matches().size() == 1) {
            merged.add_packed(cursor.source(cursor.matches().front()).read_run(cursor.pending_key()));
        } else {
            merged.emplace(cursor.key(), [&](ByteWriter& out) {
                merge(cursor.source(0).value(), cursor.source(1).value(), out);
            });
        }
    }
}

}  // namespace book
