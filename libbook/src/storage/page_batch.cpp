#include "storage/page_batch.hpp"

#include "book/error.hpp"
#include "storage/page_table.hpp"
#include "storage/raw_access.hpp"

namespace book {

void PageBatch::assign_packed(Table table, std::string_view packed, Key first_key, Key last_key) {
    table_ = table;
    last_key_ = last_key;
    rows_.clear();
    row_bytes_.truncate();
    std::uint64_t key_count = 0;
    std::uint64_t move_count = 0;
    Key previous_key = first_key;
    const auto count_record = [&](Key key, std::string_view value) {
        if ((key_count == 0 ? key < previous_key : key <= previous_key) || key > last_key) [[unlikely]]
            throw Error(ErrorCode::invalid_argument,
                        "the keys of a page batch do not ascend within its range");
        previous_key = key;
        ++key_count;
        if (table == Table::moves)
            move_count += MoveEntryEncoding::count_entries(RawAccess::make_view<MoveEntry>(value));
    };
    split_into_pages({first_key, last_key, packed}, count_record, [&](const Page& page) {
        rows_.push_back({page.first_key, encode_page(table, page, row_bytes_).size()});
    });
    key_count_ = key_count;
    move_count_ = move_count;
}

}  // namespace book
