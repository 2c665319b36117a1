#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "storage/database.hpp"

namespace book {

/// A lock between processes and threads on an empty file, which exists only while the lock is held. It uses
/// SQLite's locking, which is portable and is released when a process dies. The next holder removes a stale
/// file.
class FileLock {
public:
    /// Returns null if the lock is still held after `timeout`, or if the file cannot be created or locked.
    static std::unique_ptr<FileLock> try_acquire(const std::filesystem::path& path,
                                                 std::chrono::milliseconds timeout);

    FileLock(std::filesystem::path path, Database database)
        : path_(std::move(path)), database_(std::move(database)) {}
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    std::filesystem::path path_;
    std::optional<Database> database_;
};

/// A running holder releases the lock much sooner. The timeout keeps a suspended one from blocking others.
inline constexpr std::chrono::seconds kFileLockTimeout{10};

}  // namespace book
