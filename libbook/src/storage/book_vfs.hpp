#pragma once

// An SQLite VFS whose database file is a `BookFile`. SQLite maintains the B-trees; the `BookFile` does the
// locking and the atomic commit, so SQLite sees no lock, journal or WAL. A new book is a
// `StagedFile`, which needs none of them.

#include "storage/database.hpp"

namespace book {

class BookFile;
class StagedFile;

/// Opens the database in `file`, which must outlive it. `name` appears in error messages.
Database open_database(BookFile& file, const std::string& name);
Database open_database(StagedFile& file, const std::string& name);

}  // namespace book
