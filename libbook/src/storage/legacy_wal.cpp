// The layout is that of "The Write-Ahead Log" in SQLite's "Database File Format".

#include "storage/legacy_wal.hpp"

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"
#include "storage/file_path.hpp"
#include "storage/system_file.hpp"

namespace book {
namespace {

/// The running checksum of a WAL header and all frames so far.
struct WalChecksum {
    bool is_big_endian;
    std::array<std::uint32_t, 2> sums{};

    void add_bytes(std::string_view bytes) {
        ByteReader in(bytes);
        for (std::size_t i = 0; !in.at_end(); i ^= 1) {
            const auto word = in.read_fixed<std::uint32_t>();
            sums[i] += (is_big_endian ? std::byteswap(word) : word) + sums[i ^ 1];
        }
    }
    [[nodiscard]] bool matches(std::string_view stored) const noexcept {
        return decode_big_endian(stored) == (std::uint64_t{sums[0]} << 32 | sums[1]);
    }
};

}  // namespace

std::map<std::uint32_t, Block> read_wal_blocks(const SystemFile& wal_file) {
    constexpr std::uint64_t kMagic = 0x377f0682;  // The lowest bit selects the byte order of checksums.
    constexpr std::size_t kFrameHeaderBytes = 24;
    std::array<char, 32> header_buffer{};
    wal_file.read(0, header_buffer);
    const std::string_view header(header_buffer.data(), header_buffer.size());
    const std::uint64_t magic = decode_big_endian(header.substr(0, 4));
    WalChecksum checksum{.is_big_endian = magic == kMagic + 1};
    checksum.add_bytes(header.substr(0, 24));
    if ((magic != kMagic && !checksum.is_big_endian) || !checksum.matches(header.substr(24))) return {};
    if (decode_big_endian(header.substr(8, 4)) != kBlockBytes)
        throw make_corruption_error(wal_file.name(), "its page size is not 4096");

    std::map<std::uint32_t, Block> committed_blocks;
    std::map<std::uint32_t, Block> pending_blocks;
    std::array<char, kFrameHeaderBytes + kBlockBytes> frame_buffer{};
    const std::string_view frame(frame_buffer.data(), frame_buffer.size());
    for (std::uint64_t offset = header.size(); wal_file.read(offset, frame_buffer) == frame.size();
         offset += frame.size()) {
        const auto page_number = static_cast<std::uint32_t>(decode_big_endian(frame.substr(0, 4)));
        const bool is_commit = decode_big_endian(frame.substr(4, 4)) != 0;
        const bool has_current_salt = frame.substr(8, 8) == header.substr(16, 8);
        checksum.add_bytes(frame.substr(0, 8));
        checksum.add_bytes(frame.substr(kFrameHeaderBytes));
        if (page_number == 0 || !has_current_salt || !checksum.matches(frame.substr(16, 8))) break;
        std::ranges::copy(frame.substr(kFrameHeaderBytes), pending_blocks[page_number - 1].begin());
        if (!is_commit) continue;
        for (const auto& [block_index, block] : pending_blocks) committed_blocks[block_index] = block;
        pending_blocks.clear();
    }
    return committed_blocks;
}

}  // namespace book
