#include "formats/io/output_file.hpp"

#include <zlib.h>

#include <cassert>

#include "book/error.hpp"
#include "formats/io/input_reader.hpp"
#include "platform/permissions.hpp"

namespace formats {
namespace {

/// Renaming over a file ignores its permissions, so they are checked explicitly. Returns `target`.
std::filesystem::path require_writable(const std::filesystem::path& target) {
    if (platform::is_write_protected(target)) {
        throw book::Error(
            book::ErrorCode::read_only,
            target.string() + " is write-protected; choose another name or change its permissions");
    }
    return target;
}

}  // namespace

void OutputFile::GzipCloser::operator()(gzFile_s* stream) const noexcept {
    gzclose(stream);
}

OutputFile::OutputFile(const std::filesystem::path& target)
    : atomic_file_(require_writable(target)),
      file_(platform::File::create(atomic_file_.path(), target.string())) {
    // Mode `T` disables compression, so zlib also buffers uncompressed output.
    stream_.reset(gzdopen(file_.duplicate(), has_gzip_extension(target) ? "wb" : "wbT"));
    if (!stream_) throw_write_error();
    gzbuffer(stream_.get(), 1 << 17);
}

void OutputFile::throw_write_error() const {
    throw book::Error(book::ErrorCode::io,
                      "cannot write " + file_.name() + ": " + std::generic_category().message(errno));
}

void OutputFile::write(std::string_view bytes) {
    assert(stream_ != nullptr);
    if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) throw_write_error();
}

void OutputFile::commit() {
    assert(stream_ != nullptr);
    if (gzclose(stream_.release()) != Z_OK) throw_write_error();
    file_.sync();
    atomic_file_.replace_target();
}

}  // namespace formats
