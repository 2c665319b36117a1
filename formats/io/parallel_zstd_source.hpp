#pragma once

#include "formats/io/byte_source.hpp"

namespace formats {

/// The most memory that one frame takes while it is decoded ahead.
inline constexpr std::size_t kReadAheadBytesPerFrame = std::size_t{52} << 20;

/// Like `open_zstd_source`, and the threads of the current task arena decode up to `frame_count` frames at
/// once. A frame of more than 34 MiB, and all that follows it, is decoded by the reading thread.
std::unique_ptr<ByteSource> open_parallel_zstd_source(ByteSource& compressed, std::size_t frame_count);

}  // namespace formats
