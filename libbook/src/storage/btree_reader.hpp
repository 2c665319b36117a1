#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "storage/file_header.hpp"

namespace book {

class BookFile;

/// Searches the B-tree of one SQL table directly in the blocks of a book, which avoids the cost of executing
/// a statement. It is a fast path: the caller verifies each result, and otherwise queries SQLite.
class BTreeReader {
public:
    /// `root_block_number` starts at 1. The table must not change during the lifetime of the reader.
    BTreeReader(const BookFile& file, std::uint32_t root_block_number) noexcept
        : file_(&file), root_block_number_(root_block_number) {}

    /// Returns the column `page` of the last row whose id is at most `row_id`, valid until the next call. It
    /// is empty if the row has overflow blocks or the tree is malformed. Throws `Error` if a read fails.
    std::string_view find_page(std::int64_t row_id);

private:
    struct CachedBlock {
        std::uint32_t number = 0;
        Block bytes{};
    };

    /// Returns false if the subtree at `block_number` has no row with an id up to `row_id`.
    bool search_subtree(std::uint32_t block_number, std::int64_t row_id, int depth, std::string_view& page);
    /// The result is valid until the next call. The root has `depth` 0.
    std::string_view read_node(std::uint32_t block_number, int depth);

    const BookFile* file_;
    std::uint32_t root_block_number_;
    /// The interior nodes, and the leaves of a table with at most two levels, which has about 1 MB at most.
    std::unordered_map<std::uint32_t, Block> upper_nodes_;
    /// A search can end in the leaf before the one that it first reads, so ascending lookups need two.
    std::array<CachedBlock, 2> leaves_;
    std::size_t latest_leaf_index_ = 0;
};

}  // namespace book
