#pragma once

// External books that are members of a zip or 7z archive.

#include <map>

#include "formats/import/converted_book.hpp"
#include "formats/io/input_reader.hpp"
#include "formats/io/record_file.hpp"
#include "formats/registry.hpp"
#include "storage/store.hpp"

namespace formats {

/// Collects the books of archives in a temporary file. Authors distribute one book in several formats, so the
/// members of an archive that have the same stem are editions of one book. Only the valid edition in the
/// format that the registry lists first is read.
class ArchivedBooks {
public:
    explicit ArchivedBooks(const ConversionOptions& options)
        : options_(options), content_(options.temporary_directory) {}

    /// A `BookMemberHandler`.
    void add_member(const BookMember& member);

    struct MemberBook {
        std::string name;
        ConvertedBook content;
        bool has_other_editions;
    };

    /// Returns the valid books, and appends the error message of each invalid one to `errors`.
    std::vector<MemberBook> read_all(std::vector<std::string>& errors) const;
    /// Throws `book::Error` unless the archive `archive_name` has exactly one book, and that is valid.
    [[nodiscard]] MemberBook read_only_book(const std::string& archive_name) const;

private:
    using BookName = std::pair<std::string, std::string>;  ///< The archive, and the stem in lower case.

    struct StoredMember {
        std::string name;
        const Format* format;
        std::uint64_t offset;  ///< In `content_`, like `end_offset`.
        std::uint64_t end_offset;
    };
    /// The members with one `BookName`, in the order of the registry. Never empty.
    using Editions = std::vector<StoredMember>;

    [[nodiscard]] ConvertedBook read_member(const StoredMember& member) const;
    /// Like `read_all`, for the members in the first format that has a valid one.
    std::vector<MemberBook> read_preferred_editions(const Editions& editions,
                                                    std::vector<std::string>& errors) const;

    ConversionOptions options_;
    RecordFile<char> content_;
    std::vector<Editions> books_;  ///< In the order of the archives.
    std::map<BookName, std::size_t> book_indexes_;
};

/// Like `open_external_book` for the book in `archive`. The store has the name of the member. Throws
/// `book::Error` unless there is exactly one book.
book::Store open_archived_book(const Input& archive);

}  // namespace formats
