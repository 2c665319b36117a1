#include "storage/connection.hpp"

#include <sqlite3.h>

#include "book/error.hpp"
#include "storage/book_vfs.hpp"
#include "storage/staged_file.hpp"

namespace book {

namespace fs = std::filesystem;

namespace {

/// SQLite creates the file of a database without a location only when its page cache overflows.
Database open_temporary_database(const std::string& name) {
    Database database("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, name);
    database.execute("PRAGMA cache_size = -65536; PRAGMA journal_mode = MEMORY");  // The size is in KiB.
    return database;
}

}  // namespace

Connection::Connection(Database database, const FileFormat& format)
    : database_(std::move(database)), format_(&format), file_version_(format.get_version()) {
    for (const Table table : kAllTables) tables_.emplace_back(database_, table, migration_);
}

Connection::~Connection() = default;

std::unique_ptr<Connection> Connection::open(const fs::path& path, const std::string& name,
                                             const FileFormat& format, bool is_writer) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error)
        throw Error(classify_path_error(error), "cannot open the book " + name + ": " + error.message());
    if (!fs::is_regular_file(status))
        throw Error(ErrorCode::not_a_book, name + " is not a book: it is not a regular file");

    auto file = std::make_unique<BookFile>(path, name);
    auto connection = std::make_unique<Connection>(open_database(*file, name), format);
    connection->file_ = std::move(file);
    connection->is_writer_ = is_writer;
    // Reports a foreign, newer or write-protected file before the caller does any work.
    connection->begin_read(ReadMode::locking, kDefaultBusyTimeout);
    connection->end_transaction();
    if (is_writer) {
        const SystemFile writability_probe(path, SystemFile::Mode::write, name);
        AtomicFile::remove_stale_files(path);
    }
    return connection;
}

void Connection::reopen_database() {
    for (PageTable& table : tables_) table.finalize_statements();
    data_version_query_.reset();
    cached_data_version_.reset();
    database_ = open_database(*file_, database_.name());
    if (database_.query_integer("PRAGMA application_id") != FileHeader::kApplicationId)
        database_.throw_error(SQLITE_NOTADB);
    is_database_stale_ = false;
}

void Connection::reload_file_state() {
    cached_data_version_.reset();
    for (PageTable& table : tables_) table.invalidate_file_state(file_.get());
    const std::int64_t version = database_.query_integer("PRAGMA user_version");
    if (version > format_->get_version()) {
        throw Error(ErrorCode::newer_format, database_.name() + " has format version " +
                                                 std::to_string(version) + ", newer than the " +
                                                 std::to_string(format_->get_version()) +
                                                 " that this program reads; upgrade libbook");
    }
    if (version < kFirstFormatVersion)
        database_.throw_corruption_error("its format version is not a positive number");
    file_version_ = static_cast<int>(version);
    migration_ = Migration(*format_, file_version_);
}

std::unique_ptr<Connection> Connection::create_staged(const fs::path& path, const std::string& name,
                                                      const FileFormat& format,
                                                      std::unique_ptr<FileLock> creation_lock) {
    auto staged_file = std::make_unique<AtomicFile>(path);
    auto staged_content = std::make_unique<StagedFile>(staged_file->path(), name);
    Database database = open_database(*staged_content, name);
    // No other process uses the file, and a failure discards it, so it needs no journal. It is
    // written in key order, so it needs only a small cache.
    database.execute(
        "PRAGMA page_size = 4096; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA "
        "synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA cache_size = -512");
    auto connection = std::make_unique<Connection>(std::move(database), format);
    connection->creation_lock_ = std::move(creation_lock);
    connection->staged_file_ = std::move(staged_file);
    connection->staged_content_ = std::move(staged_content);
    connection->create_tables();
    return connection;
}

std::unique_ptr<Connection> Connection::create_in_memory(const std::string& name, const FileFormat& format) {
    auto connection = std::make_unique<Connection>(open_temporary_database(name), format);
    connection->create_tables();
    return connection;
}

std::unique_ptr<Connection> Connection::copy_in_memory() const {
    Database copy = open_temporary_database(database_.name());
    sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", database_.handle(), "main");
    if (backup == nullptr) throw std::bad_alloc();
    sqlite3_backup_step(backup, -1);
    copy.check_status(sqlite3_backup_finish(backup));
    return std::make_unique<Connection>(std::move(copy), *format_);
}

