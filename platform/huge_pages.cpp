#include "platform/huge_pages.hpp"

#include <sys/mman.h>

#include <cassert>
#include <cstdint>
#include <new>

namespace platform {

void request_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) noexcept {
    assert(reinterpret_cast<std::uintptr_t>(memory) % kHugePageSize == 0);
#ifdef MADV_HUGEPAGE
    ::madvise(memory, size, MADV_HUGEPAGE);
#endif
}

void HugePagesDeleter::operator()(char* memory) const noexcept {
    ::operator delete(memory, std::align_val_t{kHugePageSize});
}

HugePages allocate_aligned_pages(std::size_t size) {
    return HugePages(static_cast<char*>(::operator new(size, std::align_val_t{kHugePageSize})));
}

HugePages allocate_huge_pages(std::size_t size) {
    HugePages pages = allocate_aligned_pages(size);
    request_huge_pages(pages.get(), size);
    return pages;
}

}  // namespace platform
