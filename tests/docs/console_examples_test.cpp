#include <catch2/catch.hpp>
#include <fstream>

#include "support/games.hpp"
#include "support/sandbox.hpp"

namespace {

struct ConsoleExample {
    std::string command;
    std::vector<std::string> output;
};

/// Parses the `console` blocks of `page`. A line `...` marks omitted output.
std::vector<ConsoleExample> parse_console_examples(const std::filesystem::path& page) {
    std::vector<ConsoleExample> commands;
    std::ifstream text(page);
    bool in_block = false;
    for (std::string line; std::getline(text, line);) {
        if (line.starts_with("```")) {
            in_block = line == "```console";
        } else if (in_block && line.starts_with("$ ")) {
            commands.push_back({test::replace_text(line.substr(2), "scripts/bookctl", "bookctl"), {}});
        } else if (in_block && line != "...") {
            commands.back().output.push_back(line);
        }
    }
    return commands;
}

}  // namespace

TEST_CASE("the console examples of the manual run and print the documented output") {
    std::vector<std::filesystem::path> pages = {test::get_source_path("README.md")};
    for (const auto& file : std::filesystem::directory_iterator(test::get_source_path("docs"))) {
        if (file.path().extension() == ".md") pages.push_back(file.path());
    }
    std::size_t commands = 0;
    for (const std::filesystem::path& page : pages) {
        const test::Sandbox sandbox;
        std::filesystem::create_directory_symlink(test::get_source_path("samples"), sandbox / "samples");
        for (const auto& [command, output] : parse_console_examples(page)) {
            const test::CommandResult result = sandbox.run(command + " 2>&1");
            INFO(page << ": " << command << '\n' << result.out);
            CHECK(result.status <=
                  (command.starts_with("bookctl diff") || command.starts_with("bookctl check") ? 1 : 0));
            for (const std::string& line : output) CHECK_THAT(result.out, Catch::Contains(line));
            ++commands;
        }
    }
    CHECK(commands >= 20);
}
