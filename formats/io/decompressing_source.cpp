#include "formats/io/decompressing_source.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "base/ascii.hpp"
#include "book/error.hpp"
#include "formats/io/parallel_zstd_source.hpp"

namespace formats {
namespace {

/// Decompresses concatenated streams, which NUL bytes may separate.
class DecompressingSource : public ByteSource {
public:
    explicit DecompressingSource(ByteSource& compressed)
        : ByteSource(compressed.name()), compressed_(&compressed), buffer_(1 << 17) {}

protected:
    [[noreturn]] void throw_corruption_error(std::string_view reason) const {
        throw book::Error(book::ErrorCode::bad_input,
                          fmt::format("{} is truncated or corrupt: {}", name(), reason));
    }

private:
    /// Advances `input` and `output` past the bytes that it reads and writes. Returns true at the end of a
    /// stream, after which it must accept another.
    virtual bool decompress(std::span<char>& input, std::span<char>& output) = 0;

    std::size_t do_read(std::span<char> buffer) final {
        buffer = buffer.first(std::min<std::size_t>(buffer.size(), std::numeric_limits<unsigned>::max()));
        std::span<char> output = buffer;
        while (output.size() == buffer.size()) {
            if (input_.empty()) input_ = std::span(buffer_).first(compressed_->read(buffer_));
            const bool is_at_end = input_.empty();
            if (is_between_streams_ && is_at_end) break;
            if (is_between_streams_ && input_.front() == 0) {
                input_ = input_.subspan(1);
                continue;
            }
            is_between_streams_ = decompress(input_, output);
            if (is_at_end && !is_between_streams_ && output.size() == buffer.size())
                throw_corruption_error("unexpected end of input");
        }
        return buffer.size() - output.size();
    }

    ByteSource* compressed_;
    std::vector<char> buffer_;
    std::span<char> input_;  ///< The unread part of `buffer_`.
    bool is_between_streams_ = true;
};

class GzipSource final : public DecompressingSource {
public:
    explicit GzipSource(ByteSource& compressed) : DecompressingSource(compressed) {
        constexpr int kGzipHeader = 16;
        if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
    }
    ~GzipSource() override { inflateEnd(&stream_); }

private:
    bool decompress(std::span<char>& input, std::span<char>& output) override {
        stream_.next_in = reinterpret_cast<Bytef*>(input.data());
        stream_.avail_in = static_cast<uInt>(input.size());
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = static_cast<uInt>(output.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            throw_corruption_error(stream_.msg != nullptr ? stream_.msg : zError(status));
        input = input.last(stream_.avail_in);
        output = output.last(stream_.avail_out);
        if (status == Z_STREAM_END) inflateReset(&stream_);
        return status == Z_STREAM_END;
    }

    z_stream stream_{};
};

class Bzip2Source final : public DecompressingSource {
public:
    using DecompressingSource::DecompressingSource;
    ~Bzip2Source() override { BZ2_bzDecompressEnd(&stream_); }

private:
    bool decompress(std::span<char>& input, std::span<char>& output) override {
        if (stream_.state == nullptr && BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
        stream_.next_in = input.data();
        stream_.avail_in = static_cast<unsigned>(input.size());
        stream_.next_out = output.data();
        stream_.avail_out = static_cast<unsigned>(output.size());
        const int status = BZ2_bzDecompress(&stream_);
        if (status == BZ_MEM_ERROR) throw std::bad_alloc();
        if (status != BZ_OK && status != BZ_STREAM_END)
            throw_corruption_error(status == BZ_DATA_ERROR_MAGIC ? "invalid bzip2 stream header"
                                                                 : "invalid bzip2 data");
        input = input.last(stream_.avail_in);
        output = output.last(stream_.avail_out);
        if (status == BZ_STREAM_END) BZ2_bzDecompressEnd(&stream_);
        return status == BZ_STREAM_END;
    }

    bz_stream stream_{};
};

class ZstdSource final : public DecompressingSource {
public:
    explicit ZstdSource(ByteSource& compressed) : DecompressingSource(compressed) {
        if (!context_) throw std::bad_alloc();
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

private:
    bool decompress(std::span<char>& input, std::span<char>& output) override {
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output.data(), output.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
        if (ZSTD_isError(status) != 0) throw_corruption_error(ZSTD_getErrorName(status));
        input = input.subspan(in.pos);
        output = output.subspan(out.pos);
        return status == 0;
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<ByteSource> open_zstd_source(ByteSource& compressed) {
    return std::make_unique<ZstdSource>(compressed);
}

std::unique_ptr<ByteSource> open_decompressing_source(ByteSource& compressed,
                                                      std::size_t parallel_frame_count) {
    const std::string_view prefix = compressed.peek(4);
    if (prefix.starts_with("\x1f\x8b")) return std::make_unique<GzipSource>(compressed);
    if (prefix.size() < 4) return nullptr;
    if (prefix.starts_with("BZh") && book::is_digit(prefix[3]))
        return std::make_unique<Bzip2Source>(compressed);
    // pzstd starts with a skippable frame.
    const bool is_skippable_frame = (prefix[0] & 0xf0) == 0x50 && prefix.ends_with("\x2a\x4d\x18");
    if (prefix != "\x28\xb5\x2f\xfd" && !is_skippable_frame) return nullptr;
    return parallel_frame_count > 1 ? open_parallel_zstd_source(compressed, parallel_frame_count)
                                    : open_zstd_source(compressed);
}

}  // namespace formats
