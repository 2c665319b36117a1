#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "storage/content_ids.hpp"

namespace book {

class SystemFile;

/// The unit of I/O, and the size of SQLite's pages in a book.
inline constexpr std::size_t kBlockBytes = 4096;
using Block = std::array<char, kBlockBytes>;

constexpr std::uint64_t count_blocks(std::uint64_t byte_count) noexcept {
    return (byte_count + kBlockBytes - 1) / kBlockBytes;
}

constexpr std::uint64_t decode_big_endian(std::string_view bytes) noexcept {
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

/// The first 100 bytes of an SQLite file. Bytes 72 to 91, which SQLite ignores, locate the commit log and
/// hold the `ContentIds`.
class FileHeader {
public:
    static constexpr std::size_t kSize = 100;
    static constexpr std::int64_t kApplicationId = 0x424F4F4B;  // "BOOK"

    struct Field {
        std::size_t offset;
        std::size_t size;
    };
    /// Each can hold the block index of a log's index. A commit writes the one that is not selected.
    static constexpr std::array<Field, 2> kLogSlots{{{72, 4}, {76, 4}}};
    /// 0 if there is no log, otherwise one of `kSlotSelectors`. A write of one byte cannot be torn.
    static constexpr Field kLogSelector{80, 1};
    static constexpr std::array<std::uint64_t, 2> kSlotSelectors{0x55, 0xAA};

    FileHeader() = default;
    explicit FileHeader(const SystemFile& file);
    explicit FileHeader(const Block& first_block) noexcept;
    bool operator==(const FileHeader&) const = default;

    [[nodiscard]] std::uint64_t get_field(Field field) const noexcept;
    void set_field(Field field, std::uint64_t value) noexcept;
    /// Sets `field` here and in `file`.
    void write_field(SystemFile& file, Field field, std::uint64_t value);
    void copy_to(std::span<char> first_block) const noexcept;

    [[nodiscard]] bool is_book() const noexcept;
    [[nodiscard]] bool has_log() const noexcept { return is_book() && get_field(kLogSelector) != 0; }
    /// Takes the log slots and the selector from `other`.
    void copy_log_fields(const FileHeader& other) noexcept;
    /// Returns the size of the database in bytes.
    [[nodiscard]] std::uint64_t get_database_size() const noexcept;

    [[nodiscard]] bool is_wal_mode() const noexcept;
    void clear_wal_mode() noexcept;

    /// All zero in a book of format version 1.
    [[nodiscard]] ContentIds get_content_ids() const noexcept;
    /// Replaces the commit id and, if `has_new_moves`, the moves id. Assigns all ids if there are none.
    void renew_content_ids(bool has_new_moves);

private:
    std::array<char, kSize> bytes_{};
};

}  // namespace book
