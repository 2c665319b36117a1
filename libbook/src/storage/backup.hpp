#pragma once

#include <cstdint>
#include <filesystem>

namespace book {

/// Copies one committed state of the book at `source` to `target`, atomically and without blocking writers.
/// Returns the size of the copy in bytes. Throws `Error`, and leaves `target` unchanged, if the copy fails
/// `check_integrity`, or if `replaces_target` is not set and a non-empty file is at `target`.
std::uint64_t copy_book(const std::filesystem::path& source, const std::filesystem::path& target,
                        bool replaces_target);

}  // namespace book
