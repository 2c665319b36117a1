#pragma once

#include <cstddef>
#include <memory>

namespace platform {

/// One huge page costs one page fault and one TLB entry, where 4 KiB pages cost 512.
inline constexpr std::size_t kHugePageSize = std::size_t{2} << 20;

/// Advises the kernel to back `size` bytes at `memory` with huge pages; it may ignore the advice. `memory`
/// must be aligned to `kHugePageSize`.
void request_huge_pages(void* memory, std::size_t size) noexcept;

struct HugePagesDeleter {
    void operator()(char* memory) const noexcept;
};
using HugePages = std::unique_ptr<char, HugePagesDeleter>;

/// Allocates `size` uninitialized bytes, aligned to `kHugePageSize`.
HugePages allocate_aligned_pages(std::size_t size);
/// Like `allocate_aligned_pages`, and calls `request_huge_pages`.
HugePages allocate_huge_pages(std::size_t size);

}  // namespace platform
