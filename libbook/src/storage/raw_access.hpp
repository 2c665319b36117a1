#pragma once

// Access to encoded bytes, for the implementation of storage and its tests. No other code includes this file.

#include "storage/store.hpp"

#ifndef BOOK_STORAGE_INTERNALS
#error "only the storage layer and its tests may access encoded records"
#endif

namespace book {

class Transaction;

struct RawAccess {
    static Connection& get_connection(Store& store) { return store.get_connection(); }
    static std::string_view find(Store& store, Table table, Key key) { return store.find(table, key); }

    /// Writes packed records; see `Transaction::put`.
    static void put(Transaction& transaction, Table table, std::string_view packed);
    /// Updates the counters after `append_table`. `source` is the metadata of the book that had the pages.
    static void count_appended_table(Transaction& transaction, Table table, const BookMetadata& source);

    template <class Record>
    static RecordView<Record> make_view(std::string_view bytes) noexcept {
        return RecordView<Record>(bytes);
    }
    template <class Record>
    static void encode(ByteWriter& out, std::span<const Record> records) {
        for (const Record& record : records) Codec<Record>::write(out, record);
    }
};

/// A cursor over the encoded values or the pages of a table that is chosen at run time.
class RawCursor : public PageCursor {
public:
    RawCursor(Store& store, Table table, Key first_key = 0) : PageCursor(store, table, first_key) {}

    using PageCursor::get_page_key_range;
    using PageCursor::read_next_page;
    using PageCursor::value;
};

}  // namespace book
