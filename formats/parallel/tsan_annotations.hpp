#pragma once

// oneTBB synchronizes pipeline stages inside libtbb.so, which ThreadSanitizer does not instrument. These
// annotations declare exactly that ordering. In other builds they are no-ops.

#ifdef BOOK_THREAD_SANITIZED
#include <sanitizer/tsan_interface.h>
#endif

namespace formats {

/// `release(token)` happens before a later `acquire(token)`.
struct TsanAnnotations {
#ifdef BOOK_THREAD_SANITIZED
    static void release(void* token) noexcept { __tsan_release(token); }
    static void acquire(void* token) noexcept { __tsan_acquire(token); }
#else
    static void release(void* /*token*/) noexcept {}
    static void acquire(void* /*token*/) noexcept {}
#endif
};

/// Acquires one token on construction and releases another on destruction.
class TsanAcquireGuard {
public:
    TsanAcquireGuard(void* acquire_token, void* release_token) noexcept : release_token_(release_token) {
        TsanAnnotations::acquire(acquire_token);
    }
    explicit TsanAcquireGuard(void* token) noexcept : TsanAcquireGuard(token, token) {}
    TsanAcquireGuard(const TsanAcquireGuard&) = delete;
    TsanAcquireGuard& operator=(const TsanAcquireGuard&) = delete;
    ~TsanAcquireGuard() { TsanAnnotations::release(release_token_); }

private:
    void* release_token_;
};

/// Releases one token on construction and acquires another on destruction.
class TsanReleaseGuard {
public:
    TsanReleaseGuard(void* release_token, void* acquire_token) noexcept : acquire_token_(acquire_token) {
        TsanAnnotations::release(release_token);
    }
    TsanReleaseGuard(const TsanReleaseGuard&) = delete;
    TsanReleaseGuard& operator=(const TsanReleaseGuard&) = delete;
    ~TsanReleaseGuard() { TsanAnnotations::acquire(acquire_token_); }

private:
    void* acquire_token_;
};

}  // namespace formats
