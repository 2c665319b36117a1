#pragma once

// An open book file: format detection, creation, publication, transactions and migration.

#include <optional>
#include <vector>

#include "storage/atomic_file.hpp"
#include "storage/book_file.hpp"
#include "storage/file_lock.hpp"
#include "storage/page_table.hpp"
#include "storage/store.hpp"

namespace book {

class StagedFile;

class Connection {
public:
    /// In all factory functions, `name` appears in error messages and `format` must outlive the connection.
    static std::unique_ptr<Connection> open(const std::filesystem::path& path, const std::string& name,
                                            const FileFormat& format, bool is_writer);
    /// Creates an empty book in a temporary file, which `publish` moves to `path`. `creation_lock`
    /// is optional, and is held until then.
    static std::unique_ptr<Connection> create_staged(const std::filesystem::path& path,
                                                     const std::string& name, const FileFormat& format,
                                                     std::unique_ptr<FileLock> creation_lock = nullptr);
    static std::unique_ptr<Connection> create_in_memory(const std::string& name, const FileFormat& format);
    [[nodiscard]] std::unique_ptr<Connection> copy_in_memory() const;
    /// Closes a staged book and moves it to its path. Unless `replaces_file` is set, throws if another book
    /// has appeared there.
    static void publish(std::unique_ptr<Connection> connection, bool replaces_file);

    Connection(Database database, const FileFormat& format);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    [[nodiscard]] Database& database() noexcept { return database_; }
    [[nodiscard]] PageTable& table(Table table) noexcept { return tables_[index(table)]; }
    /// Precondition: the book is neither staged nor in memory.
    [[nodiscard]] const BookFile& file() const noexcept { return *file_; }
    /// All zero for a book that is staged or in memory.
    [[nodiscard]] ContentIds get_content_ids() const noexcept {
        return file_ ? file_->content_ids() : ContentIds{};
    }
    [[nodiscard]] bool is_in_transaction() const noexcept { return transaction_depth_ > 0; }
    [[nodiscard]] bool is_staged() const noexcept { return staged_file_ != nullptr; }
    [[nodiscard]] const FileFormat& format() const noexcept { return *format_; }
    /// The format version that the current transaction sees.
    [[nodiscard]] int file_version() const noexcept { return file_version_; }

    // Transactions can be nested, with at most one write transaction. Cached pages stay valid across read
    // transactions until any connection writes.
    void begin_read(ReadMode mode, std::chrono::milliseconds busy_timeout);
    /// Takes the write lock, and migrates an older book within the transaction.
    void begin_write(std::chrono::milliseconds busy_timeout);
    /// If this throws, the book is in its old state.
    void commit();
    /// Pairs with either `begin` function. The outermost call rolls back uncommitted changes.
    void end_transaction() noexcept;

private:
    void create_tables();
    /// Replaces the SQLite connection, because its cached pages and schema may belong to another file.
    void reopen_database();
    /// Invalidates the cached pages and reads the format version, which another connection may have changed.
    void reload_file_state();
    void write_format_version();
    void migrate();
    void roll_back() noexcept;

    std::unique_ptr<FileLock> creation_lock_;
    std::unique_ptr<AtomicFile> staged_file_;
    std::unique_ptr<StagedFile> staged_content_;  ///< The open file of `staged_file_`.
    std::unique_ptr<BookFile> file_;              ///< Null for a book that is staged or in memory.
    bool is_writer_ = true;
    bool is_database_stale_ = false;  ///< `reopen_database` must succeed before the next transaction.
    Database database_;
    const FileFormat* format_;
    int file_version_;
    Migration migration_;  ///< From `file_version_` to `format_`.
    std::vector<PageTable> tables_;
    /// Holds a read transaction open from its `step` to its `reset`.
    std::optional<Statement> data_version_query_;
    std::optional<std::int64_t> cached_data_version_;
    std::optional<Statement> rollback_statement_;
    int transaction_depth_ = 0;
};

}  // namespace book
