#include "storage/file_lock.hpp"

#include <sqlite3.h>

#include "book/error.hpp"

namespace book {

std::unique_ptr<FileLock> FileLock::try_acquire(const std::filesystem::path& path,
                                                std::chrono::milliseconds timeout) {
    try {
        for (;;) {
            Database file(to_utf8(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, {});
            file.set_busy_timeout(timeout);
            file.execute("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
            // If the previous holder unlinked the file meanwhile, this lock excludes no other process; retry.
            int has_moved = 0;
            sqlite3_file_control(file.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
            if (has_moved == 0) return std::make_unique<FileLock>(path, std::move(file));
        }
    } catch (const Error&) {
        return nullptr;
    }
}

FileLock::~FileLock() {
    std::error_code error;
    std::filesystem::remove(path_, error);
    database_.reset();
    // Windows cannot remove an open file. For the same reason, this retry cannot affect the next holder.
    if (error) std::filesystem::remove(path_, error);
}

}  // namespace book
