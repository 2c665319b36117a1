#include "storage/salvage.hpp"

#include <cmath>
#include <tuple>

#include "book/error.hpp"
#include "storage/connection.hpp"
#include "storage/game_ratings.hpp"
#include "storage/raw_access.hpp"
#include "storage/record_validation.hpp"
#include "storage/sqlite_leaf_reader.hpp"

namespace book {
namespace {

/// The location in the file of a page with a valid checksum.
struct PageLocation {
    Key first_key;
    Key last_key;
    std::uint32_t block_number;
    std::uint32_t row_index;
    std::uint32_t checksum;

    [[nodiscard]] auto get_identity() const noexcept { return std::tuple(first_key, last_key, checksum); }
};

using PagesByTable = std::array<std::vector<PageLocation>, kTableCount>;

/// Scans all blocks. The checksum of a page identifies its table.
PagesByTable find_pages(SqliteLeafReader& file) {
    PagesByTable pages;
    for (std::uint64_t block_number = 2; block_number <= file.block_count(); ++block_number) {
        const std::vector<std::string> rows = file.read_rows(block_number);
        for (std::uint32_t row_index = 0; row_index < rows.size(); ++row_index) {
            for (const Table table : kAllTables) {
                const std::optional<Page> page = parse_page(table, rows[row_index]);
                if (!page) continue;
                pages[index(table)].push_back({page->first_key, page->last_key,
                                               static_cast<std::uint32_t>(block_number), row_index,
                                               ByteReader(rows[row_index]).read_fixed<std::uint32_t>()});
                break;
            }
        }
    }
    return pages;
}

/// Sorts `pages` and drops all that overlap a different page: one of them is stale, but which is unknown.
std::vector<PageLocation> remove_overlapping_pages(std::vector<PageLocation> pages) {
    std::ranges::sort(pages, {}, &PageLocation::get_identity);
    pages.erase(std::ranges::unique(pages, {}, &PageLocation::get_identity).begin(), pages.end());
    std::vector<PageLocation> disjoint_pages;
    std::optional<Key> max_covered_key;
    for (std::size_t i = 0; i < pages.size(); ++i) {
        if (max_covered_key < pages[i].first_key &&
            (i + 1 == pages.size() || pages[i].last_key < pages[i + 1].first_key))
            disjoint_pages.push_back(pages[i]);
        max_covered_key = std::max(max_covered_key.value_or(0), pages[i].last_key);
    }
    return disjoint_pages;
}

/// Returns the version in the file header if it is valid. Otherwise returns the version before the first step
/// of whose created tables no page was found.
int detect_format_version(SqliteLeafReader& file, const PagesByTable& pages, const FileFormat& format) {
    if (const std::int64_t version = file.read_user_version();
        version >= kFirstFormatVersion && version <= format.get_version())
        return static_cast<int>(version);
    const auto is_missing = [&](Table table) { return pages[index(table)].empty(); };
    const auto first_pending_step = std::ranges::find_if(format.steps, [&](const MigrationStep& step) {
        return !step.created_tables.empty() && std::ranges::all_of(step.created_tables, is_missing);
    });
    return kFirstFormatVersion + static_cast<int>(first_pending_step - format.steps.begin());
}

/// Returns whether an intact schema proves that the book lacks `table`.
bool is_absent_from_schema(SqliteLeafReader& file, Table table) {
    const std::optional<std::vector<std::string>> names = file.read_table_names();
    return names && std::ranges::all_of(*names, [&](const std::string& name) {
               return name != get_table_info(table).name &&
                      std::ranges::contains(kTableInfos, name, &TableInfo::name);
           });
}

class PageSalvager {
public:
    PageSalvager(SqliteLeafReader& file, Migration migration, Transaction& transaction)
        : file_(&file), migration_(migration), transaction_(&transaction) {}

