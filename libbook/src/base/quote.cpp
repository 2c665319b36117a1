#include "base/quote.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace book {

std::string quote(std::string_view text) {
    constexpr std::size_t kMaxLength = 60;
    std::string quoted = "\"";
    while (!text.empty() && quoted.size() <= kMaxLength) {
        const auto [value, length] = decode_multibyte(text);
        if (value >= 0xA0) {
            quoted += text.substr(0, length);
        } else {
            quoted += text[0] >= ' ' && text[0] < 127 ? text[0] : '?';
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return quoted + (text.empty() ? "\"" : "...\"");
}

}  // namespace book