void Connection::write_format_version() {
    database_.execute("PRAGMA user_version = " + std::to_string(format_->get_version()));
}

void Connection::create_tables() {
    database_.execute("BEGIN; PRAGMA application_id = " + std::to_string(FileHeader::kApplicationId));
    write_format_version();
    for (const Table new_table : kAllTables) {
        if (!get_table_info(new_table).is_created_on_write) table(new_table).create();
    }
    commit();
}

void Connection::publish(std::unique_ptr<Connection> connection, bool replaces_file) {
    assert(connection->is_staged());
    const std::string name = connection->database_.name();
    const std::unique_ptr<FileLock> creation_lock = std::move(connection->creation_lock_);
    const std::unique_ptr<AtomicFile> staged_file = std::move(connection->staged_file_);
    {
        const std::unique_ptr<StagedFile> content = std::move(connection->staged_content_);
        connection.reset();
        Block first_block;
        content->read(0, first_block);
        FileHeader header(first_block);
        header.renew_content_ids(/*has_new_moves=*/true);
        header.copy_to(first_block);
        content->write(0, {first_block.data(), first_block.size()});
        content->sync();
    }
    if (replaces_file) {
        staged_file->replace_target();
    } else if (!staged_file->create_target()) {
        throw Error(ErrorCode::busy,
                    "another process created " + name + " concurrently; run the command again");
    }
}

void Connection::begin_read(ReadMode mode, std::chrono::milliseconds busy_timeout) {
    if (transaction_depth_++ > 0) return;
    try {
        if (file_) {
            is_database_stale_ |= mode == ReadMode::optimistic ? file_->begin_optimistic_read()
                                                               : file_->begin_read(busy_timeout);
            if (is_database_stale_) reopen_database();
            // `file_` keeps the state fixed. A transaction of SQLite would not speed up the few reads of a
            // probe.
            if (mode == ReadMode::optimistic && cached_data_version_) return;
        }
        if (!data_version_query_) data_version_query_.emplace(database_, "PRAGMA data_version");
        data_version_query_->step();
        const std::int64_t data_version = data_version_query_->get_integer(0);
        if (cached_data_version_ != data_version) reload_file_state();
        cached_data_version_ = data_version;
    } catch (...) {
        end_transaction();
        throw;
    }
}

void Connection::begin_write(std::chrono::milliseconds busy_timeout) {
    if (!is_writer_) throw make_read_only_error(database_.name());
    ++transaction_depth_;
    try {
        if (file_) {
            is_database_stale_ |= file_->begin_write(busy_timeout);
            if (is_database_stale_) reopen_database();
            // `file_` rolls back by discarding the written blocks. `secure_delete` zeroes replaced pages,
            // whose checksums would still be valid if corruption exposed them.
            database_.execute("PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON");
        } else if (!rollback_statement_) {
            rollback_statement_.emplace(database_, "ROLLBACK");
        }
        database_.execute("BEGIN IMMEDIATE");
        // The version is read under the write lock, so only one of several concurrent writers migrates.
        reload_file_state();
        if (!migration_.empty()) migrate();
    } catch (...) {
        end_transaction();
        throw;
    }
}

void Connection::migrate() {
    for (PageTable& table : tables_) table.migrate();
    write_format_version();
    reload_file_state();
    // The file has the old pages until the commit, so they must not be read directly.
    for (PageTable& table : tables_) table.invalidate_file_state(nullptr);
}

void Connection::commit() {
    database_.execute("COMMIT");
    if (!file_) return;
    bool has_new_moves = false;
    for (const Table move_table : {Table::moves, Table::delta, Table::game_attributes})
        has_new_moves |= table(move_table).take_modified_flag();
    file_->commit(has_new_moves, /*continues_reading=*/transaction_depth_ > 1);
}

void Connection::roll_back() noexcept {
    if (rollback_statement_ && database_.is_in_transaction()) rollback_statement_->try_execute();
}

void Connection::end_transaction() noexcept {
    assert(transaction_depth_ > 0);
    if (--transaction_depth_ > 0) return;
    if (data_version_query_) data_version_query_->reset();
    file_ ? file_->end_transaction() : roll_back();
}

}  // namespace book
