#include "storage/page_table.hpp"

#include <array>
#include <charconv>
#include <span>

#include "base/crc32.hpp"
#include "storage/page_batch.hpp"

namespace book {
namespace {

/// Row ids are signed, so inverting the top bit preserves the key order.
constexpr std::int64_t to_row_id(Key key) noexcept {
    return static_cast<std::int64_t>(key ^ Key{1} << 63);
}

/// The checksum includes the table name, because one flipped bit can direct SQLite to another table's rows.
std::uint32_t compute_checksum(Table table, std::string_view bytes) noexcept {
    return compute_crc32(bytes, compute_crc32(get_table_info(table).name));
}

std::string to_hex(Key key) {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), key, 16).ptr};
}

}  // namespace

std::optional<Page> parse_page(Table table, std::string_view row) {
    if (row.size() < kPageHeaderBytes) return std::nullopt;
    ByteReader in(row);
    if (const auto checksum = in.read_fixed<std::uint32_t>();
        checksum != compute_checksum(table, in.remaining()))
        return std::nullopt;
    const Page page{in.read_fixed<Key>(), in.read_fixed<Key>(), in.remaining()};
    return page.first_key <= page.last_key ? std::optional(page) : std::nullopt;
}

std::string_view encode_page(Table table, const Page& page, ByteWriter& out) {
    const std::size_t offset = out.size();
    out.write_fixed(std::uint32_t{0});
    out.write_fixed(page.first_key);
    out.write_fixed(page.last_key);
    out.write_bytes(page.records);
    const std::uint32_t checksum = compute_checksum(table, out.view().substr(offset + sizeof checksum));
    std::memcpy(out.data() + offset, &checksum, sizeof checksum);
    return out.view().substr(offset);
}

PageTable::PageTable(Database& database, Table table, const Migration& migration)
    : database_(&database), table_(table), name_(get_table_info(table).name), migration_(&migration) {}

void PageTable::finalize_statements() noexcept {
    select_statement_.reset();
    replace_statement_.reset();
    append_statement_.reset();
}

bool PageTable::exists() {
    if (!get_table_info(table_).is_created_on_write) return !migration_->creates_table(table_);
    if (!is_in_schema_)
        is_in_schema_ =
            database_->query_integer("SELECT 1 FROM sqlite_master WHERE name = '" + name_ + "'") != 0;
    return *is_in_schema_;
}

void PageTable::create() {
    database_->execute("CREATE TABLE " + name_ + " (first_key INTEGER PRIMARY KEY, page BLOB NOT NULL)");
    is_in_schema_ = true;
    write(0, kMaxKey, {});
}

void PageTable::clear() {
    database_->execute("DELETE FROM " + name_);
    write(0, kMaxKey, {});
}

void PageTable::migrate() {
    if (migration_->creates_table(table_)) return create();
    if (!migration_->converts_table(table_) || !exists()) return;
    for (Key key = 0;;) {
        const Page page = get_page(key);
        write(page.first_key, page.last_key, page.records);
        if (page.last_key == kMaxKey) return;
        key = page.last_key + 1;
    }
}

Statement PageTable::select_pages(Key first_key) const {
    Statement query(*database_,
                    "SELECT first_key, page FROM " + name_ + " WHERE first_key >= ? ORDER BY first_key");
    query.bind(1, to_row_id(first_key));
    return query;
}

Page PageTable::read_page(const Statement& query, PackedWriter& conversion_buffer) const {
    std::optional<Page> page = parse_page(table_, query.get_bytes(1));
    if (!page || to_row_id(page->first_key) != query.get_integer(0)) {
        // `to_row_id` is its own inverse.
        const auto first_key = static_cast<Key>(to_row_id(static_cast<Key>(query.get_integer(0))));
        database_->throw_corruption_error("the page of " + name_ + " from key " + to_hex(first_key) +
                                          " fails its checksum");
    }
    if (migration_->converts_table(table_)) {
        migration_->convert_records(table_, page->records, conversion_buffer);
        page->records = conversion_buffer.view();
    }
    return *page;
}

void PageTable::throw_missing_page(Key key) const {
    database_->throw_corruption_error("the page of " + name_ + " for key " + to_hex(key) + " is missing");
}

