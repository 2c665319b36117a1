#pragma once

// Books of format version 1 are in SQLite's WAL mode. SQLite cannot read their `-wal` file without creating
// and modifying files, so it is parsed here.

#include <map>

#include "storage/file_header.hpp"

namespace book {

/// Returns the newest committed contents of each block in `wal_file`, by block index. Like SQLite's
/// recovery, it stops at the first invalid frame.
std::map<std::uint32_t, Block> read_wal_blocks(const SystemFile& wal_file);

}  // namespace book
