#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

namespace book {

class FileLock;

/// A temporary path next to `target`, for a file that must appear atomically. A lock file next to it shows
/// that the writing process is alive.
class AtomicFile {
public:
    /// Calls `remove_stale_files` first.
    explicit AtomicFile(const std::filesystem::path& target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// Removes the staged files of `target` whose writers have died.
    static void remove_stale_files(const std::filesystem::path& target);
    /// Removes the staged files of `target` that this process created. For use before an abnormal exit.
    static void remove_own_files(const std::filesystem::path& target);

    /// Serializes the processes that create `target`. Returns null as `FileLock::try_acquire` does.
    static std::unique_ptr<FileLock> lock_creation(const std::filesystem::path& target,
                                                   std::chrono::milliseconds timeout);

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] const std::filesystem::path& target() const noexcept { return target_; }

    // For both functions, the caller must have synced the file. They sync the directory.
    void replace_target();
    /// Returns false, and does nothing, if a non-empty file exists at the target.
    bool create_target();

private:
    void release() noexcept;

    std::filesystem::path target_;
    std::filesystem::path path_;
    std::unique_ptr<FileLock> lock_;
};

}  // namespace book
