#pragma once

#include <array>
#include <exception>

#include "formats/io/byte_source.hpp"

struct archive;

namespace formats {

/// Uses libarchive to read the members of a zip or 7z archive. Any other input is a single member, which is
/// decompressed if it is xz.
class ArchiveSource final : public ByteSource {
public:
    explicit ArchiveSource(ByteSource& compressed);

    /// Advances to the next regular file. Returns false at the end.
    bool next_member();
    /// The path of the current member; empty unless the input is a zip or 7z archive.
    [[nodiscard]] const std::string& member() const noexcept { return member_; }

private:
    struct ArchiveDeleter {
        void operator()(archive* reader) const noexcept;
    };

    std::size_t do_read(std::span<char> buffer) override;
    [[noreturn]] void throw_read_error();

    ByteSource* compressed_;
    std::unique_ptr<std::array<char, 1 << 17>> buffer_;
    std::exception_ptr source_exception_;              ///< Stored, because it must not unwind through C code.
    std::unique_ptr<archive, ArchiveDeleter> reader_;  ///< Null if the input has no archive signature.
    bool has_plain_member_ = false;  ///< Without `reader_`: whether `next_member` will succeed.
    std::string member_;
    std::uint64_t source_offset_ = 0;  ///< How far libarchive has read `compressed_`.
    /// Set if the input is neither an archive nor xz: the bytes that libarchive has read but not returned.
    std::optional<std::uint64_t> buffered_count_;
};

}  // namespace formats
