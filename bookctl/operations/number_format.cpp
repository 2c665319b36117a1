#include "operations/number_format.hpp"

#include <fmt/format.h>

namespace bookctl {

std::string format_integer(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string format_count(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_integer(count), noun, count == 1 ? "" : "s");
}

}  // namespace bookctl
