#include "platform/private_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace platform {
namespace {

[[noreturn]] void throw_write_error(int error, const std::filesystem::path& path) {
    throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void create_private_directories(const std::filesystem::path& directory) {
    std::error_code ignored_error;  // `mkdir` reports it.
    if (!directory.has_relative_path() || std::filesystem::exists(directory, ignored_error)) return;
    create_private_directories(directory.parent_path());
    if (::mkdir(directory.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_write_error(errno, directory);
}

}  // namespace

std::filesystem::path get_state_directory() {
    const auto get_path = [](const char* name) {
        const char* value = std::getenv(name);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    if (auto directory = get_path("XDG_STATE_HOME"); directory.is_absolute()) return directory;
    if (const auto home = get_path("HOME"); home.is_absolute()) return home / ".local" / "state";
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory),
                            "neither XDG_STATE_HOME nor HOME is an absolute path");
}

std::optional<std::string> read_private_file(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a FIFO would block.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    struct stat status{};
    const bool is_private = ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                            status.st_uid == ::geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
    std::array<char, 4096> buffer{};
    const ssize_t size = is_private ? ::read(descriptor, buffer.data(), buffer.size()) : -1;
    ::close(descriptor);
    if (size < 0) return std::nullopt;
    return std::string(buffer.data(), static_cast<std::size_t>(size));
}

void write_private_file(const std::filesystem::path& path, std::string_view text, IfExists if_exists) {
    create_private_directories(path.parent_path());
    std::string temporary_path = path.string() + "-XXXXXX";
    const int descriptor = ::mkostemp(temporary_path.data(), O_CLOEXEC);  // The mode is 0600.
    if (descriptor < 0) throw_write_error(errno, path);
    const auto publish = [&] {
        if (if_exists == IfExists::replace) return std::rename(temporary_path.c_str(), path.c_str()) == 0;
        return ::link(temporary_path.c_str(), path.c_str()) == 0 || errno == EEXIST;
    };
    errno = ENOSPC;  // A partial write sets no error.
    const bool is_written = ::write(descriptor, text.data(), text.size()) == std::ssize(text) && publish();
    const int error = errno;
    ::close(descriptor);
    ::unlink(temporary_path.c_str());
    if (!is_written) throw_write_error(error, path);
}

}  // namespace platform
