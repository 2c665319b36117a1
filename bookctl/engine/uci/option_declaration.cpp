#include "engine/uci/option_declaration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "formats/io/text.hpp"

namespace bookctl::uci {
namespace {

/// Returns the values that follow each `keyword` after the option's name, as views into `declaration`.
std::vector<std::string_view> find_values(std::string_view declaration, std::string_view keyword) {
    constexpr auto kKeywords = std::to_array<std::string_view>({"default", "min", "max", "var"});
    while (!declaration.empty() && consume_token(declaration) != "type") {
    }
    const bool is_string = consume_token(declaration) == "string";
    std::vector<std::string_view> values;
    while (!declaration.empty()) {
        if (consume_token(declaration) != keyword) continue;
        const std::string_view start = declaration;
        while (!declaration.empty() &&
               (is_string || !std::ranges::contains(kKeywords, peek_token(declaration))))
            consume_token(declaration);
        values.push_back(formats::trim_whitespace(start.substr(0, start.size() - declaration.size())));
    }
    return values;
}

std::int64_t get_bound(std::string_view declaration, std::string_view keyword, std::int64_t fallback) {
    const std::vector<std::string_view> values = find_values(declaration, keyword);
    return values.empty() ? fallback : book::parse_number<std::int64_t>(values.front()).value_or(fallback);
}

/// Returns `value` as `declaration` would spell it, or nullopt if it is not allowed.
std::optional<std::string_view> validate_value(std::string_view declaration, std::string_view value) {
    const std::string type_and_values = read_option(declaration, "type").value;
    const std::string_view type = peek_token(type_and_values);
    if (type == "string") return value.empty() ? kEmptyValue : value;
    if (type == "spin") {
        return book::parse_number(value, get_bound(declaration, "min", INT64_MIN),
                                  get_bound(declaration, "max", INT64_MAX))
            .transform([&](std::int64_t /*number*/) { return value; });
    }
    for (const std::string_view choice :
         type == "check" ? std::vector<std::string_view>{"true", "false"} : find_values(declaration, "var")) {
        if (book::to_lower(choice) == book::to_lower(value)) return choice;
    }
    return std::nullopt;
}

}  // namespace

bool declares_option(std::string_view line, std::string_view name) {
    return peek_token(line) == "option" &&
           book::to_lower(read_option(line, "type").name) == book::to_lower(name);
}

const std::string* find_declaration(std::span<const std::string> lines, std::string_view name) {
    const auto found =
        std::ranges::find_if(lines, [&](const std::string& line) { return declares_option(line, name); });
    return found == lines.end() ? nullptr : &*found;
}

std::string_view get_default_value(std::string_view declaration) {
    const std::vector<std::string_view> values = find_values(declaration, "default");
    return values.empty() ? std::string_view() : values.front();
}

std::string replace_default_value(std::string_view declaration, std::string_view value) {
    const std::vector<std::string_view> defaults = find_values(declaration, "default");
    const std::optional<std::string_view> new_value =
        validate_value(declaration, formats::trim_whitespace(value));
    if (defaults.empty() || !new_value) return std::string(declaration);
    const auto offset = static_cast<std::size_t>(defaults.front().data() - declaration.data());
    return fmt::format("{} {}{}", formats::trim_whitespace(declaration.substr(0, offset)), *new_value,
                       declaration.substr(offset + defaults.front().size()));
}

}  // namespace bookctl::uci
