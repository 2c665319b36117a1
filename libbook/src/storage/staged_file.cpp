#include "storage/staged_file.hpp"

#include <algorithm>
#include <utility>

namespace book {

StagedFile::StagedFile(const std::filesystem::path& path, std::string name)
    : file_(path, SystemFile::Mode::create, std::move(name)) {
    using std::filesystem::perms;
    std::error_code ignored;  // Some file systems have no permissions.
    permissions(path, perms::group_write | perms::others_write, std::filesystem::perm_options::remove,
                ignored);
}

void StagedFile::read(std::uint64_t offset, std::span<char> buffer) {
    if (offset + buffer.size() > tail_offset_) flush_tail();
    file_.read(offset, buffer);
}

void StagedFile::write(std::uint64_t offset, std::string_view bytes) {
    constexpr std::size_t kMaxTailBytes = std::size_t{256} << 10;
    if (offset < tail_offset_) {
        const auto count =
            static_cast<std::size_t>(std::min<std::uint64_t>(bytes.size(), tail_offset_ - offset));
        file_.write(offset, bytes.substr(0, count));
        bytes.remove_prefix(count);
        offset += count;
    }
    if (bytes.empty()) return;
    // SQLite leaves gaps for the pages that are still in its cache.
    const auto offset_in_tail = static_cast<std::size_t>(offset - tail_offset_);
    if (offset_in_tail > tail_.size()) tail_.resize(offset_in_tail);
    tail_.replace(offset_in_tail, bytes.size(), bytes);
    if (tail_.size() < kMaxTailBytes) return;
    flush_tail();
    start_background_sync();
}

void StagedFile::truncate(std::uint64_t size) {
    flush_tail();
    file_.truncate(size);
    tail_offset_ = size;
    synced_size_ = std::min(synced_size_, size);
}

void StagedFile::sync() {
    flush_tail();
    file_.sync();
    // The system may report a write error to only one of two concurrent syncs.
    if (background_sync_.valid()) background_sync_.get();
}

void StagedFile::flush_tail() {
    if (tail_.empty()) return;
    file_.write(tail_offset_, tail_);
    tail_offset_ += tail_.size();
    tail_.clear();
}

void StagedFile::start_background_sync() {
    constexpr std::uint64_t kMinSyncBytes = std::uint64_t{1} << 20;
    if (tail_offset_ - synced_size_ < kMinSyncBytes) return;
    if (background_sync_.valid()) {
        if (background_sync_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        background_sync_.get();
    }
    synced_size_ = tail_offset_;
    // If no thread can be started, the call is deferred to `sync`.
    background_sync_ = std::async(std::launch::async | std::launch::deferred, [this] { file_.sync(); });
}

}  // namespace book
