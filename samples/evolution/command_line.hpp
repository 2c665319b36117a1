#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sample {

/// Operands, and flags that each take an integer. Every member throws `book::Error` for invalid input.
class CommandLine {
public:
    explicit CommandLine(std::span<char* const> arguments);

    [[nodiscard]] const std::vector<std::string>& get_operands() const { return operands_; }
    /// Removes `flag` and returns its value, which must be from `min` to `max`; nullopt if it is absent.
    std::optional<int> take_integer(std::string_view flag, int min, int max);
    /// Throws if a flag remains that `take_integer` has not removed.
    void reject_unknown_flags() const;

private:
    std::vector<std::string> operands_;
    std::map<std::string, std::string, std::less<>> flags_;
};

}  // namespace sample
