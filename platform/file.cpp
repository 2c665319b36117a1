#include "platform/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace platform {
namespace {

template <class Call>
auto retry_on_eintr(Call call) {
    for (;;) {
        if (const auto result = call(); result >= 0 || errno != EINTR) return result;
    }
}

}  // namespace

File::File(int descriptor, std::string name, const char* operation)
    : descriptor_(descriptor), name_(std::move(name)) {
    if (descriptor_ < 0) throw_system_error(operation);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void File::throw_system_error(const char* operation) const {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), fmt::format("cannot {} {}", operation, name_));
}

File File::open(const std::filesystem::path& path) {
    if (path == "-") return {::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "stdin", "read"};
    return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), path.string(), "read"};
}

File File::create(const std::filesystem::path& path, std::string name) {
    return {::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), std::move(name), "write"};
}

File File::create_temporary(const std::filesystem::path& directory) {
    std::string path = directory / "bookctl-scratch-XXXXXX";
    File file(::mkostemp(path.data(), O_CLOEXEC), "a temporary file in " + directory.string(), "create");
    ::unlink(path.c_str());
    return file;
}

int File::duplicate() const noexcept {
    return ::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
}

std::optional<std::uint64_t> File::size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
}

std::size_t File::read(std::span<char> buffer) {
    const ssize_t count = retry_on_eintr([&] { return ::read(descriptor_, buffer.data(), buffer.size()); });
    if (count < 0) throw_system_error("read");
    return static_cast<std::size_t>(count);
}

void File::read_at(std::uint64_t offset, std::span<char> buffer) const {
    while (!buffer.empty()) {
        const ssize_t count = retry_on_eintr(
            [&] { return ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset)); });
        if (count == 0) errno = EIO;
        if (count <= 0) throw_system_error("read");
        offset += static_cast<std::size_t>(count);
        buffer = buffer.subspan(static_cast<std::size_t>(count));
    }
}

std::int64_t File::seek(std::int64_t offset, int whence) {
    return ::lseek(descriptor_, offset, whence);
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = retry_on_eintr(
            [&] { return ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
        if (count < 0) throw_system_error("write");
        offset += static_cast<std::size_t>(count);
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

void File::sync() {
    if (::fsync(descriptor_) != 0) throw_system_error("write");
}

}  // namespace platform
