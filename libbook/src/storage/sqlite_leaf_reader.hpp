#pragma once

// Reads rows directly from the blocks (SQLite's pages) of a database file. SQLite itself finds a row only
// through the header, the schema and a B-tree, any of which may be corrupt.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "storage/book_file.hpp"

namespace book {

class SqliteLeafReader {
public:
    /// Reads one committed state of `file`, or its raw blocks if its commit log is corrupt. Throws `Error` if
    /// the file cannot be opened.
    explicit SqliteLeafReader(const std::filesystem::path& file);

    [[nodiscard]] std::uint64_t block_count() const noexcept { return block_count_; }
    /// Returns the candidate `page` columns of the rows in a block; the caller must verify their checksums.
    /// `block_number` starts at 1.
    std::vector<std::string> read_rows(std::uint64_t block_number);
    /// Returns the header's `user_version` without validating it.
    std::int64_t read_user_version();
    /// Returns the names of the SQL tables, without validating them, or nothing if the schema is corrupt.
    std::optional<std::vector<std::string>> read_table_names();

private:
    std::string read_block(std::uint64_t block_number);
    std::string read_cell(std::string_view cell);

    SystemFile raw_file_;
    std::optional<BookFile> book_file_;  ///< Empty if the commit log is corrupt.
    std::uint64_t block_count_ = 0;
};

}  // namespace book
