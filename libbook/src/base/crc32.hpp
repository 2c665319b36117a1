#pragma once

#include <cstdint>
#include <string_view>

namespace book {

/// Returns zlib's CRC-32 of `bytes`. `previous` is the CRC-32 of the bytes that precede them.
std::uint32_t compute_crc32(std::string_view bytes, std::uint32_t previous = 0) noexcept;

}  // namespace book