    /// Precondition: `locations` is sorted and disjoint.
    TableSalvageResult copy_table(Table table, std::span<const PageLocation> locations) {
        constexpr std::size_t kBatchBytes = 1 << 18;
        const Table target_table = table == Table::delta ? Table::moves : table;
        TableSalvageResult result{table};
        if (migration_.creates_table(table)) return result;
        PackedWriter batch;
        std::optional<Key> next_key = 0;  // Empty once `kMaxKey` is covered.
        for (const PageLocation& location : locations) {
            const std::string row = file_->read_rows(location.block_number).at(location.row_index);
            std::optional<Page> page = parse_page(table, row);
            const std::optional<std::uint64_t> record_count =
                page ? try_load_page(table, *page) : std::nullopt;
            if (!record_count) continue;
            result.record_count += *record_count;
            result.lost_key_fraction += std::ldexp(static_cast<double>(page->first_key - *next_key), -64);
            next_key = page->last_key == kMaxKey ? std::nullopt : std::optional(page->last_key + 1);
            batch.add_packed(page->records);
            if (batch.view().size() < kBatchBytes) continue;
            RawAccess::put(*transaction_, target_table, batch.view());
            batch.clear();
        }
        RawAccess::put(*transaction_, target_table, batch.view());
        if (next_key)
            result.lost_key_fraction += std::ldexp(static_cast<double>(kMaxKey - *next_key) + 1, -64);
        return result;
    }

private:
    /// Converts `page` to the latest format and validates it. Returns its key count, or nothing if it is
    /// invalid.
    std::optional<std::uint64_t> try_load_page(Table table, Page& page) {
        std::uint64_t key_count = 0;
        try {
            if (migration_.converts_table(table)) {
                migration_.convert_records(table, page.records, conversion_buffer_);
                page.records = conversion_buffer_.view();
            }
            validate_page(table, page);
            for (PackedReader reader(page.records); reader; reader.next(), ++key_count) {
                if (table == Table::learned_games) reserve_learned_game_id(reader.key());
                if (table != Table::learning) continue;
                for (const MoveLearningState& state : RawAccess::make_view<MoveLearningState>(reader.value()))
                    reserve_learned_game_id(state.reset_game_id);
            }
        } catch (const Error&) {
            return std::nullopt;
        }
        return key_count;
    }

    /// New learned games must get higher ids than any that a salvaged record refers to.
    void reserve_learned_game_id(std::uint64_t id) {
        if (id > UINT32_MAX) throw_decode_error();
        transaction_->reserve_learned_game_ids(id);
    }

    SqliteLeafReader* file_;
    Migration migration_;
    Transaction* transaction_;
    PackedWriter conversion_buffer_;
};

}  // namespace

std::vector<TableSalvageResult> salvage_book(const std::filesystem::path& path, Transaction& transaction) {
    SqliteLeafReader file(path);
    PagesByTable pages = find_pages(file);
    if (std::ranges::all_of(pages, &std::vector<PageLocation>::empty))
        throw Error(ErrorCode::not_a_book, to_utf8(path) + " contains no intact page of a book");

    const FileFormat& format = RawAccess::get_connection(transaction.store()).format();
    PageSalvager salvager(file, Migration(format, detect_format_version(file, pages, format)), transaction);
    // `delta` overrides `moves`, so it is copied last.
    auto tables = kAllTables;
    std::ranges::stable_partition(tables, [](Table table) { return table != Table::delta; });
    std::vector<TableSalvageResult> results;
    for (const Table table : tables) {
        const TableInfo& info = get_table_info(table);
        const bool is_absent =
            info.is_created_on_write && pages[index(table)].empty() && is_absent_from_schema(file, table);
        if (info.is_salvaged && !is_absent)
            results.push_back(
                salvager.copy_table(table, remove_overlapping_pages(std::move(pages[index(table)]))));
    }
    detect_outdated_ratings(transaction);
    return results;
}

}  // namespace book
