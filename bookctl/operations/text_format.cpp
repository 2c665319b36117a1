#include "operations/text_format.hpp"

#include <fmt/format.h>

namespace bookctl {

std::string strip_control_characters(std::string_view text) {
    std::string stripped;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_c1_control = byte >= 0x80 && byte < 0xA0 && stripped.ends_with('\xC2');
        if (is_c1_control) stripped.pop_back();
        stripped += byte < ' ' || byte == 0x7f || is_c1_control ? ' ' : c;
    }
    return stripped;
}

std::string format_rating(const std::optional<book::Rating>& rating) {
    return rating ? to_string(*rating) : "none";
}

std::string format_opening(const std::optional<book::OpeningName>& opening) {
    if (!opening) return {};
    return strip_control_characters(
        opening->eco + (opening->eco.empty() || opening->name.empty() ? "" : " ") + opening->name);
}

std::string_view format_outcome(book::Outcome outcome) {
    constexpr auto kNames = std::to_array<std::string_view>({"win", "draw", "loss", "unknown"});
    return kNames.at(book::index(outcome));
}

std::string format_line(const book::Game& line) {
    if (line.start().key() == book::Position().key()) return line.to_san();
    return fmt::format("[{}]{}{}", line.start().fen(), line.moves().empty() ? "" : " ", line.to_san());
}

}  // namespace bookctl
