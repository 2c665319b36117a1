#pragma once

// Line-oriented I/O on file descriptors, with absolute deadlines.

#include <optional>
#include <string>
#include <string_view>

#include "platform/clock.hpp"

namespace platform {

/// Splits the input from a descriptor into lines. Does not own the descriptor.
class LineReader {
public:
    static constexpr std::size_t kMaxLineLength = 1 << 20;

    explicit LineReader(int descriptor) noexcept : descriptor_(descriptor) {}

    /// Returns the next buffered line, without its LF or CRLF. It is valid until the next `wait_for_input`. A
    /// line longer than `kMaxLineLength` is returned in several parts.
    std::optional<std::string_view> next_line() noexcept;
    /// Whether the end of the input was reached. `next_line` may still return buffered lines.
    [[nodiscard]] bool is_closed() const noexcept { return closed_; }

    /// Blocks until this reader or `other` has buffered more input or is closed, or until `deadline`.
    void wait_for_input(Deadline deadline, LineReader* other = nullptr);

private:
    void fill_buffer();

    int descriptor_;
    std::string buffer_;
    std::size_t read_offset_ = 0;
    bool closed_ = false;
};

/// Returns false if a write fails or `text` is incomplete at `deadline`. `deadline` applies only to a
/// non-blocking `descriptor`.
bool write_text(int descriptor, std::string_view text, Deadline deadline = kNoDeadline) noexcept;

}  // namespace platform
