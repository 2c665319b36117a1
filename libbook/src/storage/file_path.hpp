#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "book/error.hpp"

namespace book {

/// SQLite takes file names in UTF-8 on every system.
inline std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

inline std::filesystem::path append_suffix(std::filesystem::path path, std::string_view suffix) {
    return path += suffix;
}

/// Returns the code for a failure to resolve or open a path.
inline ErrorCode classify_path_error(std::error_code error) noexcept {
    return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory
               ? ErrorCode::not_found
               : ErrorCode::io;
}

// In these functions, `name` is the file's name as the user gave it.
inline Error make_read_only_error(const std::string& name) {
    return {ErrorCode::read_only, name + " or its directory is read-only"};
}

inline Error make_busy_error(const std::string& name) {
    return {ErrorCode::busy, name + " is locked by another process; try again later"};
}

inline Error make_full_disk_error(const std::string& name) {
    return {ErrorCode::io, name + ": the disk is full; the change was not stored"};
}

inline Error make_corruption_error(const std::string& name, const std::string& detail) {
    return {ErrorCode::damaged, name + " is corrupt: " + detail};
}

}  // namespace book
