#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace formats {

/// Writes at most `buffer.size()` bytes to `buffer` and returns their count, which is 0 only at the end.
using ReadCallback = std::function<std::size_t(std::span<char> buffer)>;

/// A named input stream with lookahead.
class ByteSource {
public:
    explicit ByteSource(std::string name) : name_(std::move(name)) {}
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    virtual ~ByteSource() = default;

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// The total that `read` has returned.
    [[nodiscard]] std::uint64_t bytes_read() const noexcept { return bytes_read_; }

    /// Returns the next `count` bytes, or fewer at the end of the stream, without consuming them.
    std::string_view peek(std::size_t count) {
        while (lookahead_.size() < count) {
            std::string bytes(count - lookahead_.size(), '\0');
            bytes.resize(do_read(bytes));
            if (bytes.empty()) break;
            lookahead_ += bytes;
        }
        return std::string_view(lookahead_).substr(0, count);
    }

    /// Returns the number of bytes written to `buffer`, which is 0 only at the end of the stream.
    std::size_t read(std::span<char> buffer) {
        const std::size_t count =
            lookahead_.empty() ? do_read(buffer) : lookahead_.copy(buffer.data(), buffer.size());
        lookahead_.erase(0, count);
        bytes_read_ += count;
        return count;
    }

    [[nodiscard]] virtual bool can_seek() const { return false; }
    /// `whence` is `SEEK_SET`, `SEEK_CUR` or `SEEK_END`. Returns the new offset, or -1 on failure.
    std::int64_t seek(std::int64_t offset, int whence) {
        if (whence == SEEK_CUR) offset -= static_cast<std::int64_t>(lookahead_.size());
        lookahead_.clear();
        return do_seek(offset, whence);
    }

protected:
    void set_name(std::string name) { name_ = std::move(name); }
    void clear_lookahead() noexcept { lookahead_.clear(); }

private:
    virtual std::size_t do_read(std::span<char> buffer) = 0;
    virtual std::int64_t do_seek(std::int64_t /*offset*/, int /*whence*/) { return -1; }

    std::string name_;
    std::string lookahead_;
    std::uint64_t bytes_read_ = 0;
};

}  // namespace formats
