#include <utility>

#include "storage/connection.hpp"
#include "storage/polyglot_file.hpp"
#include "storage/raw_access.hpp"

namespace book {

/// Applies the table `delta` to the pages of `moves`, which must be passed in key order.
class DeltaOverlay {
public:
    explicit DeltaOverlay(Store& store, Key first_key) : cursor_(store, Table::delta, first_key) {}

    /// Returns the records of `page` with the overrides applied, valid until the next call.
    std::string_view apply(const Page& page) {
        overrides_.clear();
        for (; has_override_up_to(page.last_key); is_consumed_ = true)
            overrides_.add(cursor_.key(), cursor_.value());
        if (overrides_.view().empty()) return page.records;
        merged_.clear();
        merge_packed_records(page.records, overrides_.view(), keep_incoming, merged_);
        return merged_.view();
    }

private:
    static void keep_incoming(std::string_view /*existing*/, std::string_view incoming, ByteWriter& merged) {
        merged.write_bytes(incoming);
    }

    bool has_override_up_to(Key last_key) {
        if (is_consumed_) is_valid_ = cursor_.next();
        is_consumed_ = false;
        return is_valid_ && cursor_.key() <= last_key;
    }

    RawCursor cursor_;
    bool is_consumed_ = true;
    bool is_valid_ = false;
    PackedWriter overrides_;
    PackedWriter merged_;
};

struct PageCursor::State {
    PageTable* table;
    std::optional<Statement> rows;  ///< Empty if the file's format version lacks the table.
    Key first_key;
    std::optional<Key> expected_page_key;  ///< The first key of the next page; unknown after a corrupt page.
    Page page{};
    PackedWriter conversion_buffer{};
    bool is_at_end = false;
    std::unique_ptr<DeltaOverlay> overlay{};
    PolyglotFile* polyglot_file = nullptr;  ///< If set, it supplies the pages from `expected_page_key`.
    RecordBatch<Table::moves> polyglot_buffer{};
    Store* transforming_store = nullptr;  ///< Set if the store has a `MoveTransform` for this table.
    PackedWriter transform_buffer{};
};

PageCursor::PageCursor(Store& store, Table table, Key first_key) : snapshot_(store) {
    PageTable& page_table = store.get_connection().table(table);
    if (store.polyglot_file_ && table == Table::moves) {
        state_ = std::make_unique<State>(&page_table, std::nullopt, first_key, first_key);
        state_->polyglot_file = store.polyglot_file_.get();
        state_->polyglot_file->prepare_scan();
        return;
    }
    const Key page_key = first_key == 0 ? 0 : page_table.get_page(first_key).first_key;
    state_ = std::make_unique<State>(&page_table, std::nullopt, first_key, page_key);
    if (page_table.exists()) state_->rows = page_table.select_pages(page_key);
    if (table == Table::moves) state_->overlay = std::make_unique<DeltaOverlay>(store, page_key);
    if (table == Table::moves && store.move_transform_ != nullptr) state_->transforming_store = &store;
}

PageCursor::~PageCursor() = default;

std::optional<std::string_view> PageCursor::read_next_page() {
    State& state = *state_;
    reader_ = PackedReader();
    if (state.polyglot_file != nullptr && state.expected_page_key) {
        const auto [records, next_key] =
            state.polyglot_file->read_positions(*state.expected_page_key, kMaxKey, state.polyglot_buffer);
        state.expected_page_key = next_key;
        return records;
    }
    // If `step` throws, it has reset the statement, so the scan must not continue.
    if (!state.rows || std::exchange(state.is_at_end, true)) return std::nullopt;
    const std::optional<Key> expected_key = std::exchange(state.expected_page_key, std::nullopt);
    if (!state.rows->step()) {
        if (expected_key && state.page.last_key != kMaxKey) state.table->throw_missing_page(*expected_key);
        return std::nullopt;
    }
    state.is_at_end = false;
    const Page page = state.table->read_page(*state.rows, state.conversion_buffer);
    if (expected_key && *expected_key != page.first_key) state.table->throw_missing_page(*expected_key);
    state.expected_page_key = page.last_key + 1;
    state.page = page;
    std::string_view packed = state.overlay ? state.overlay->apply(page) : page.records;
    if (state.transforming_store != nullptr) packed = transform_page(packed);
    if (state.first_key <= page.first_key) return packed;
    PackedReader reader(packed);
    reader.skip_to(state.first_key);
    return reader.remaining();
}

std::string_view PageCursor::transform_page(std::string_view packed) {
    state_->transform_buffer.clear();
    ByteWriter value;
    for (PackedReader reader(packed); reader; reader.next()) {
        value.truncate();
        state_->transforming_store->transform_entries(reader.key(), reader.value(), value);
        if (value.size() > 0) state_->transform_buffer.add(reader.key(), value.view());
    }
    return state_->transform_buffer.view();
}

std::pair<Key, Key> PageCursor::get_page_key_range() const noexcept {
    return {state_->page.first_key, state_->page.last_key};
}

}  // namespace book
