#include "platform/file_version.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

namespace platform {

std::string get_file_version(const std::filesystem::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return {};
    // Unlike the modification time, the status change time cannot be preserved by `cp -p` or a restore.
#ifdef __APPLE__
    const timespec& change_time = status.st_ctimespec;
#else
    const timespec& change_time = status.st_ctim;
#endif
    return fmt::format("{}.{}.{}.{}.{}", status.st_dev, status.st_ino, status.st_size, change_time.tv_sec,
                       change_time.tv_nsec);
}

}  // namespace platform
