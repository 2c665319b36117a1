#pragma once

// The write-ahead log of a book. It is stored at the end of the book file, so no file operation can separate
// it from its book or pair it with another one. docs/file-format.md specifies the bytes.

#include <map>

#include "book/error.hpp"
#include "storage/block_buffer.hpp"

namespace book {

// Advisory locks. The first two have the offsets of SQLite's RESERVED and SHARED locks.
/// Held exclusively for a whole write transaction.
inline constexpr SystemFile::ByteRange kWriterLock{0x40000001, 1};
/// Shared by the programs that have the book open in WAL mode.
inline constexpr SystemFile::ByteRange kSqliteReaderLock{0x40000002, 510};
/// Shared by read transactions. A checkpoint takes it only to detect them, and holds it for one small write.
inline constexpr SystemFile::ByteRange kReaderLock{0x40000200, 1};

/// The committed blocks that have not yet been copied to their final offsets.
struct LogIndex {
    std::uint32_t database_block_count = 0;
    /// Maps a block index of the database to the block of the file that has its contents.
    std::map<std::uint32_t, std::uint32_t> locations{};
};

/// Returns the index that `header` selects. Precondition: `header.has_log()`.
LogIndex read_log_index(const SystemFile& file, const FileHeader& header);

/// Commits one transaction. The caller holds `kWriterLock`.
class LogWriter {
public:
    /// `header`, `index` and `file_size` describe `file`. The first two are kept up to date.
    LogWriter(SystemFile& file, FileHeader& header, LogIndex& index, std::uint64_t file_size) noexcept
        : file_(&file), header_(&header), index_(&index), file_size_(file_size) {}

    /// Appends `blocks` and a new index, which readers ignore until `commit`.
    void append(const BlockBuffer& blocks, std::uint32_t database_block_count);
    /// Selects the new index, durably. If it throws, the book is in its old state.
    void commit();
    /// Copies the log to its final offsets and removes it, unless a read transaction needs the old blocks.
    /// The book is in its new state whether it completes, returns early or throws.
    void checkpoint();

private:
    void write_log(const BlockBuffer& blocks);
    /// Throws if another program, such as `cp`, has written to the file.
    void check_file_unchanged() const;
    void copy_log_to_database();

    SystemFile* file_;
    FileHeader* header_;
    LogIndex* index_;
    std::uint64_t file_size_;
    LogIndex new_index_;
    std::size_t new_slot_index_ = 0;
    bool is_large_ = false;
};

/// The error for a transaction whose file was replaced, renamed or deleted before the commit.
Error make_replaced_error(const std::string& name);

}  // namespace book
