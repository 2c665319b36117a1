#include "formats/io/archive_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <locale.h>  // uselocale

#include <algorithm>
#include <utility>

#include "book/error.hpp"
#include "formats/io/text.hpp"
#include "platform/on_demand_library.hpp"

#define LIBARCHIVE(function) BOOK_LOAD_SYMBOL(BOOK_ARCHIVE_LIBRARY, function)

namespace formats {
namespace {

/// Of zip, 7z, xz and a self-extracting archive.
constexpr auto kArchiveSignatures = std::to_array<std::string_view>({"PK", "7z\xbc\xaf", "\x{fd}7zXZ", "MZ"});

/// libarchive converts a member's name to the encoding of the thread's locale, and drops the name if that
/// fails.
int read_header_in_utf8(archive* reader, archive_entry** entry) noexcept {
    static const locale_t utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous_locale = uselocale(utf8_locale);
    const int status = LIBARCHIVE(archive_read_next_header)(reader, entry);
    // The conversion is lazy for some formats, and its result is cached.
    if (status == ARCHIVE_OK) LIBARCHIVE(archive_entry_pathname)(*entry);
    uselocale(previous_locale);
    return status;
}

}  // namespace

void ArchiveSource::ArchiveDeleter::operator()(archive* reader) const noexcept {
    LIBARCHIVE(archive_read_free)(reader);
}

ArchiveSource::ArchiveSource(ByteSource& compressed)
    : ByteSource(compressed.name()), compressed_(&compressed) {
    // Loading libarchive takes as long as importing several hundred games.
    const std::string_view prefix = compressed.peek(6);
    if (std::ranges::none_of(kArchiveSignatures,
                             [&](std::string_view signature) { return prefix.starts_with(signature); })) {
        has_plain_member_ = !prefix.empty();
        buffered_count_ = 0;
        return;
    }
    buffer_ = std::make_unique_for_overwrite<decltype(buffer_)::element_type>();
    reader_.reset(LIBARCHIVE(archive_read_new)());
    archive* reader = reader_.get();
    if (reader == nullptr) throw std::bad_alloc();
    LIBARCHIVE(archive_read_support_filter_xz)(reader);
    // Other archive formats stay disabled, because some PGN would be detected as tar or mtree.
    LIBARCHIVE(archive_read_support_format_raw)(reader);
    LIBARCHIVE(archive_read_support_format_empty)(reader);
    if (compressed.can_seek()) {
        // Only the central directory at the end of a zip file proves that no member is missing.
        LIBARCHIVE(archive_read_support_format_zip_seekable)(reader);
        LIBARCHIVE(archive_read_support_format_7zip)(reader);
        LIBARCHIVE(archive_read_set_seek_callback)(
            reader, [](archive* /*reader*/, void* self, la_int64_t offset, int whence) -> la_int64_t {
                ArchiveSource& source = *static_cast<ArchiveSource*>(self);
                const std::int64_t new_offset = source.compressed_->seek(offset, whence);
                if (new_offset < 0) return ARCHIVE_FATAL;
                source.source_offset_ = static_cast<std::uint64_t>(new_offset);
                return new_offset;
            });
    } else {
        LIBARCHIVE(archive_read_support_format_zip_streamable)(reader);
    }
    LIBARCHIVE(archive_read_set_read_callback)(
        reader, [](archive* /*reader*/, void* self, const void** block) -> la_ssize_t {
            ArchiveSource& source = *static_cast<ArchiveSource*>(self);
            try {
                *block = source.buffer_->data();
                const std::size_t count = source.compressed_->read(*source.buffer_);
                source.source_offset_ += count;
                return static_cast<la_ssize_t>(count);
            } catch (...) {
                source.source_exception_ = std::current_exception();
                return ARCHIVE_FATAL;
            }
        });
    LIBARCHIVE(archive_read_set_callback_data)(reader, this);
    if (LIBARCHIVE(archive_read_open1)(reader) != ARCHIVE_OK) throw_read_error();
}

void ArchiveSource::throw_read_error() {
    if (source_exception_) std::rethrow_exception(source_exception_);
    const char* reason = LIBARCHIVE(archive_error_string)(reader_.get());
    throw book::Error(book::ErrorCode::bad_input,
                      fmt::format("{} is truncated or corrupt: {}", name(),
                                  reason != nullptr ? reason : "decompression failed"));
}

bool ArchiveSource::next_member() {
    clear_lookahead();
    if (!reader_) return std::exchange(has_plain_member_, false);
    archive_entry* entry = nullptr;
    do {
        const int status = read_header_in_utf8(reader_.get(), &entry);
        if (source_exception_ || status < ARCHIVE_WARN)
            throw_read_error();  // A warning here concerns only the encoding of a member name.
        if (status == ARCHIVE_EOF) return false;
    } while (LIBARCHIVE(archive_entry_filetype)(entry) != AE_IFREG);

    if (LIBARCHIVE(archive_format)(reader_.get()) == ARCHIVE_FORMAT_RAW) {
        if (LIBARCHIVE(archive_filter_code)(reader_.get(), 0) == ARCHIVE_FILTER_NONE)
            buffered_count_ = source_offset_;
        const std::string_view prefix = peek(6);
        if (prefix.starts_with("PK\3\4") || prefix == "7z\xbc\xaf\x27\x1c") {
            throw book::Error(
                book::ErrorCode::bad_input,
                name() + (compressed_->can_seek()
                              ? " is truncated or corrupt: the archive index is missing"
                              : " is an archive that cannot be read as a stream; pass a file path"));
        }
        return true;
    }
    const char* member = LIBARCHIVE(archive_entry_pathname)(entry);
    member_ = member != nullptr ? to_utf8(member) : "?";
    set_name(compressed_->name() + "/" + member_);
    if (LIBARCHIVE(archive_entry_is_encrypted)(entry) != 0) {
        throw book::Error(book::ErrorCode::bad_input, name() + " is encrypted; extract it first");
    }
    return true;
}

std::size_t ArchiveSource::do_read(std::span<char> buffer) {
    if (buffered_count_) {
        if (*buffered_count_ == 0) return compressed_->read(buffer);  // libarchive would only copy the bytes.
        buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *buffered_count_));
    }
    const la_ssize_t count = LIBARCHIVE(archive_read_data)(reader_.get(), buffer.data(), buffer.size());
    if (count < 0 || source_exception_)
        throw_read_error();  // A CRC mismatch is ARCHIVE_WARN, which is also negative.
    if (buffered_count_) *buffered_count_ -= static_cast<std::uint64_t>(count);
    return static_cast<std::size_t>(count);
}

}  // namespace formats
