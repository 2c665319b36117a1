#pragma once

#include "storage/transaction.hpp"

namespace book {

struct TableSalvageResult {
    Table table;
    std::uint64_t record_count = 0;
    /// The fraction of the key space that no valid page covers; exactly 0 if nothing is lost.
    double lost_key_fraction = 0;
};

/// Copies every valid page of the book at `path` into the empty book of `transaction`, for each table whose
/// descriptor has `is_salvaged`. The records of `delta` are written to `moves`, and an older format is
/// migrated. The file is not modified. Throws `Error` if it has no valid page.
std::vector<TableSalvageResult> salvage_book(const std::filesystem::path& path, Transaction& transaction);

}  // namespace book
