#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "storage/commit_log.hpp"

namespace book {

/// The committed state of the book at a path as a sequence of blocks, with the changes of at most one write
/// transaction on top. It follows the path when the file is replaced, and holds a lock only in a transaction.
/// The `begin` functions return true if the state may have changed, so that cached blocks are invalid.
class BookFile {
public:
    /// `name` appears in error messages. Precondition: `path` is absolute.
    BookFile(std::filesystem::path path, std::string name);
    BookFile(const BookFile&) = delete;
    BookFile& operator=(const BookFile&) = delete;
    ~BookFile() { end_transaction(); }

    /// Keeps the current state readable until `end_transaction`. Writers still commit meanwhile.
    bool begin_read(std::chrono::milliseconds timeout);
    /// Takes no lock, and usually costs one `stat`. `read_block` throws if the file has changed since.
    bool begin_optimistic_read();
    /// Waits for other writers. Within a read transaction, it throws if one of them has committed.
    bool begin_write(std::chrono::milliseconds timeout);
    /// Makes the written blocks durable. If `continues_reading`, the transaction becomes a read transaction.
    void commit(bool has_new_moves, bool continues_reading);
    /// Releases all locks, and discards uncommitted blocks.
    void end_transaction() noexcept;

    [[nodiscard]] const ContentIds& content_ids() const noexcept { return content_ids_; }
    /// In bytes. It can include unused blocks after the end of the database.
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
    /// The header of the database, without the log fields and WAL mode.
    [[nodiscard]] const FileHeader& database_header() const noexcept { return database_header_; }
    /// Blocks after the end of the file read as zeros. Throws if another program has overwritten the file.
    void read_block(std::uint32_t block_index, Block& block) const;
    // These two require a write transaction.
    void write_block(std::uint32_t block_index, const Block& block);
    void resize(std::uint64_t size) noexcept { size_ = size; }

private:
    /// Opens the file that is at the path now, if it is another one, and returns that file's status.
    FileStatus follow_path();
    void reopen_file();
    bool refresh_state(const FileStatus& status);
    void wait_for_complete_file() const;
    void load_state();
    void load_logs();
    void lock_writer(std::chrono::milliseconds timeout);
    void lock_reader(std::chrono::milliseconds timeout);
    void unlock_reader() noexcept;
    void unlock_writer() noexcept;
    void check_path_unchanged() const;
    /// Returns whether the file still has the blocks of the loaded state.
    [[nodiscard]] bool is_state_readable() const;
    /// Fills `buffer` from the block `location` of the file, and throws unless it is from the loaded state.
    /// The first block must be complete. Returns the number of bytes from the file.
    std::size_t read_validated(std::uint64_t location, std::span<char> buffer) const;
    /// Reads a block that is at its final offset. In a scan, it reads the following ones too.
    void read_unlogged_block(std::uint32_t block_index, Block& block) const;

    std::filesystem::path path_;
    SystemFile file_;  ///< Read-only.
    FileStatus opened_status_;
    bool has_reader_lock_ = false;

    // The committed state.
    std::optional<FileStatus> status_;   ///< Empty if the state must be reloaded.
    bool is_status_conclusive_ = false;  ///< Any later write changes the status.
    FileHeader file_header_;
    FileHeader database_header_;
    ContentIds content_ids_;
    std::uint64_t size_ = 0;
    LogIndex log_;
    std::filesystem::path wal_path_;  ///< Empty unless the file is in WAL mode.
    std::optional<FileStatus> wal_status_;
    std::map<std::uint32_t, Block> wal_blocks_;

    /// Valid within one transaction.
    struct ReadAhead {
        std::uint32_t last_index = 0;
        int ascending_count = 0;  ///< Consecutive reads that closely followed the previous one.
        std::uint32_t first_index = 0;
        std::size_t block_count = 0;
    };
    mutable ReadAhead read_ahead_;
    mutable std::string read_ahead_buffer_;

    // The write transaction. Each opens the file anew, so that forked processes do not share its lock.
    std::optional<SystemFile> writable_file_;
    std::optional<BlockBuffer> modified_blocks_;
};

}  // namespace book
