#include "storage/database.hpp"

#include <sqlite3.h>

#include <cassert>
#include <climits>
#include <exception>
#include <system_error>

#include "book/error.hpp"

namespace book {

void Database::Closer::operator()(sqlite3* handle) const noexcept {
    sqlite3_close_v2(handle);
}

Database::Database(const std::string& location, int flags, std::string name, const char* vfs_name)
    : name_(std::move(name)) {
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(location.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, vfs_name);
    handle_.reset(handle);
    check_status(status);
}

void Database::set_busy_timeout(std::chrono::milliseconds timeout) {
    assert(timeout.count() >= 0 && timeout.count() <= INT_MAX);
    check_status(sqlite3_busy_timeout(handle(), static_cast<int>(timeout.count())));
}

void Database::execute(const std::string& sql) {
    check_status(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::query_integer(const std::string& sql) {
    Statement statement(*this, sql);
    return statement.step() ? statement.get_integer(0) : 0;
}

bool Database::has_unknown_write_version() const {
    constexpr sqlite3_int64 kWriteVersionOffset = 18;
    constexpr unsigned char kWalVersion = 2;
    sqlite3_file* file = nullptr;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    unsigned char version = 0;
    return file != nullptr && file->pMethods != nullptr &&
           file->pMethods->xRead(file, &version, 1, kWriteVersionOffset) == SQLITE_OK &&
           version > kWalVersion;
}

bool Database::is_in_transaction() const noexcept {
    return sqlite3_get_autocommit(handle()) == 0;
}

void Database::check_status(int status) const {
    if (status != SQLITE_OK) throw_error(status);
}

void Database::rethrow_vfs_exception() const {
    std::exception_ptr exception;
    if (handle_) sqlite3_file_control(handle(), "main", kTakeExceptionOpcode, &exception);
    if (exception) std::rethrow_exception(exception);
}

void Database::throw_error(int status) const {
    const std::string reason = sqlite3_errmsg(handle());
    rethrow_vfs_exception();
    switch (status) {
        case SQLITE_NOMEM: throw std::bad_alloc();
        case SQLITE_NOTADB:
            throw Error(ErrorCode::not_a_book,
                        name_ +
                            " is not a book made by bookctl or libbook; `bookctl import NEW.book FILE` makes "
                            "one from PGN, Polyglot, ChessBase or Arena");
        case SQLITE_CORRUPT:
        case SQLITE_CONSTRAINT:
        case SQLITE_ERROR:  // The statements are fixed, so only a corrupt schema can make them fail.
            throw_corruption_error(reason);
        case SQLITE_READONLY:
        case SQLITE_PERM: throw make_read_only_error(name_);
        case SQLITE_BUSY:
        case SQLITE_LOCKED: throw make_busy_error(name_);
        case SQLITE_FULL: throw make_full_disk_error(name_);
        default: {
            const int system_error_number = sqlite3_system_errno(handle());
            throw Error(ErrorCode::io,
                        name_ + ": " + reason +
                            (system_error_number == 0
                                 ? ""
                                 : " (" + std::system_category().message(system_error_number) + ")"));
        }
    }
}

void Database::throw_corruption_error(const std::string& detail) const {
    throw make_corruption_error(name_, detail);
}

void Statement::Finalizer::operator()(sqlite3_stmt* handle) const noexcept {
    sqlite3_finalize(handle);
}

Statement::Statement(const Database& database, const std::string& sql) : database_(&database) {
    sqlite3_stmt* handle = nullptr;
    database.check_status(sqlite3_prepare_v2(database.handle(), sql.c_str(), -1, &handle, nullptr));
    handle_.reset(handle);
}

Statement& Statement::bind(int parameter_index, std::int64_t value) {
    database_->check_status(sqlite3_bind_int64(handle_.get(), parameter_index, value));
    return *this;
}

Statement& Statement::bind(int parameter_index, std::string_view blob) {
    database_->check_status(
        sqlite3_bind_blob64(handle_.get(), parameter_index, blob.data(), blob.size(), SQLITE_STATIC));
    return *this;
}

bool Statement::step() {
    const int status = sqlite3_step(handle_.get());
    if (status == SQLITE_ROW) return true;
    reset();  // This keeps the error message of the step.
    if (status != SQLITE_DONE) database_->check_status(status);
    return false;
}

void Statement::try_execute() noexcept {
    sqlite3_step(handle_.get());
    reset();
}

void Statement::reset() noexcept {
    sqlite3_reset(handle_.get());
}

std::int64_t Statement::get_integer(int column) const noexcept {
    return sqlite3_column_int64(handle_.get(), column);
}

std::string_view Statement::get_bytes(int column) const noexcept {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    if (data == nullptr) return {};
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

}  // namespace book
