#include "formats/pgn/vector_scan.hpp"

namespace formats::scan {

std::size_t count_line_breaks(std::string_view text) noexcept {
    // The count of a block fits in a byte, and the loops are simple enough to be auto-vectorized.
    constexpr std::size_t kBlockSize = 240;
    const bool has_carriage_returns = text.contains('\r');
    const auto ends_line = [](char c, char next) {
        return static_cast<int>(c == '\n') | (static_cast<int>(c == '\r') & static_cast<int>(next != '\n'));
    };
    std::size_t total = 0;
    for (; text.size() > kBlockSize; text.remove_prefix(kBlockSize)) {
        std::uint8_t count = 0;
        if (has_carriage_returns) {
            for (std::size_t i = 0; i < kBlockSize; ++i)
                count = static_cast<std::uint8_t>(count + ends_line(text[i], text[i + 1]));
        } else {
            for (std::size_t i = 0; i < kBlockSize; ++i)
                count = static_cast<std::uint8_t>(count + ends_line(text[i], '\n'));
        }
        total += count;
    }
    for (std::size_t i = 0; i < text.size(); ++i)
        total += static_cast<std::size_t>(ends_line(text[i], i + 1 < text.size() ? text[i + 1] : '\0'));
    return total;
}

}  // namespace formats::scan
