#pragma once

#include <future>
#include <string>

#include "storage/system_file.hpp"

namespace book {

/// A new file that no other process reads until it is published. It combines appends into large writes.
/// Another thread syncs the file while it grows, so that little is left for `sync`.
class StagedFile {
public:
    /// Creates the file. `name` appears in error messages.
    StagedFile(const std::filesystem::path& path, std::string name);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile() = default;

    [[nodiscard]] std::uint64_t size() const noexcept { return tail_offset_ + tail_.size(); }
    /// Fills `buffer`, with zeros after the end of the file.
    void read(std::uint64_t offset, std::span<char> buffer);
    void write(std::uint64_t offset, std::string_view bytes);
    void truncate(std::uint64_t size);
    /// Makes all writes durable. Also throws if an earlier sync has failed.
    void sync();

private:
    void flush_tail();
    void start_background_sync();

    SystemFile file_;
    std::uint64_t tail_offset_ = 0;      ///< The size of `file_`.
    std::string tail_;                   ///< The bytes that follow it.
    std::uint64_t synced_size_ = 0;      ///< When the last background sync began.
    std::future<void> background_sync_;  ///< Its destructor waits, so it must follow `file_`.
};

}  // namespace book
