#include "cli/line_editor.hpp"

#include <editline/readline.h>
#include <histedit.h>

#include <cstring>
#include <iostream>

#include "cli/command.hpp"
#include "platform/on_demand_library.hpp"
#include "platform/terminal.hpp"

#define LIBEDIT(symbol) BOOK_LOAD_SYMBOL(BOOK_EDIT_LIBRARY, symbol)

namespace bookctl {
namespace {

/// Global because libedit's completion callback has no user-data parameter.
LineEditor::Completer& get_global_completer() {
    static LineEditor::Completer completer;
    return completer;
}

/// libedit calls this with `state` 0 for the first match of `prefix`, and then until it returns null.
char* get_next_completion(const char* prefix, int state) {
    static std::vector<std::string> matches;
    if (state == 0) {
        matches = get_global_completer()();
        std::erase_if(matches, [&](const std::string& candidate) { return !candidate.starts_with(prefix); });
    }
    if (matches.empty()) return nullptr;
    char* match = ::strdup(matches.back().c_str());  // libedit frees it.
    matches.pop_back();
    return match;
}

}  // namespace

LineEditor::LineEditor(Completer completer) : is_interactive_(platform::is_terminal(stdin)) {
    if (!is_interactive_) return;
    std::setlocale(LC_CTYPE, "");  // Enables UTF-8 editing.
    get_global_completer() = std::move(completer);
    *LIBEDIT(rl_completion_entry_function) = get_next_completion;
    LIBEDIT(using_history)();
    LIBEDIT(stifle_history)(1000);
    if (const char* home = std::getenv("HOME")) {
        history_file_ = std::string(home) + "/.bookctl_history";
        LIBEDIT(read_history)(history_file_.c_str());
    }
}

LineEditor::~LineEditor() {
    if (!history_file_.empty()) LIBEDIT(write_history)(history_file_.c_str());
    get_global_completer() = nullptr;
}

std::optional<std::string> LineEditor::read_line(const std::string& prompt) const {
    if (!is_interactive_) {
        std::string line;
        return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
    }
    const std::unique_ptr<char, void (*)(void*)> line(LIBEDIT(readline)(prompt.c_str()), std::free);
    if (!line) return std::nullopt;
    if (*line != '\0') LIBEDIT(add_history)(line.get());
    return line.get();
}

std::vector<std::string> split_arguments(const std::string& line) {
    const std::unique_ptr<Tokenizer, void (*)(Tokenizer*)> tokenizer(LIBEDIT(tok_init)(" \t\r\n"),
                                                                     LIBEDIT(tok_end));
    int count = 0;
    const char** arguments = nullptr;
    if (LIBEDIT(tok_str)(tokenizer.get(), line.c_str(), &count, &arguments) != 0)
        throw_usage_error("unterminated quote");
    return {arguments, arguments + count};
}

}  // namespace bookctl
