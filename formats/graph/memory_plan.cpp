#include "formats/graph/memory_plan.hpp"

#include <utility>

#include "book/error.hpp"

namespace formats {

MemoryPlan::MemoryPlan(MemoryLimit limit, std::uint64_t position_count)
    : limit_(std::move(limit)),
      filter_bytes_(position_count * (position_count <= limit_.bytes / 16 ? 2 : 1)) {
    constexpr std::uint64_t kMaxPositionCount = 500'000'000;
    // The code, the book's page cache, a transaction's blocks and the buffers of the first threads.
    constexpr std::uint64_t kProgramBytes = 26 << 20;
    // With this much, every share holds its data. It keeps a small book from reserving the whole limit.
    constexpr std::uint64_t kMaxBytesPerPosition = 512;
    constexpr std::uint64_t kSmallBookBytes = 1 << 20;
    if (position_count > kMaxPositionCount) {
        throw book::Error(book::ErrorCode::bad_input,
                          "the book is too large to traverse: the limit is 500 million positions");
    }
    // The table's directory and the bit sets take one byte per position.
    const std::uint64_t fixed_bytes = kProgramBytes + filter_bytes_ + position_count;
    // A limit that is too low for the fixed part is exceeded, because tiny buffers would be very slow.
    const std::uint64_t available_bytes = std::max<std::uint64_t>(
        limit_.bytes - std::min<std::uint64_t>(limit_.bytes, fixed_bytes), limit_.bytes / 4);
    working_bytes_ = std::min(available_bytes, kSmallBookBytes + kMaxBytesPerPosition * position_count);
}

int MemoryPlan::max_thread_count() const noexcept {
    constexpr std::size_t kLimitBytesPerThread = 32 << 20;
    constexpr std::size_t kMaxThreadCount = 4096;
    return static_cast<int>(std::clamp<std::size_t>(limit_.bytes / kLimitBytesPerThread, 1, kMaxThreadCount));
}

}  // namespace formats
