#include "storage/system_file.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <thread>

#include "storage/file_path.hpp"

namespace book {
namespace {

std::error_code get_system_error() noexcept {
#ifdef _WIN32
    return {static_cast<int>(GetLastError()), std::system_category()};
#else
    return {errno, std::system_category()};
#endif
}

/// Throws the error of the last system call unless `has_succeeded`.
void check_system_call(bool has_succeeded, const char* action, const std::string& name) {
    if (has_succeeded) return;
    const std::error_code error = get_system_error();
    if (error == std::errc::no_space_on_device) throw make_full_disk_error(name);
    throw Error(classify_path_error(error),
                std::string("cannot ") + action + " " + name + ": " + error.message());
}

void check_open(bool has_succeeded, SystemFile::Mode mode, const std::string& name) {
    if (has_succeeded) return;
    const std::error_code error = get_system_error();
    if (mode != SystemFile::Mode::read &&
        (error == std::errc::permission_denied || error == std::errc::operation_not_permitted ||
         error == std::errc::read_only_file_system))
        throw make_read_only_error(name);
    check_system_call(false, "open", name);
}

}  // namespace

std::size_t SystemFile::read(std::uint64_t offset, std::span<char> buffer) const {
    std::size_t total_count = 0;
    while (total_count < buffer.size()) {
        const std::size_t count = read_some(offset + total_count, buffer.subspan(total_count));
        if (count == 0) break;
        total_count += count;
    }
    std::ranges::fill(buffer.subspan(total_count), '\0');
    return total_count;
}

void SystemFile::write(std::uint64_t offset, std::string_view bytes) {
    for (std::size_t count = 0; count < bytes.size();)
        count += write_some(offset + count, bytes.substr(count));
}

bool SystemFile::try_lock(ByteRange range, LockType type, std::chrono::milliseconds timeout) {
    constexpr std::chrono::microseconds kMaxDelay{10'000};
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    for (std::chrono::microseconds delay{100}; !try_lock_once(range, type);
         delay = std::min(2 * delay, kMaxDelay)) {
        if (std::chrono::steady_clock::now() >= deadline) return false;
        std::this_thread::sleep_for(delay);
    }
    return true;
}

#ifdef _WIN32

namespace {

/// Locks on Windows block I/O, so they are placed beyond the end of any file.
constexpr std::uint64_t kLockBaseOffset = std::uint64_t{1} << 62;
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE to_native(std::intptr_t handle) noexcept {
    return reinterpret_cast<HANDLE>(handle);
}

OVERLAPPED to_overlapped(std::uint64_t offset) noexcept {
    OVERLAPPED overlapped{};
    overlapped.Offset = static_cast<DWORD>(offset);
    overlapped.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return overlapped;
}

std::optional<FileStatus> query_status(HANDLE handle) noexcept {
    constexpr std::int64_t kUnixEpochTicks = 116'444'736'000'000'000;  // In units of 100 ns since 1601.
    BY_HANDLE_FILE_INFORMATION info{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(handle, &info) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
        return std::nullopt;
    const auto to_duration = [](LARGE_INTEGER time) {
        return std::chrono::nanoseconds(std::max<std::int64_t>(time.QuadPart - kUnixEpochTicks, 0) * 100);
    };
    return FileStatus{info.dwVolumeSerialNumber,
                      std::uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow,
                      std::uint64_t{info.nFileSizeHigh} << 32 | info.nFileSizeLow,
                      to_duration(times.LastWriteTime), to_duration(times.ChangeTime)};
}

}  // namespace

std::optional<FileStatus> find_file_status(const std::filesystem::path& path) noexcept {
    HANDLE handle =
        CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, kShareAll, nullptr, OPEN_EXISTING, 0, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return std::nullopt;
    const std::optional<FileStatus> status = query_status(handle);
    CloseHandle(handle);
    return status;
}

std::uint64_t SystemFile::get_process_id() noexcept {
    return GetCurrentProcessId();
}

SystemFile::SystemFile(const std::filesystem::path& path, Mode mode, std::string name)
    : name_(std::move(name)) {
    handle_ = reinterpret_cast<std::intptr_t>(
        CreateFileW(path.c_str(), mode == Mode::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE, kShareAll,
                    nullptr, mode == Mode::read || mode == Mode::write ? OPEN_EXISTING : CREATE_NEW,
                    mode == Mode::temporary ? FILE_FLAG_DELETE_ON_CLOSE : FILE_ATTRIBUTE_NORMAL, nullptr));
    check_open(handle_ != kNoHandle, mode, name_);
}

SystemFile::~SystemFile() {
    if (handle_ != kNoHandle) CloseHandle(to_native(handle_));
}

FileStatus SystemFile::get_status() const {
    const std::optional<FileStatus> status = query_status(to_native(handle_));
    check_system_call(status.has_value(), "read", name_);
    return *status;
}

std::size_t SystemFile::read_some(std::uint64_t offset, std::span<char> buffer) const {
    OVERLAPPED position = to_overlapped(offset);
    DWORD count = 0;
    check_system_call(
        ReadFile(to_native(handle_), buffer.data(), static_cast<DWORD>(buffer.size()), &count, &position) ||
            GetLastError() == ERROR_HANDLE_EOF,
        "read", name_);
    return count;
}

std::size_t SystemFile::write_some(std::uint64_t offset, std::string_view bytes) {
    OVERLAPPED position = to_overlapped(offset);
    DWORD count = 0;
    check_system_call(
        WriteFile(to_native(handle_), bytes.data(), static_cast<DWORD>(bytes.size()), &count, &position),
        "write", name_);
    return count;
}

void SystemFile::truncate(std::uint64_t size) {
    FILE_END_OF_FILE_INFO info{};
    info.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    check_system_call(SetFileInformationByHandle(to_native(handle_), FileEndOfFileInfo, &info, sizeof info),
                      "truncate", name_);
}

void SystemFile::sync() {
    check_system_call(FlushFileBuffers(to_native(handle_)), "sync", name_);
}

bool SystemFile::try_lock_once(ByteRange range, LockType type) {
    OVERLAPPED position = to_overlapped(kLockBaseOffset + range.offset);
    DWORD flags = LOCKFILE_FAIL_IMMEDIATELY;
    if (type == LockType::exclusive) flags |= LOCKFILE_EXCLUSIVE_LOCK;
    if (LockFileEx(to_native(handle_), flags, 0, range.size, 0, &position)) return true;
    check_system_call(GetLastError() == ERROR_LOCK_VIOLATION, "lock", name_);
    return false;
}

void SystemFile::unlock(ByteRange range) noexcept {
    OVERLAPPED position = to_overlapped(kLockBaseOffset + range.offset);
    UnlockFileEx(to_native(handle_), 0, range.size, 0, &position);
}

#else

namespace {

static_assert(sizeof(off_t) == sizeof(std::uint64_t), "compile with -D_FILE_OFFSET_BITS=64");

int to_native(std::intptr_t handle) noexcept {
    return static_cast<int>(handle);
}

template <class Call>
auto retry_on_interrupt(Call call) {
    for (;;) {
        if (const auto result = call(); result >= 0 || errno != EINTR) return result;
    }
}

FileStatus to_file_status(const struct stat& status) noexcept {
    const auto to_duration = [](const timespec& time) {
        return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
    };
#ifdef __APPLE__
    const std::pair times(status.st_mtimespec, status.st_ctimespec);
#else
    const std::pair times(status.st_mtim, status.st_ctim);
#endif
    return {static_cast<std::uint64_t>(status.st_dev), status.st_ino,
            static_cast<std::uint64_t>(status.st_size), to_duration(times.first), to_duration(times.second)};
}

/// Sets an open file description lock, which conflicts with SQLite's process-owned locks too.
bool set_lock(int descriptor, SystemFile::ByteRange range, short type) noexcept {
    struct flock lock{};
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    lock.l_start = range.offset;
    lock.l_len = range.size;
    return retry_on_interrupt([&] { return ::fcntl(descriptor, F_OFD_SETLK, &lock); }) == 0;
}

}  // namespace

std::optional<FileStatus> find_file_status(const std::filesystem::path& path) noexcept {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return to_file_status(status);
}

std::uint64_t SystemFile::get_process_id() noexcept {
    return static_cast<std::uint64_t>(::getpid());
}

SystemFile::SystemFile(const std::filesystem::path& path, Mode mode, std::string name)
    : name_(std::move(name)) {
    // With `O_NONBLOCK`, a FIFO at the path fails at the first read instead of blocking here.
    int flags = O_CLOEXEC | O_NONBLOCK | (mode == Mode::read ? O_RDONLY : O_RDWR);
    if (mode == Mode::create || mode == Mode::temporary) flags |= O_CREAT | O_EXCL;
    int descriptor = retry_on_interrupt(
        [&] { return ::open(path.c_str(), flags, mode == Mode::temporary ? 0600 : 0666); });
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        // The host has closed a standard stream, and its output must not overwrite the book.
        const int standard_descriptor = descriptor;
        descriptor = ::fcntl(standard_descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        ::close(standard_descriptor);
    }
    check_open(descriptor >= 0, mode, name_);
    handle_ = descriptor;
    if (mode == Mode::temporary) ::unlink(path.c_str());
}

SystemFile::~SystemFile() {
    if (handle_ != kNoHandle) ::close(to_native(handle_));
}

FileStatus SystemFile::get_status() const {
    struct stat status{};
    check_system_call(::fstat(to_native(handle_), &status) == 0, "read", name_);
    return to_file_status(status);
}

std::size_t SystemFile::read_some(std::uint64_t offset, std::span<char> buffer) const {
    const ssize_t count = retry_on_interrupt([&] {
        return ::pread(to_native(handle_), buffer.data(), buffer.size(), static_cast<off_t>(offset));
    });
    check_system_call(count >= 0, "read", name_);
    return static_cast<std::size_t>(count);
}

std::size_t SystemFile::write_some(std::uint64_t offset, std::string_view bytes) {
    const ssize_t count = retry_on_interrupt(
        [&] { return ::pwrite(to_native(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
    check_system_call(count > 0, "write", name_);
    return static_cast<std::size_t>(count);
}

void SystemFile::truncate(std::uint64_t size) {
    check_system_call(
        retry_on_interrupt([&] { return ::ftruncate(to_native(handle_), static_cast<off_t>(size)); }) == 0,
        "truncate", name_);
}

void SystemFile::sync() {
#ifdef __APPLE__
    check_system_call(::fsync(to_native(handle_)) == 0, "sync", name_);
#else
    check_system_call(::fdatasync(to_native(handle_)) == 0, "sync", name_);
#endif
}

bool SystemFile::try_lock_once(ByteRange range, LockType type) {
    if (set_lock(to_native(handle_), range, type == LockType::shared ? F_RDLCK : F_WRLCK)) return true;
    check_system_call(errno == EAGAIN || errno == EACCES, "lock", name_);
    return false;
}

void SystemFile::unlock(ByteRange range) noexcept {
    if (!is_inherited()) set_lock(to_native(handle_), range, F_UNLCK);
}

#endif

}  // namespace book
