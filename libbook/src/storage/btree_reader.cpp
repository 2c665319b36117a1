#include "storage/btree_reader.hpp"

#include "book/error.hpp"
#include "storage/book_file.hpp"
#include "storage/sqlite_format.hpp"

namespace book {
namespace {

/// Returns the row id in a cell of `node`. In an interior node, it is the largest id of the cell's subtree.
std::int64_t get_cell_row_id(std::string_view node, std::size_t cell_index) {
    ByteReader in(sqlite_format::get_cell(node, cell_index));
    if (node.front() == sqlite_format::kTableInteriorType) {
        in.read_bytes(4);
    } else {
        sqlite_format::read_varint(in);
    }
    return static_cast<std::int64_t>(sqlite_format::read_varint(in));
}

/// Returns the number of cells of `node` whose row id is at most `row_id`.
std::size_t count_cells_up_to(std::string_view node, std::int64_t row_id) {
    std::size_t low = 0;
    for (std::size_t high = sqlite_format::get_cell_count(node); low < high;) {
        const std::size_t middle = (low + high) / 2;
        get_cell_row_id(node, middle) <= row_id ? low = middle + 1 : high = middle;
    }
    return low;
}

/// The child after the last cell is in the header of `node`.
std::uint32_t get_child_block_number(std::string_view node, std::size_t child_index) {
    constexpr std::size_t kLastChildOffset = 8;
    ByteReader in(child_index < sqlite_format::get_cell_count(node)
                      ? sqlite_format::get_cell(node, child_index)
                      : node.substr(kLastChildOffset));
    return static_cast<std::uint32_t>(sqlite_format::read_big_endian(in, 4));
}

}  // namespace

std::string_view BTreeReader::find_page(std::int64_t row_id) {
    std::string_view page;
    try {
        search_subtree(root_block_number_, row_id, 0, page);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::damaged) throw;
    }
    return page;
}

bool BTreeReader::search_subtree(std::uint32_t block_number, std::int64_t row_id, int depth,
                                 std::string_view& page) {
    constexpr int kMaxDepth =
        8;  // Ends a cycle. A valid tree of this depth would exceed SQLite's size limit.
    if (depth > kMaxDepth) throw_decode_error();
    const std::string_view node = read_node(block_number, depth);
    const std::size_t cell_count = count_cells_up_to(node, row_id);
    if (node.front() == sqlite_format::kTableInteriorType) {
        const std::uint32_t child = get_child_block_number(node, cell_count);
        const std::uint32_t previous_child =
            cell_count == 0 ? 0 : get_child_block_number(node, cell_count - 1);
        return search_subtree(child, row_id, depth + 1, page) ||
               (previous_child != 0 && search_subtree(previous_child, row_id, depth + 1, page));
    }
    if (cell_count == 0) return false;
    ByteReader in(sqlite_format::get_cell(node, cell_count - 1));
    const std::uint64_t row_size = sqlite_format::read_varint(in);
    sqlite_format::read_varint(in);  // The row id.
    if (row_size <= sqlite_format::kMaxLocalRowBytes)
        page = sqlite_format::get_page_column(in.read_bytes(row_size));
    return true;
}

std::string_view BTreeReader::read_node(std::uint32_t block_number, int depth) {
    constexpr std::size_t kMaxUpperNodeCount = 512;  // Enough for a table of 500 MB.
    if (const auto found = upper_nodes_.find(block_number); found != upper_nodes_.end())
        return {found->second.data(), kBlockBytes};
    if (leaves_[latest_leaf_index_].number != block_number) latest_leaf_index_ ^= 1;
    CachedBlock& cached = leaves_[latest_leaf_index_];
    if (block_number == 0 || block_number > count_blocks(file_->database_header().get_database_size()))
        throw_decode_error();
    if (cached.number != block_number) {
        cached.number = 0;
        file_->read_block(block_number - 1, cached.bytes);
        const bool is_leaf = cached.bytes.front() == sqlite_format::kTableLeafType;
        if (is_leaf && depth > 1) {
            cached.number = block_number;
        } else if (is_leaf || cached.bytes.front() == sqlite_format::kTableInteriorType) {
            if (upper_nodes_.size() == kMaxUpperNodeCount) upper_nodes_.clear();
            upper_nodes_.emplace(block_number, cached.bytes);
        } else {
            throw_decode_error();
        }
    }
    return {cached.bytes.data(), kBlockBytes};
}

}  // namespace book
