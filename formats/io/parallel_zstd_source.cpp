#include "formats/io/parallel_zstd_source.hpp"

#include <oneapi/tbb/task_group.h>
#include <zstd.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "formats/io/decompressing_source.hpp"
#include "formats/parallel/tsan_annotations.hpp"
#include "platform/huge_pages.hpp"

namespace formats {
namespace {

/// The frames of `pzstd -19` have 32 MiB.
constexpr std::size_t kMaxDecodedSegmentBytes = std::size_t{34} << 20;
constexpr std::size_t kMaxCompressedSegmentBytes =
    (kReadAheadBytesPerFrame - kMaxDecodedSegmentBytes) * 2 / 3;

/// Reads `prefix`, and then `rest` unless it is null.
class PrefixedSource final : public ByteSource {
public:
    PrefixedSource(std::string name, std::string_view prefix, ByteSource* rest)
        : ByteSource(std::move(name)), prefix_(prefix), rest_(rest) {}

private:
    std::size_t do_read(std::span<char> buffer) override {
        if (prefix_.empty()) return rest_ != nullptr ? rest_->read(buffer) : 0;
        const std::size_t count = prefix_.copy(buffer.data(), buffer.size());
        prefix_.remove_prefix(count);
        return count;
    }

    std::string_view prefix_;
    ByteSource* rest_;
};

/// Consecutive whole frames or, if `rest` is set, the input from some frame to its end.
class ZstdSegment {
public:
    ZstdSegment(const std::string& name, std::string bytes, ByteSource* rest)
        : bytes_(std::move(bytes)), compressed_(name, bytes_, rest) {}
    ZstdSegment(const ZstdSegment&) = delete;
    ZstdSegment& operator=(const ZstdSegment&) = delete;
    ~ZstdSegment() {
        task_.cancel();
        wait_for_task();
    }

    /// Starts a task that decodes the segment into `buffer`. Precondition: there is no `rest`.
    void decode_ahead(platform::HugePages buffer) {
        buffer_ = std::move(buffer);
        TsanAnnotations::release(this);
        task_.run([this] {
            const TsanAcquireGuard guard(this);
            const std::size_t size =
                ZSTD_decompress(buffer_.get(), kMaxDecodedSegmentBytes, bytes_.data(), bytes_.size());
            if (ZSTD_isError(size) == 0) decoded_ = {buffer_.get(), size};
        });
    }

    std::size_t read(std::span<char> buffer) {
        if (!std::exchange(has_started_, true)) {
            wait_for_task();
            // The stream has no size limit, and reports an error where it occurs.
            if (!decoded_) stream_ = open_zstd_source(compressed_);
        }
        if (!decoded_) return stream_->read(buffer);
        const std::size_t count = decoded_->copy(buffer.data(), buffer.size());
        decoded_->remove_prefix(count);
        return count;
    }

    // Precondition for both: `read` has been called.
    [[nodiscard]] bool has_failed_task() const noexcept { return buffer_ && !decoded_; }
    platform::HugePages take_buffer() noexcept { return std::move(buffer_); }

private:
    void wait_for_task() {
        task_.wait();
        TsanAnnotations::acquire(this);
    }

    std::string bytes_;
    PrefixedSource compressed_;
    std::unique_ptr<ByteSource> stream_;
    platform::HugePages buffer_;
    std::optional<std::string_view> decoded_;  ///< The unread part of `buffer_`, if the task has succeeded.
    bool has_started_ = false;
    tbb::task_group_context context_{tbb::task_group_context::isolated};  // It outlives the caller's task.
    tbb::task_group task_{context_};
};

class ParallelZstdSource final : public ByteSource {
public:
    ParallelZstdSource(ByteSource& compressed, std::size_t frame_count)
        : ByteSource(compressed.name()), compressed_(&compressed), max_segment_count_(frame_count) {}

private:
    std::size_t do_read(std::span<char> buffer) override {
        while (true) {
            while (!has_last_segment_ && segments_.size() < max_segment_count_) add_segment();
            if (segments_.empty()) return 0;
            ZstdSegment& segment = segments_.front();
            if (const std::size_t count = segment.read(buffer); count > 0) return count;
            has_failed_task_ |= segment.has_failed_task();
            if (platform::HugePages free_buffer = segment.take_buffer())
                free_buffer_ = std::move(free_buffer);
            segments_.pop_front();
        }
    }

    void add_segment() {
        const std::size_t size = has_failed_task_ ? 0 : read_frames();
        std::string bytes = std::move(pending_);
        pending_.clear();
        if (size == 0) {
            has_last_segment_ = true;
            if (has_failed_task_ || !bytes.empty())
                segments_.emplace_back(name(), std::move(bytes), compressed_);
            return;
        }
        pending_ = bytes.substr(size);
        bytes.resize(size);
        ZstdSegment& segment = segments_.emplace_back(name(), std::move(bytes), nullptr);
        // The first segment is needed at once, so it is read as a stream.
        if (segments_.size() == 1) return;
        segment.decode_ahead(free_buffer_ ? std::move(free_buffer_)
                                          : platform::allocate_huge_pages(kMaxDecodedSegmentBytes));
    }

    /// Reads until `pending_` starts with enough whole frames for a task, and returns their size. Returns 0
    /// at the end of the input, and if the next frame is too large or invalid.
    std::size_t read_frames() {
        constexpr std::size_t kReadBytes = std::size_t{256} << 10;
        pending_.reserve(kMaxCompressedSegmentBytes + kReadBytes);  // Takes no memory until it is used.
        std::size_t size = 0;
        while (size < kReadBytes) {
            const std::string_view rest = std::string_view(pending_).substr(size);
            const unsigned long long content_size = ZSTD_getFrameContentSize(rest.data(), rest.size());
            if (content_size > kMaxDecodedSegmentBytes && content_size < ZSTD_CONTENTSIZE_ERROR) break;
            if (const std::size_t frame_size = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
                ZSTD_isError(frame_size) == 0) {
                size += frame_size;
                continue;
            }
            const std::size_t old_size = pending_.size();
            if (old_size >= kMaxCompressedSegmentBytes) break;
            pending_.resize(old_size + kReadBytes);
            pending_.resize(old_size + compressed_->read(std::span(pending_).subspan(old_size)));
            if (pending_.size() == old_size) break;
        }
        return size;
    }

    ByteSource* compressed_;
    std::size_t max_segment_count_;
    std::string pending_;  ///< Read from `compressed_`, and in no segment yet.
    std::deque<ZstdSegment> segments_;
    platform::HugePages free_buffer_;
    bool has_last_segment_ = false;
    bool has_failed_task_ = false;  ///< Later frames are probably too large as well.
};

}  // namespace

std::unique_ptr<ByteSource> open_parallel_zstd_source(ByteSource& compressed, std::size_t frame_count) {
    return std::make_unique<ParallelZstdSource>(compressed, frame_count);
}

}  // namespace formats
