#pragma once

#include <cstddef>
#include <filesystem>

namespace formats {

inline constexpr std::size_t kDefaultMemoryBytes = std::size_t{1} << 30;

/// The resources of a traversal of a whole book. They do not affect its result.
struct MemoryLimit {
    std::size_t bytes = kDefaultMemoryBytes;  ///< For the whole process.
    /// Receives the data that does not fit, in unlinked files. If empty, that of the system.
    std::filesystem::path temporary_directory{};

    /// Returns a limit whose temporary files are in the directory of `path`.
    static MemoryLimit spill_next_to(const std::filesystem::path& path, std::size_t bytes) {
        return {bytes, std::filesystem::absolute(path).parent_path()};
    }
};

}  // namespace formats
