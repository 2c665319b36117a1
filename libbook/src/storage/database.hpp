#pragma once

// SQLite behind RAII, with its status codes translated to `Error`.

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "storage/file_path.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace book {

class Database {
public:
    /// A file control with which a VFS reports the `std::exception_ptr` behind its last I/O error.
    static constexpr int kTakeExceptionOpcode = 0x424F4F4B;

    /// `name` appears in error messages. If `vfs_name` is null, SQLite's default VFS is used.
    Database(const std::string& location, int flags, std::string name, const char* vfs_name = nullptr);

    void set_busy_timeout(std::chrono::milliseconds timeout);
    void execute(const std::string& sql);
    /// Returns the first column of the first row, or 0 if there is no row.
    std::int64_t query_integer(const std::string& sql);

    /// SQLite opens such a file read-only, and `PRAGMA integrity_check` does not report it.
    [[nodiscard]] bool has_unknown_write_version() const;
    [[nodiscard]] bool is_in_transaction() const noexcept;
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] sqlite3* handle() const noexcept { return handle_.get(); }

    /// Throws unless `status` is `SQLITE_OK`.
    void check_status(int status) const;
    /// Rethrows an exception that the VFS has stored. Some statements report an I/O error only as a row.
    void rethrow_vfs_exception() const;
    [[noreturn]] void throw_error(int status) const;
    [[noreturn]] void throw_corruption_error(const std::string& detail) const;

private:
    struct Closer {
        void operator()(sqlite3* handle) const noexcept;
    };

    std::unique_ptr<sqlite3, Closer> handle_;
    std::string name_;
};

class Statement {
public:
    Statement(const Database& database, const std::string& sql);

    Statement& bind(int parameter_index, std::int64_t value);
    /// `blob` must outlive the next `step`.
    Statement& bind(int parameter_index, std::string_view blob);
    /// Returns true if a row is available. At the end and on an error, it resets the statement.
    bool step();
    /// Executes the statement and ignores any error.
    void try_execute() noexcept;
    void reset() noexcept;

    [[nodiscard]] std::int64_t get_integer(int column) const noexcept;
    /// Valid until the next `step` or `reset`.
    [[nodiscard]] std::string_view get_bytes(int column) const noexcept;

private:
    struct Finalizer {
        void operator()(sqlite3_stmt* handle) const noexcept;
    };

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, Finalizer> handle_;
};

}  // namespace book
