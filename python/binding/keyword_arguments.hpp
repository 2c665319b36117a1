#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <optional>
#include <string>

#include "book/chess/game.hpp"

namespace binding {

/// Converts the arguments of a Python function, which are passed as a dictionary. Each error names the
/// argument: a wrong type raises `TypeError`, and a wrong value throws `book::Error`.
class KeywordArguments {
public:
    /// `dictionary` must outlive this object, and contain every name that is requested.
    explicit KeywordArguments(nanobind::handle dictionary) : dictionary_(dictionary) {}

    /// Returns a borrowed reference.
    [[nodiscard]] nanobind::handle get_object(const char* name) const;

    template <class Value>
    [[nodiscard]] Value get(const char* name) const {
        Value value{};
        if (!nanobind::try_cast(get_object(name), value)) throw_type_error(name);
        return value;
    }
    [[nodiscard]] bool get_flag(const char* name) const;
    [[nodiscard]] book::Game get_game(const char* name) const;

    // These return nothing for `None`.
    [[nodiscard]] std::optional<std::string> get_text(const char* name) const;
    [[nodiscard]] std::optional<book::Color> get_side(const char* name) const;
    /// The value must be from `min` to `max`.
    [[nodiscard]] std::optional<std::int64_t> get_integer(const char* name, std::int64_t min,
                                                          std::int64_t max) const;

    /// Assigns `get_integer(name, min, max)`, if there is one, to the integer or optional integer `target`.
    template <class Target>
    void read_integer(const char* name, Target& target, std::int64_t min, std::int64_t max) const {
        using Integer = decltype(std::optional(target))::value_type;
        if (const std::optional<std::int64_t> value = get_integer(name, min, max))
            target = static_cast<Integer>(*value);
    }

private:
    [[noreturn]] void throw_type_error(const char* name) const;

    nanobind::handle dictionary_;
};

}  // namespace binding