const Page& PageTable::get_page(Key key) {
    if (cached_page_.covers(key)) return cached_page_;
    invalidate_cache();
    last_found_ = PackedReader();
    if (!exists()) return cached_page_ = {0, kMaxKey, {}};
    if (const std::optional<Page> page = find_page_directly(key)) return cache_page(*page);
    if (!select_statement_) {
        select_statement_.emplace(*database_, "SELECT first_key, page FROM " + name_ +
                                                  " WHERE first_key <= ? ORDER BY first_key DESC");
    }
    if (!select_statement_->bind(1, to_row_id(key)).step()) throw_missing_page(key);
    // A statement that is not reset would keep its read transaction open.
    const std::unique_ptr<Statement, void (*)(Statement*)> reset_guard(
        &*select_statement_, [](Statement* statement) { statement->reset(); });
    PackedWriter conversion_buffer;
    const Page page = read_page(*select_statement_, conversion_buffer);
    if (!page.covers(key)) throw_missing_page(key);
    return cache_page(page);
}

std::optional<Page> PageTable::find_page_directly(Key key) {
    if (direct_file_ == nullptr || migration_->converts_table(table_)) return std::nullopt;
    if (!btree_reader_) {
        const std::int64_t root_block_number =
            database_->query_integer("SELECT rootpage FROM sqlite_master WHERE name = '" + name_ + "'");
        btree_reader_ =
            std::make_unique<BTreeReader>(*direct_file_, static_cast<std::uint32_t>(root_block_number));
    }
    const std::optional<Page> page = parse_page(table_, btree_reader_->find_page(to_row_id(key)));
    return page && page->covers(key) ? page : std::nullopt;
}

const Page& PageTable::cache_page(const Page& page) {
    cached_records_ = page.records;
    last_found_ = PackedReader(cached_records_);
    cached_page_ = {page.first_key, page.last_key, cached_records_};
    return cached_page_;
}

std::string_view PageTable::find(Key key) {
    const Page& page = get_page(key);
    PackedReader reader = last_found_ && last_found_.key() <= key ? last_found_ : PackedReader(page.records);
    reader.skip_to(key);
    if (!reader || reader.key() != key) return {};
    last_found_ = reader;
    return reader.value();
}

void PageTable::write(Key first_key, Key last_key, std::string_view packed) {
    assert(first_key <= last_key);
    prepare_write();
    split_into_pages(
        {first_key, last_key, packed}, [](Key /*key*/, std::string_view /*value*/) {},
        [&](const Page& page) {
            row_buffer_.truncate();
            write_row(page.first_key, encode_page(table_, page, row_buffer_));
        });
}

void PageTable::append(const PageBatch& pages) {
    assert(pages.table_ == table_);
    prepare_write();
    std::string_view bytes = pages.row_bytes_.view();
    const auto take_row = [&](const PageBatch::Row& row) {
        return std::exchange(bytes, bytes.substr(row.size)).substr(0, row.size);
    };
    // A statement with several rows saves a third of SQLite's time.
    constexpr std::size_t kRowsPerStatement = 8;
    std::span<const PageBatch::Row> rows = pages.rows_;
    for (; rows.size() >= kRowsPerStatement; rows = rows.subspan(kRowsPerStatement)) {
        if (!append_statement_) append_statement_ = prepare_replacement(kRowsPerStatement);
        for (int parameter_index = 1; const PageBatch::Row& row : rows.first(kRowsPerStatement)) {
            append_statement_->bind(parameter_index, to_row_id(row.first_key))
                .bind(parameter_index + 1, take_row(row));
            parameter_index += 2;
        }
        append_statement_->step();
    }
    for (const PageBatch::Row& row : rows) write_row(row.first_key, take_row(row));
    if (pages.last_key_ != kMaxKey) write(pages.last_key_ + 1, kMaxKey, {});
}

void PageTable::prepare_write() {
    if (get_table_info(table_).is_created_on_write && !exists()) create();
    is_modified_ = true;
    set_direct_file(nullptr);  // The changes are in the page cache of SQLite.
    invalidate_cache();
}

Statement PageTable::prepare_replacement(std::size_t row_count) const {
    std::string sql = "INSERT OR REPLACE INTO " + name_ + " VALUES (?, ?)";
    while (--row_count > 0) sql += ", (?, ?)";
    return {*database_, sql};
}

void PageTable::write_row(Key first_key, std::string_view row) {
    if (!replace_statement_) replace_statement_ = prepare_replacement(1);
    replace_statement_->bind(1, to_row_id(first_key)).bind(2, row).step();
}

}  // namespace book
