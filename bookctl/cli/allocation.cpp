// Replaces the global allocator to request huge pages for large blocks, which speeds up random access to
// tables of hundreds of megabytes. It is in the program because a library must not choose the allocator.
// Sanitizer builds use the sanitizer's allocator.

#ifndef BOOK_SANITIZED

#include <cstdlib>
#include <new>

#include "platform/huge_pages.hpp"

// NOLINTBEGIN(cppcoreguidelines-no-malloc): this is the allocator
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    void* memory = nullptr;
    if (bytes < 2 * platform::kHugePageSize) {
        memory = std::malloc(bytes == 0 ? 1 : bytes);
    } else if (::posix_memalign(&memory, platform::kHugePageSize, bytes) == 0) {
        platform::request_huge_pages(memory, bytes);
    }
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

#endif
