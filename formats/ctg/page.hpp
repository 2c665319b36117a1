#pragma once

// The pages and records of a ChessBase `.ctg` file. All integers are big-endian.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace formats::ctg {

inline constexpr std::size_t kPageBytes = 4096;
/// The size of the header's fields and the size of a page, with 16 bits each.
inline constexpr std::string_view kSignature("\x00\x20\x10\x00", 4);

/// Game counts, indexed by `book::Outcome`. The format has 24 bits for each.
using OutcomeCounts = std::array<std::uint32_t, 4>;

enum class Recommendation : std::uint8_t {
    none,
    main_move,           ///< Green.
    not_for_tournament,  ///< Red.
};

/// One position. The views refer to its page.
struct Record {
    std::string_view position;  ///< See `decode_position`.
    std::string_view moves;     ///< For each move, its code and its NAG.
    /// The games that reached the position by any move, for the side that made that move.
    OutcomeCounts counts;
    Recommendation recommendation;  ///< Applies to each move that leads to the position.
};

/// Returns the number of pages that follow `header_page`.
std::uint32_t read_data_page_count(std::string_view header_page) noexcept;

/// Replaces `records` by the live records of the data page `page`, which has `kPageBytes`. Returns false if
/// it is corrupt.
bool parse_page(std::string_view page, std::vector<Record>& records);

}  // namespace formats::ctg
