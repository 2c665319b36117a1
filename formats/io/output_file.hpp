#pragma once

#include <memory>

#include "formats/io/byte_sink.hpp"
#include "platform/file.hpp"
#include "storage/atomic_file.hpp"

struct gzFile_s;

namespace formats {

/// A sink that atomically replaces `target` at `commit`; without `commit`, `target` is unchanged. The output
/// is compressed if the name ends in `.gz`. The constructor throws `book::Error` if `target` is
/// write-protected.
class OutputFile final : public ByteSink {
public:
    explicit OutputFile(const std::filesystem::path& target);

    void write(std::string_view bytes) override;
    void commit();

private:
    struct GzipCloser {
        void operator()(gzFile_s* stream) const noexcept;
    };

    [[noreturn]] void throw_write_error() const;

    book::AtomicFile atomic_file_;
    platform::File file_;
    std::unique_ptr<gzFile_s, GzipCloser> stream_;
};

}  // namespace formats
