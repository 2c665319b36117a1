#pragma once

// Real files and real processes for the tests.

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "platform/temporary_directory.hpp"

namespace test {

using Json = nlohmann::json;

/// Resolves `relative` against the source tree.
std::filesystem::path get_source_path(const std::string& relative);
/// Returns the path of the executable `name` of this build.
std::filesystem::path get_program_path(const std::string& name);
/// Resolves `relative` against the external test data: `$BOOK_DATA`, or else `../shared/data` beside the
/// checkout.
std::filesystem::path get_data_path(const std::string& relative);
/// If `relative` is absent, marks the test as skipped and returns false: `if (!test::has_data("x")) return;`.
bool has_data(const std::string& relative);

/// Quotes `text` as one shell argument.
std::string shell_quote(const std::string& text);

struct CommandResult {
    int status = 0;
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// A temporary directory in which commands run, with this build's programs and Debian's chess programs on the
/// path.
class Sandbox {
public:
    Sandbox();

    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return directory_ / name; }
    std::filesystem::path write(const std::string& name, std::string_view bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool exists(const std::string& name) const {
        return std::filesystem::exists(directory_ / name);
    }
    /// Returns the sorted file names in the directory.
    [[nodiscard]] std::vector<std::string> list_files() const;

    /// Runs a shell command line.
    CommandResult run(const std::string& command) const;
    /// Like `run`, but fails the test unless the exit status is 0.
    CommandResult run_checked(const std::string& command) const;
    /// Runs `bookctl ARGUMENTS --json`, requires exit status 0, and parses the output.
    Json run_json(const std::string& arguments) const {
        return run_checked("bookctl " + arguments + " --json").json();
    }

private:
    platform::TemporaryDirectory root_;
    std::filesystem::path directory_;
};

}  // namespace test
