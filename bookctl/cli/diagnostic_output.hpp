#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <utility>

namespace bookctl {

/// Prints to stderr. Unlike `fmt::print`, it ignores a failed write, which must not abort a command.
template <class... Arguments>
void print_to_stderr(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    const std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace bookctl
