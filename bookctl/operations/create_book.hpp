#pragma once

#include <filesystem>

namespace bookctl {

/// Creates an empty book unless `path` already is a book. Throws `book::Error` if it is another file, or if
/// its extension names a format that cannot be edited.
void create_empty_book(const std::filesystem::path& path);

}  // namespace bookctl
