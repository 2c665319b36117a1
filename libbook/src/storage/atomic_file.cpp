#include "storage/atomic_file.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <set>

#include "book/error.hpp"
#include "storage/file_lock.hpp"

namespace book {

namespace {

namespace fs = std::filesystem;

// A staged name ends in two random numbers: one for the process, and one for the file.
constexpr std::size_t kIdDigitCount = 9;

std::string generate_random_id() {
    return std::to_string(100'000'000 + std::random_device{}() % 900'000'000);
}

const std::string& get_process_token() {
    static const std::string token = generate_random_id();
    return token;
}

/// Ensures that the target of a symbolic link is replaced, not the link.
fs::path resolve_symlinks(const fs::path& target) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(target, error), error);
}

fs::path get_lock_path(const fs::path& staged_path) {
    return append_suffix(staged_path, "-lock");
}

/// It has the name of a staged file's lock, so that `remove_stale_files` finds it.
fs::path get_creation_lock_path(const fs::path& target) {
    return get_lock_path(resolve_symlinks(target) += ".staged-" + std::string(2 * kIdDigitCount, '0'));
}

/// Returns the staged paths of `target` whose digits start with `id_prefix` and for which any file exists.
std::set<fs::path> find_staged_paths(const fs::path& target, std::string_view id_prefix = {}) {
    const fs::path stem = resolve_symlinks(target) += ".staged-";
    const std::string prefix = to_utf8(stem.filename());
    std::set<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator sibling(stem.parent_path(), error), end; !error && sibling != end;
         sibling.increment(error)) {
        const std::string name = to_utf8(sibling->path().filename());
        if (!name.starts_with(prefix)) continue;
        const std::string digits = name.substr(prefix.size(), 2 * kIdDigitCount);
        if (digits.size() == 2 * kIdDigitCount && digits.starts_with(id_prefix) &&
            digits.find_first_not_of("0123456789") == std::string::npos)
            paths.insert(fs::path(stem) += digits);
    }
    return paths;
}

void remove_data_files(const fs::path& staged_path) {
    std::error_code ignored;
    for (const char* suffix : {"", "-journal", "-wal", "-shm"})
        fs::remove(append_suffix(staged_path, suffix), ignored);
}

void remove_staged_files(const fs::path& staged_path) {
    remove_data_files(staged_path);
    std::error_code ignored;
    fs::remove(get_lock_path(staged_path), ignored);
}

/// Standard C++ cannot sync a directory, but SQLite's VFS does so when it deletes a file in it.
void sync_directory(const fs::path& staged_path) {
    const fs::path marker = append_suffix(staged_path, "-journal");
    std::ofstream(marker).close();
    sqlite3_vfs* vfs = sqlite3_vfs_find(nullptr);
    vfs->xDelete(vfs, to_utf8(marker).c_str(), 1);
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& target) : target_(resolve_symlinks(target)) {
    std::error_code error;
    if (!fs::is_directory(target_.parent_path(), error)) {
        throw Error(ErrorCode::not_found,
                    "cannot write " + to_utf8(target) + ": its directory does not exist");
    }
    remove_stale_files(target_);
    path_ = fs::path(target_) += ".staged-" + get_process_token() + generate_random_id();
    // If the file system does not support locks, `remove_stale_files` cannot acquire one either.
    lock_ = FileLock::try_acquire(get_lock_path(path_), kFileLockTimeout);
}

void AtomicFile::remove_stale_files(const fs::path& target) {
    for (const fs::path& staged_path : find_staged_paths(target)) {
        if (const std::unique_ptr<FileLock> lock = FileLock::try_acquire(get_lock_path(staged_path), {}))
            remove_data_files(staged_path);
    }
}

void AtomicFile::remove_own_files(const fs::path& target) {
    const std::set<fs::path> staged_paths = find_staged_paths(target, get_process_token());
    std::ranges::for_each(staged_paths, remove_staged_files);
    // A process that is staging a new book holds this lock.
    std::error_code ignored;
    if (!staged_paths.empty()) fs::remove(get_creation_lock_path(target), ignored);
}

std::unique_ptr<FileLock> AtomicFile::lock_creation(const fs::path& target,
                                                    std::chrono::milliseconds timeout) {
    return FileLock::try_acquire(get_creation_lock_path(target), timeout);
}

AtomicFile::~AtomicFile() {
    release();
}

void AtomicFile::replace_target() {
    std::error_code error;
    if (const fs::file_status target_status = fs::status(target_, error); fs::exists(target_status))
        fs::permissions(path_, target_status.permissions(), error);
    fs::rename(path_, target_, error);
    if (error) throw Error(ErrorCode::io, "cannot write " + to_utf8(target_) + ": " + error.message());
    sync_directory(path_);
    release();
}

bool AtomicFile::create_target() {
    std::error_code error;
    fs::create_hard_link(path_, target_, error);
    if (!error) {
        sync_directory(path_);
        release();
    } else if (fs::exists(target_, error) && !fs::is_empty(target_, error)) {
        return false;
    } else {
        replace_target();  // The target is an empty file, or hard links are not supported.
    }
    return true;
}

void AtomicFile::release() noexcept {
    lock_.reset();
    remove_staged_files(path_);
}

}  // namespace book
