#include "formats/import/archived_books.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/error.hpp"
#include "formats/import/external_book.hpp"

namespace formats {

void ArchivedBooks::add_member(const BookMember& member) {
    const Format* format = find_format_by_extension(member.name);
    const std::uint64_t offset = content_.size();
    std::string buffer(RecordReader<char>::kMaxBufferBytes, '\0');
    while (const std::size_t count = format->read_book != nullptr ? member.read(buffer) : 0)
        content_.append(std::span(buffer).first(count));
    const BookName book_name(member.archive_name,
                             book::to_lower(std::filesystem::path(member.name).stem().string()));
    const auto [entry, is_new] = book_indexes_.try_emplace(book_name, books_.size());
    Editions& editions = is_new ? books_.emplace_back() : books_[entry->second];
    editions.insert(std::ranges::upper_bound(editions, format, {}, &StoredMember::format),
                    {member.name, format, offset, content_.size()});
}

ConvertedBook ArchivedBooks::read_member(const StoredMember& member) const {
    std::uint64_t offset = member.offset;
    const auto read_content = [&](std::span<char> buffer) {
        buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), member.end_offset - offset));
        content_.read(offset, buffer);
        offset += buffer.size();
        return buffer.size();
    };
    return read_external_book(Input::from_stream(member.name, read_content), options_);
}

std::vector<ArchivedBooks::MemberBook> ArchivedBooks::read_preferred_editions(
    const Editions& editions, std::vector<std::string>& errors) const {
    std::vector<MemberBook> books;
    const Format* format = editions.front().format;
    for (const StoredMember& member : editions) {
        if (member.format != format && (!books.empty() || member.format->read_book == nullptr)) break;
        format = member.format;
        const bool has_other_editions = std::ranges::any_of(editions, [&](const StoredMember& other) {
            return other.format != format && other.format->read_book != nullptr;
        });
        try {
            books.push_back({member.name, read_member(member), has_other_editions});
        } catch (const book::Error& error) {
            if (error.code() != book::ErrorCode::bad_input) throw;
            errors.emplace_back(error.what());
        }
    }
    return books;
}

std::vector<ArchivedBooks::MemberBook> ArchivedBooks::read_all(std::vector<std::string>& errors) const {
    std::vector<MemberBook> books;
    for (const Editions& editions : books_)
        std::ranges::move(read_preferred_editions(editions, errors), std::back_inserter(books));
    return books;
}

ArchivedBooks::MemberBook ArchivedBooks::read_only_book(const std::string& archive_name) const {
    if (books_.empty())
        throw book::Error(book::ErrorCode::not_a_book, archive_name + " contains no .bin, .ctg or .abk book");
    const Editions* only_book = &books_.front();
    std::vector<std::string> file_names;
    for (const Editions& editions : books_) {
        for (const StoredMember& member : editions) {
            if (member.format != editions.front().format || member.format->read_book == nullptr) break;
            file_names.push_back(book::quote(std::filesystem::path(member.name).filename().string()));
            only_book = &editions;
        }
    }
    if (file_names.size() > 1) {
        throw book::Error(
            book::ErrorCode::bad_input,
            fmt::format("{} contains {} books, such as {} and {}; extract one, or import them all",
                        archive_name, file_names.size(), file_names[0], file_names[1]));
    }
    std::vector<std::string> errors;
    std::vector<MemberBook> books = read_preferred_editions(*only_book, errors);
    if (books.empty()) throw book::Error(book::ErrorCode::bad_input, errors.front());
    return std::move(books.front());
}

book::Store open_archived_book(const Input& archive) {
    ArchivedBooks archived_books({});
    InputReader reader({archive}, InputReader::Content::binary,
                       [&](const BookMember& member) { archived_books.add_member(member); });
    while (reader.next()) {
    }
    const ArchivedBooks::MemberBook member = archived_books.read_only_book(archive.name());
    return create_temporary_book(member.content, member.name);
}

}  // namespace formats
