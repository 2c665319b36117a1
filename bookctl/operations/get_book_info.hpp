#pragma once

#include <filesystem>

#include "selection/selection.hpp"
#include "storage/statistics.hpp"

namespace bookctl {

struct BookInfo {
    int format_version;
    std::uint64_t file_size;
    book::BookStatistics statistics;
    book::ResolvedSettings settings;  ///< The book's defaults.
    bool stores_games;
};

/// Reads the whole book at `path`.
BookInfo get_book_info(const std::filesystem::path& path);

}  // namespace bookctl
