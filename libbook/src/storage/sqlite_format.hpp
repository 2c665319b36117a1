#pragma once

// The parts of "Database File Format" in SQLite's documentation that the direct readers of blocks share.

#include "base/bytes.hpp"
#include "storage/file_header.hpp"

namespace book::sqlite_format {

inline constexpr char kTableInteriorType = 0x05;
inline constexpr char kTableLeafType = 0x0d;
/// A larger row continues in overflow blocks.
inline constexpr std::uint64_t kMaxLocalRowBytes = kBlockBytes - 35;

inline std::uint64_t read_big_endian(ByteReader& in, std::size_t byte_count) {
    return decode_big_endian(in.read_bytes(byte_count));
}

inline std::uint64_t read_varint(ByteReader& in) {
    std::uint64_t value = 0;
    for (int count = 0; count < 8; ++count) {
        const auto byte = in.read_fixed<std::uint8_t>();
        value = value << 7 | (byte & 0x7fU);
        if (byte < 0x80) return value;
    }
    return value << 8 | in.read_fixed<std::uint8_t>();
}

/// Returns the number of cells that the header of the B-tree node `block` declares.
/// Precondition for this function and the next: `block` includes the header.
inline std::size_t get_cell_count(std::string_view block) {
    return static_cast<std::size_t>(decode_big_endian(block.substr(3, 2)));
}

/// Returns the bytes from the cell `cell_index` to the end of `block`. Throws `Error` if they are outside it.
inline std::string_view get_cell(std::string_view block, std::size_t cell_index) {
    const std::size_t header_size = block.front() == kTableInteriorType ? 12 : 8;
    ByteReader pointers(block);
    pointers.read_bytes(header_size + 2 * cell_index);
    ByteReader cell(block);
    cell.read_bytes(read_big_endian(pointers, 2));
    return cell.remaining();
}

/// Returns the column `page` of `row`. The key column is the row id, so the page follows the row's header.
inline std::string_view get_page_column(std::string_view row) {
    ByteReader header(row);
    ByteReader in(row);
    in.read_bytes(read_varint(header));
    return in.remaining();
}

}  // namespace book::sqlite_format
