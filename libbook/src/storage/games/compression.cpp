#include "storage/games/compression.hpp"

#include <zstd.h>

#include <memory>
#include <new>

namespace book {

void write_compressed(ByteWriter& out, std::string_view bytes) {
    constexpr int kLevel = 1;
    // Creating a context takes as long as compressing a block.
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> kContext(ZSTD_createCCtx(),
                                                                                     ZSTD_freeCCtx);
    if (!kContext) throw std::bad_alloc();
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compressCCtx(kContext.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // `frame` is large enough for any input.
    out.write_string(std::string_view(frame).substr(0, size));
}

std::string read_compressed(ByteReader& in) {
    // Each block of a frame takes at least 4 bytes, and holds at most `ZSTD_BLOCKSIZE_MAX`.
    constexpr std::uint64_t kMaxRatio = ZSTD_BLOCKSIZE_MAX / 4;
    const std::string_view frame = in.read_string();
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > frame.size() * kMaxRatio) throw_decode_error();  // Also for both error values.
    std::string bytes(static_cast<std::size_t>(size), '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) throw_decode_error();
    return bytes;
}

}  // namespace book
