#pragma once

#include <cstdint>
#include <span>

namespace platform {

/// Fills `bytes` from the system's cryptographic generator. Throws `std::system_error` on failure.
/// Precondition: `bytes.size()` is at most 256.
void fill_secure_random(std::span<std::uint8_t> bytes);

}  // namespace platform
