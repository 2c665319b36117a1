#include "platform/permissions.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace platform {

bool is_write_protected(const std::filesystem::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return false;
    return (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
           (::access(path.c_str(), W_OK) != 0 && errno == EACCES);
}

}  // namespace platform
