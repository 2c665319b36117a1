#pragma once

// One table as an SQL table of checksummed pages. The pages cover the whole key space, so a lost row is
// detected as corruption and never read as a position that is out of book.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "storage/btree_reader.hpp"
#include "storage/database.hpp"
#include "storage/migration.hpp"

namespace book {

class PageBatch;

/// Four rows of this size fill one 4096-byte SQLite page.
inline constexpr std::size_t kPageRowBytes = 1000;
inline constexpr std::size_t kPageHeaderBytes = sizeof(std::uint32_t) + 2 * sizeof(Key);

/// The default page covers no key.
struct Page {
    Key first_key = 1;
    Key last_key = 0;
    std::string_view records;  ///< Packed records.

    [[nodiscard]] bool covers(Key key) const noexcept { return first_key <= key && key <= last_key; }
};

/// Returns the page in `row`, or nothing if its checksum does not match `row` and `table`.
std::optional<Page> parse_page(Table table, std::string_view row);
/// Appends the row of `page`, with its checksum, to `out`, and returns the appended bytes.
std::string_view encode_page(Table table, const Page& page, ByteWriter& out);

/// Divides `whole` into as many pages as its records require. Calls `visit_record(key, value)` for each
/// record, and `visit_page(page)` after the records of each page.
template <class VisitRecord, class VisitPage>
void split_into_pages(Page whole, VisitRecord visit_record, VisitPage visit_page) {
    constexpr std::size_t kCapacity = kPageRowBytes - kPageHeaderBytes;
    for (PackedReader reader(whole.records);;) {
        // Split evenly, so that a small overflow does not create a nearly empty page.
        const std::size_t size = whole.records.size();
        const std::size_t page_count = std::max<std::size_t>(1, (size + kCapacity - 1) / kCapacity);
        const std::size_t target_size = std::min(kCapacity, size / page_count + kPageHeaderBytes);
        const char* const start = whole.records.data();
        // The first record is taken even if it exceeds the capacity.
        for (; reader && (static_cast<std::size_t>(reader.value().data() - start) + reader.value().size() <=
                              target_size ||
                          reader.remaining().data() == start);
             reader.next())
            visit_record(reader.key(), reader.value());
        if (!reader) return visit_page(whole);
        visit_page(Page{whole.first_key, reader.key() - 1,
                        whole.records.substr(0, size - reader.remaining().size())});
        whole = {reader.key(), whole.last_key, reader.remaining()};
    }
}

class PageTable {
public:
    /// Pages are read through `migration`, which the caller updates when the file's format version changes.
    PageTable(Database& database, Table table, const Migration& migration);

    /// False for a table that the file's format version lacks, or that is created on write and has not been
    /// written. Such a table reads as empty.
    [[nodiscard]] bool exists();
    /// Creates the SQL table with one empty page.
    void create();
    /// Replaces all pages by one empty page.
    void clear();
    /// Creates the table or rewrites its pages, as the migration requires. The caller must then reset the
    /// migration before any further read.
    void migrate();

    /// Returns the page that covers `key`, valid until the next call. It is cached until `invalidate_cache`.
    const Page& get_page(Key key);
    /// Returns the value of `key`, valid until the next call; empty if `key` is absent.
    std::string_view find(Key key);
    void invalidate_cache() noexcept { cached_page_ = {}; }
    /// Call this after another connection or a rollback may have changed the file. Unless `file` is null,
    /// lookups read its blocks directly until the table is written.
    void invalidate_file_state(const BookFile* file) noexcept {
        invalidate_cache();
        set_direct_file(file);
        is_in_schema_.reset();
    }
    /// Call this before the database is closed and reopened.
    void finalize_statements() noexcept;
    /// Returns whether a page was written since the last call.
    bool take_modified_flag() noexcept { return std::exchange(is_modified_, false); }

    /// Replaces the page that covers `first_key` to `last_key` by as many pages as `packed` requires.
    void write(Key first_key, Key last_key, std::string_view packed);
    /// Inserts `pages`. Precondition: an empty page covers all keys from their first one.
    void append(const PageBatch& pages);

    /// Returns a query for the pages from the one that starts at `first_key`, in order, for `read_page`.
    /// Precondition: `exists()`.
    [[nodiscard]] Statement select_pages(Key first_key) const;
    /// Returns the page in the current row of `query`, and throws if it is corrupt. The result refers to the
    /// row or, for a page of an older format, to `conversion_buffer`.
    [[nodiscard]] Page read_page(const Statement& query, PackedWriter& conversion_buffer) const;
    [[noreturn]] void throw_missing_page(Key key) const;

private:
    void set_direct_file(const BookFile* file) noexcept {
        direct_file_ = file;
        btree_reader_.reset();
    }
    /// The fast path of `get_page`. Returns nothing if SQLite must find the page or report its corruption.
    std::optional<Page> find_page_directly(Key key);
    const Page& cache_page(const Page& page);
    void prepare_write();
    [[nodiscard]] Statement prepare_replacement(std::size_t row_count) const;
    void write_row(Key first_key, std::string_view row);

    Database* database_;
    Table table_;
    std::string name_;
    const Migration* migration_;
    std::optional<Statement> select_statement_;
    std::optional<Statement> replace_statement_;
    const BookFile* direct_file_ = nullptr;
    std::unique_ptr<BTreeReader> btree_reader_;
    std::optional<Statement> append_statement_;
    Page cached_page_;
    std::string cached_records_;
    PackedReader last_found_;  ///< Lookups in ascending key order resume here.
    ByteWriter row_buffer_;
    std::optional<bool> is_in_schema_;  ///< Only for a table that is created on write.
    bool is_modified_ = false;
};

}  // namespace book
