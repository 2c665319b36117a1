#include "command_line.hpp"

#include <book/book.hpp>
#include <charconv>
#include <cstddef>
#include <format>

namespace sample {

CommandLine::CommandLine(std::span<char* const> arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string argument = arguments[i];
        if (argument.starts_with("--")) {
            ++i;
            flags_[argument] = i < arguments.size() ? arguments[i] : "";
        } else {
            operands_.push_back(argument);
        }
    }
}

std::optional<int> CommandLine::take_integer(std::string_view flag, int min, int max) {
    const auto found = flags_.find(flag);
    if (found == flags_.end()) return std::nullopt;
    const std::string text = flags_.extract(found).mapped();
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < min || value > max) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          std::format("{} must be an integer from {} to {}, got '{}'", flag, min, max, text));
    }
    return value;
}

void CommandLine::reject_unknown_flags() const {
    if (!flags_.empty())
        throw book::Error(book::ErrorCode::invalid_argument, "unknown flag " + flags_.begin()->first);
}

}  // namespace sample
