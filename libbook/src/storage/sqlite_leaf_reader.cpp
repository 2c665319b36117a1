#include "storage/sqlite_leaf_reader.hpp"

#include <unordered_set>

#include "base/bytes.hpp"
#include "book/error.hpp"
#include "storage/file_path.hpp"
#include "storage/sqlite_format.hpp"
#include "storage/store.hpp"

namespace book {
namespace {

/// Returns how many bytes of a row are stored in its leaf. The remainder is in a chain of overflow blocks.
constexpr std::uint64_t compute_local_payload_size(std::uint64_t size) noexcept {
    constexpr std::uint64_t kMaxLocalSize = sqlite_format::kMaxLocalRowBytes;
    constexpr std::uint64_t kMinLocalSize = (kBlockBytes - 12) * 32 / 255 - 23;
    if (size <= kMaxLocalSize) return size;
    const std::uint64_t local_size = kMinLocalSize + (size - kMinLocalSize) % (kBlockBytes - 4);
    return local_size <= kMaxLocalSize ? local_size : kMinLocalSize;
}

}  // namespace

SqliteLeafReader::SqliteLeafReader(const std::filesystem::path& file)
    : raw_file_(file, SystemFile::Mode::read, to_utf8(file)) {
    std::error_code path_error;
    const std::filesystem::path wal_path =
        append_suffix(std::filesystem::canonical(file, path_error), "-wal");
    if (!FileHeader(raw_file_).is_book() && find_file_status(wal_path).value_or(FileStatus{}).size > 0) {
        throw Error(ErrorCode::damaged,
                    "the header of " + to_utf8(file) + " is lost, so the changes in " + to_utf8(wal_path) +
                        " cannot be applied; move that file away to salvage without them");
    }
    try {
        book_file_.emplace(std::filesystem::absolute(file), to_utf8(file)).begin_read(kDefaultBusyTimeout);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::damaged) throw;
        book_file_.reset();
    }
    block_count_ = count_blocks(book_file_ ? book_file_->size() : raw_file_.get_status().size);
}

/// Truncated or unreadable bytes are returned as zeros. A failed read is retried, since it may be transient.
std::string SqliteLeafReader::read_block(std::uint64_t block_number) {
    if (block_number == 0 || block_number > block_count_) throw_decode_error();
    Block block;
    constexpr int kAttemptCount = 2;
    for (int attempt = 0; attempt < kAttemptCount; ++attempt) {
        try {
            if (book_file_) {
                book_file_->read_block(static_cast<std::uint32_t>(block_number - 1), block);
            } else {
                raw_file_.read((block_number - 1) * kBlockBytes, block);
            }
            break;
        } catch (const Error&) {
            block = {};
        }
    }
    return {block.data(), block.size()};
}

std::string SqliteLeafReader::read_cell(std::string_view cell) {
    ByteReader in(cell);
    const std::uint64_t size = sqlite_format::read_varint(in);
    sqlite_format::read_varint(in);  // The row id, which the page repeats.
    std::string row(in.read_bytes(compute_local_payload_size(size)));
    std::unordered_set<std::uint64_t> visited_blocks;
    for (std::string block; row.size() < size;) {
        const std::uint64_t next_block_number = sqlite_format::read_big_endian(in, 4);
        if (!visited_blocks.insert(next_block_number).second) throw_decode_error();
        block = read_block(next_block_number);
        in = ByteReader(block);
        row.append(block, 4, size - row.size());
    }
    return std::string(sqlite_format::get_page_column(row));
}

std::int64_t SqliteLeafReader::read_user_version() {
    constexpr std::size_t kUserVersionOffset = 60;
    const std::string header = read_block(1);
    ByteReader in(std::string_view(header).substr(kUserVersionOffset));
    return static_cast<std::int64_t>(sqlite_format::read_big_endian(in, 4));
}

std::optional<std::vector<std::string>> SqliteLeafReader::read_table_names() {
    // The schema of a book fits in the first block, which is a leaf with one row for each table.
    constexpr std::string_view kPrefix = "CREATE TABLE ";
    const std::string block = read_block(1);
    const std::string_view leaf = std::string_view(block).substr(FileHeader::kSize);
    std::vector<std::string> names;
    for (std::size_t offset = 0; (offset = leaf.find(kPrefix, offset)) != std::string_view::npos;) {
        offset += kPrefix.size();
        names.emplace_back(leaf.substr(offset, leaf.find(' ', offset) - offset));
    }
    if (leaf[0] != sqlite_format::kTableLeafType || names.empty() ||
        names.size() != sqlite_format::get_cell_count(leaf))
        return std::nullopt;
    return names;
}

std::vector<std::string> SqliteLeafReader::read_rows(std::uint64_t block_number) {
    constexpr std::size_t kMaxCellCount = kBlockBytes / 24;
    const std::string bytes = read_block(block_number);
    std::vector<std::string> rows;
    if (bytes[0] != sqlite_format::kTableLeafType) return rows;
    for (std::size_t i = 0; i < std::min(sqlite_format::get_cell_count(bytes), kMaxCellCount); ++i) {
        try {
            rows.push_back(read_cell(sqlite_format::get_cell(bytes, i)));
        } catch (const Error&) {
            continue;  // The other cells may be valid.
        }
    }
    return rows;
}

}  // namespace book
