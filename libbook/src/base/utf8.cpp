#include "base/utf8.hpp"

#include <bit>
#include <cassert>

namespace book {

CodePoint decode_multibyte(std::string_view text) noexcept {
    assert(!text.empty());
    const auto lead_byte = static_cast<unsigned char>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead_byte));
    if (lead_byte < 0xC2 || lead_byte > 0xF4 || text.size() < length) return {};
    char32_t value = lead_byte & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0) != 0x80) return {};
        value = value << 6 | (byte & 0x3FU);
    }
    const bool overlong = value < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
    if (overlong || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) return {};
    return {value, length};
}

bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const std::size_t length = (text[0] & 0x80) == 0 ? 1 : decode_multibyte(text).length;
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

}  // namespace book
