#include "platform/line_pipe.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>

namespace platform {
namespace {

int to_poll_timeout(Deadline deadline) noexcept {
    if (deadline == kNoDeadline) return -1;
    const Milliseconds remaining = std::chrono::ceil<Milliseconds>(deadline - SteadyClock::now());
    return static_cast<int>(
        std::clamp<Milliseconds::rep>(remaining.count(), 0, std::numeric_limits<int>::max()));
}

bool is_errno_transient() noexcept {
    return errno == EINTR || errno == EAGAIN;
}

}  // namespace

std::optional<std::string_view> LineReader::next_line() noexcept {
    std::string_view line = std::string_view(buffer_).substr(read_offset_);
    const std::size_t end = line.find('\n');
    if (line.empty() || (end == std::string_view::npos && !closed_ && line.size() < kMaxLineLength))
        return std::nullopt;
    read_offset_ += end == std::string_view::npos ? line.size() : end + 1;
    line = line.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

void LineReader::wait_for_input(Deadline deadline, LineReader* other) {
    if (closed_) return;
    std::array<pollfd, 2> poll_entries{
        {{descriptor_, POLLIN, 0},
         {other != nullptr && !other->closed_ ? other->descriptor_ : -1, POLLIN, 0}}};
    if (::poll(poll_entries.data(), poll_entries.size(), to_poll_timeout(deadline)) <= 0) return;
    if (poll_entries[0].revents != 0) fill_buffer();
    if (other != nullptr && poll_entries[1].revents != 0) other->fill_buffer();
}

void LineReader::fill_buffer() {
    buffer_.erase(0, read_offset_);
    read_offset_ = 0;
    std::array<char, 1 << 14> bytes;
    const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
    if (count > 0) {
        buffer_.append(bytes.data(), static_cast<std::size_t>(count));
    } else {
        closed_ = count == 0 || !is_errno_transient();
    }
}

bool write_text(int descriptor, std::string_view text, Deadline deadline) noexcept {
    while (!text.empty()) {
        const ssize_t count = ::write(descriptor, text.data(), text.size());
        if (count >= 0) {
            text.remove_prefix(static_cast<std::size_t>(count));
            continue;
        }
        if (!is_errno_transient() || SteadyClock::now() >= deadline) return false;
        pollfd poll_entry{descriptor, POLLOUT, 0};
        ::poll(&poll_entry, 1, to_poll_timeout(deadline));
    }
    return true;
}

}  // namespace platform
