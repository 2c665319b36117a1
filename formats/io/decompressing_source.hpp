#pragma once

#include "formats/io/byte_source.hpp"

namespace formats {

/// Returns the decompressed content of `compressed`, which must outlive the result, or null unless it starts
/// with the signature of gzip, bzip2 or zstd. Reading throws `book::Error` for truncated or corrupt data.
///
/// libarchive is unsuitable for these formats: it does not verify the gzip CRC, ignores a corrupt later bzip2
/// stream, and limits the zstd window to 128 MB.
/// If `parallel_frame_count` is above 1, zstd is read with `open_parallel_zstd_source`.
std::unique_ptr<ByteSource> open_decompressing_source(ByteSource& compressed,
                                                      std::size_t parallel_frame_count = 1);

/// Like `open_decompressing_source`, for zstd frames, without testing the signature.
std::unique_ptr<ByteSource> open_zstd_source(ByteSource& compressed);

}  // namespace formats
