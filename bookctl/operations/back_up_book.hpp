#pragma once

#include <cstdint>
#include <filesystem>

namespace bookctl {

struct BackupOptions {
    std::filesystem::path path{};
    std::filesystem::path target{};
    bool force = false;  ///< Allows an existing `target`, unless it is the book itself or is write-protected.
};

struct BackupResult {
    std::uint64_t byte_count = 0;
};

/// Writes a verified copy of one state of a book, which other programs may be reading and writing.
BackupResult back_up_book(const BackupOptions& options);

}  // namespace bookctl
