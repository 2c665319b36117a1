#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace book {

/// Parses the number at the start of `text` and removes it from `text`. Independent of the locale. `format`
/// is the optional base or format argument of `std::from_chars`; the default is decimal.
/// Returns nullopt, with `text` unchanged, if there is no number or it does not fit in `Number`.
template <class Number, class... Format>
std::optional<Number> consume_number(std::string_view& text, Format... format) noexcept {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return value;
}

/// Parses all of `text` as a decimal number. Returns nullopt if it is not one, or does not fit in `Number`.
template <class Number>
std::optional<Number> parse_number(std::string_view text) noexcept {
    const std::optional<Number> value = consume_number<Number>(text);
    return text.empty() ? value : std::nullopt;
}

/// Also returns nullopt outside the inclusive range from `min` to `max`, and for NaN.
template <class Number>
std::optional<Number> parse_number(std::string_view text, Number min, Number max) noexcept {
    const std::optional<Number> value = parse_number<Number>(text);
    return value && *value >= min && *value <= max ? value : std::nullopt;
}

}  // namespace book
