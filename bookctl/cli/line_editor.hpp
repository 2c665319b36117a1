#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bookctl {

/// Reads lines from stdin. On a terminal it provides a prompt, editing, completion and a persistent history.
/// At most one instance may exist, because libedit's state is global.
class LineEditor {
public:
    /// Returns all completion candidates. The editor filters them by the typed prefix.
    using Completer = std::function<std::vector<std::string>()>;

    explicit LineEditor(Completer completer);
    LineEditor(const LineEditor&) = delete;
    LineEditor& operator=(const LineEditor&) = delete;
    ~LineEditor();

    [[nodiscard]] bool is_interactive() const noexcept { return is_interactive_; }
    /// Returns nullopt at the end of the input.
    std::optional<std::string> read_line(const std::string& prompt) const;

private:
    bool is_interactive_;
    std::string history_file_;
};

/// Splits `line` at whitespace, with shell quoting. Throws a usage error for an unterminated quote.
std::vector<std::string> split_arguments(const std::string& line);

}  // namespace bookctl
