#include "formats/ctg/page.hpp"

#include <algorithm>
#include <cassert>

namespace formats::ctg {
namespace {

constexpr std::size_t kPageHeaderBytes = 4;
constexpr std::size_t kStatisticsBytes = 33;

std::uint32_t read_big_endian(std::string_view bytes, std::size_t offset, std::size_t size) noexcept {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(offset, size)) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
}

/// The file counts for the side to move, so wins and losses are exchanged.
OutcomeCounts parse_counts(std::string_view statistics) noexcept {
    const std::uint32_t games = read_big_endian(statistics, 0, 3);
    const std::uint32_t losses = read_big_endian(statistics, 3, 3);
    const std::uint32_t wins = read_big_endian(statistics, 6, 3);
    const std::uint32_t draws = read_big_endian(statistics, 9, 3);
    return {wins, draws, losses, games - std::min(games, wins + draws + losses)};
}

Recommendation parse_recommendation(std::string_view statistics) noexcept {
    const std::uint32_t flags = read_big_endian(statistics, 30, 1);
    if ((flags & 0x40) != 0) return Recommendation::not_for_tournament;
    return (flags & 0x80) != 0 ? Recommendation::main_move : Recommendation::none;
}

}  // namespace

std::uint32_t read_data_page_count(std::string_view header_page) noexcept {
    return read_big_endian(header_page, 16, 4);
}

bool parse_page(std::string_view page, std::vector<Record>& records) {
    assert(page.size() == kPageBytes);
    records.clear();
    const std::size_t record_count = read_big_endian(page, 0, 2);
    const std::size_t used_bytes = read_big_endian(page, 2, 2);
    if (record_count == 0) return used_bytes <= kPageHeaderBytes;
    if (used_bytes < kPageHeaderBytes || used_bytes > kPageBytes) return false;
    // The bytes past `used_bytes` hold stale records that look valid.
    std::string_view rest = page.substr(kPageHeaderBytes, used_bytes - kPageHeaderBytes);
    while (!rest.empty()) {
        // Each of the two sizes includes its own byte.
        const std::size_t position_bytes = read_big_endian(rest, 0, 1) & 0x1f;
        if (position_bytes == 0 || position_bytes >= rest.size()) return false;
        const std::size_t move_bytes = read_big_endian(rest, position_bytes, 1);
        const std::size_t statistics_offset = position_bytes + move_bytes;
        if (move_bytes % 2 == 0 || statistics_offset + kStatisticsBytes > rest.size()) return false;
        const std::string_view statistics = rest.substr(statistics_offset, kStatisticsBytes);
        records.push_back({rest.substr(0, position_bytes), rest.substr(position_bytes + 1, move_bytes - 1),
                           parse_counts(statistics), parse_recommendation(statistics)});
        rest.remove_prefix(statistics_offset + kStatisticsBytes);
    }
    return records.size() == record_count;
}

}  // namespace formats::ctg
