#include "storage/file_header.hpp"

#include <algorithm>
#include <random>

#include "storage/system_file.hpp"

namespace book {
namespace {

constexpr FileHeader::Field kPageSizeField{16, 2};
constexpr FileHeader::Field kWriteVersionField{18, 1};
constexpr FileHeader::Field kReadVersionField{19, 1};
constexpr FileHeader::Field kPageCountField{28, 4};
constexpr FileHeader::Field kApplicationIdField{68, 4};
constexpr FileHeader::Field kBookIdField{81, 3};
constexpr FileHeader::Field kMovesIdField{84, 4};
constexpr FileHeader::Field kCommitIdField{88, 4};

constexpr std::uint64_t kRollbackVersion = 1;
constexpr std::uint64_t kWalVersion = 2;

}  // namespace

FileHeader::FileHeader(const SystemFile& file) {
    file.read(0, bytes_);
}

FileHeader::FileHeader(const Block& first_block) noexcept {
    std::copy_n(first_block.begin(), kSize, bytes_.begin());
}

std::uint64_t FileHeader::get_field(Field field) const noexcept {
    return decode_big_endian({&bytes_[field.offset], field.size});
}

void FileHeader::set_field(Field field, std::uint64_t value) noexcept {
    for (std::size_t i = field.size; i-- > 0; value >>= 8)
        bytes_[field.offset + i] = static_cast<char>(value);
}

void FileHeader::write_field(SystemFile& file, Field field, std::uint64_t value) {
    FileHeader updated = *this;
    updated.set_field(field, value);
    file.write(field.offset, {&updated.bytes_[field.offset], field.size});
    *this = updated;
}

void FileHeader::copy_to(std::span<char> first_block) const noexcept {
    std::ranges::copy(bytes_, first_block.begin());
}

bool FileHeader::is_book() const noexcept {
    return std::string_view(bytes_.data(), kSize).starts_with("SQLite format 3") &&
           get_field(kApplicationIdField) == kApplicationId;
}

void FileHeader::copy_log_fields(const FileHeader& other) noexcept {
    for (const Field field : {kLogSlots[0], kLogSlots[1], kLogSelector})
        set_field(field, other.get_field(field));
}

std::uint64_t FileHeader::get_database_size() const noexcept {
    const std::uint64_t page_size = get_field(kPageSizeField);
    return get_field(kPageCountField) * (page_size == 1 ? 65536 : page_size);
}

bool FileHeader::is_wal_mode() const noexcept {
    return get_field(kReadVersionField) == kWalVersion;
}

void FileHeader::clear_wal_mode() noexcept {
    for (const Field field : {kWriteVersionField, kReadVersionField}) {
        if (get_field(field) == kWalVersion) set_field(field, kRollbackVersion);
    }
}

ContentIds FileHeader::get_content_ids() const noexcept {
    return {get_field(kBookIdField), get_field(kMovesIdField), get_field(kCommitIdField)};
}

void FileHeader::renew_content_ids(bool has_new_moves) {
    std::random_device random;
    const bool has_ids = get_field(kCommitIdField) != 0;
    if (!has_ids) set_field(kBookIdField, random());
    if (!has_ids || has_new_moves) set_field(kMovesIdField, random());
    set_field(kCommitIdField, std::max(random(), 1U));
}

}  // namespace book
