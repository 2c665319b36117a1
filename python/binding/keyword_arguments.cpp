#include "binding/keyword_arguments.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include "binding/board_conversion.hpp"
#include "book/error.hpp"
#include "operations/choice_parsing.hpp"

namespace binding {

namespace nb = nanobind;

nb::handle KeywordArguments::get_object(const char* name) const {
    const nb::object value = dictionary_[name];
    return value.ptr();
}

bool KeywordArguments::get_flag(const char* name) const {
    return static_cast<bool>(nb::bool_(get_object(name)));
}

book::Game KeywordArguments::get_game(const char* name) const {
    return get<GameArgument>(name).game;
}

std::optional<std::string> KeywordArguments::get_text(const char* name) const {
    if (get_object(name).is_none()) return std::nullopt;
    return get<std::string>(name);
}

std::optional<book::Color> KeywordArguments::get_side(const char* name) const {
    using enum book::Color;
    // python-chess represents White as True.
    if (nb::isinstance<nb::bool_>(get_object(name))) return get_flag(name) ? white : black;
    return get_text(name).transform([&](const std::string& text) {
        return static_cast<book::Color>(bookctl::parse_choice(name, text, bookctl::kSideNames));
    });
}

std::optional<std::int64_t> KeywordArguments::get_integer(const char* name, std::int64_t min,
                                                          std::int64_t max) const {
    const nb::handle object = get_object(name);
    if (object.is_none()) return std::nullopt;
    if (PyIndex_Check(object.ptr()) == 0) throw_type_error(name);
    if (std::int64_t value = 0; nb::try_cast(object, value) && value >= min && value <= max) return value;
    throw book::Error(book::ErrorCode::invalid_argument, fmt::format("{} must be from {} to {}, got {}", name,
                                                                     min, max, nb::repr(object).c_str()));
}

void KeywordArguments::throw_type_error(const char* name) const {
    throw nb::type_error(fmt::format("{} cannot be {}", name, nb::repr(get_object(name)).c_str()).c_str());
}

}  // namespace binding
