// LD_PRELOAD interposers for the libc calls that access files outside SQLite's default VFS: books, exports,
// spill files and staged files.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "injector.hpp"

namespace {

template <class Function>
Function* find_libc_function(Function* /*interposer*/, const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// Returns the path of `descriptor`, or an empty string for a standard stream or a non-regular file.
std::string get_file_path(int descriptor) {
    const faults::ReentrancyGuard guard;
    struct stat status{};
    if (descriptor <= STDERR_FILENO || ::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    std::array<char, 4096> name{};
    const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
    return ::readlink(link.c_str(), name.data(), name.size() - 1) > 0 ? name.data() : "";
}

/// Returns true, and sets errno, if this call must fail.
bool inject_fault(const char* operation, const std::string& files,
                  const std::function<void()>& partial_write = {}) {
    if (faults::ReentrancyGuard::is_active() || files.empty()) return false;
    const faults::FaultAction action = faults::select_fault_action(operation, files, partial_write);
    if (action == faults::FaultAction::proceed) return false;
    errno = action == faults::FaultAction::full ? ENOSPC : EIO;
    return true;
}

bool is_book_path(std::string_view path) {
    return path.substr(path.rfind('/') + 1).contains(".book");
}

/// Like `inject_fault`, for calls that are also made on input files, whose errors are not under test here.
bool inject_book_fault(const char* operation, int descriptor) {
    if (faults::ReentrancyGuard::is_active()) return false;
    const std::string path = get_file_path(descriptor);
    return is_book_path(path) && inject_fault(operation, path);
}

}  // namespace

extern "C" {

ssize_t write(int descriptor, const void* bytes, std::size_t size) {
    const auto call = [&](std::size_t count) {
        return find_libc_function(write, "write")(descriptor, bytes, count);
    };
    return inject_fault("write", get_file_path(descriptor), [&] { call(size / 2); }) ? -1 : call(size);
}

ssize_t pwrite(int descriptor, const void* bytes, std::size_t size, off_t offset) {
    const auto call = [&](std::size_t count) {
        return find_libc_function(pwrite, "pwrite")(descriptor, bytes, count, offset);
    };
    std::string fields = get_file_path(descriptor);
    if (!fields.empty()) fields += '\t' + std::to_string(offset);
    return inject_fault("write", fields, [&] { call(size / 2); }) ? -1 : call(size);
}

int fsync(int descriptor) {
    return inject_fault("sync", get_file_path(descriptor)) ? -1 : 0;
}

int fdatasync(int descriptor) {
    return fsync(descriptor);
}

ssize_t pread(int descriptor, void* bytes, std::size_t size, off_t offset) {
    return inject_book_fault("read", descriptor)
               ? -1
               : find_libc_function(pread, "pread")(descriptor, bytes, size, offset);
}

int ftruncate(int descriptor, off_t size) noexcept {
    return inject_book_fault("truncate", descriptor)
               ? -1
               : find_libc_function(ftruncate, "ftruncate")(descriptor, size);
}

int fstat(int descriptor, struct stat* status) noexcept {
    return inject_book_fault("size", descriptor) ? -1 : ::fstatat(descriptor, "", status, AT_EMPTY_PATH);
}

int fcntl(int descriptor, int command, ...) {
    std::va_list arguments;
    va_start(arguments, command);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    const bool is_lock = command == F_OFD_SETLK && static_cast<struct flock*>(argument)->l_type != F_UNLCK;
    return is_lock && inject_book_fault("lock", descriptor)
               ? -1
               : find_libc_function(fcntl, "fcntl")(descriptor, command, argument);
}

int open(const char* file, int flags, ...) {
    const bool creates_file = (flags & O_CREAT) != 0;
    std::va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = creates_file || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return is_book_path(file) && inject_fault(creates_file ? "create" : "open", file)
               ? -1
               : ::openat(AT_FDCWD, file, flags, mode);
}

int rename(const char* from, const char* to) noexcept {
    return inject_fault("rename", std::string(from) + '\t' + to)
               ? -1
               : find_libc_function(rename, "rename")(from, to);
}

int link(const char* from, const char* to) noexcept {
    return inject_fault("link", std::string(from) + '\t' + to) ? -1
                                                               : find_libc_function(link, "link")(from, to);
}

int remove(const char* file) noexcept {
    const bool exists = ::access(file, F_OK) == 0;
    return exists && inject_fault("delete", file) ? -1 : find_libc_function(remove, "remove")(file);
}

}  // extern "C"
