#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

namespace {

/// Returns bash's completions for the last of `arguments`.
std::string get_completions(const test::Sandbox& sandbox, const std::string& arguments) {
    return sandbox
        .run_checked("source <(bookctl completion); COMP_WORDS=(bookctl " + arguments +
                     "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _bookctl; echo -n \"${COMPREPLY[*]}\"")
        .out;
}

std::string run_on_terminal(const test::Sandbox& sandbox, const std::string& command) {
    return sandbox.run("TERM=xterm script -qc " + test::shell_quote(command) + " /dev/null").out;
}

}  // namespace

TEST_CASE("every command has an example in its help, and its options in the manual page") {
    const test::Sandbox sandbox;
    const test::CommandResult manual_page =
        sandbox.run_checked("bookctl man | groff -man -ww -Tascii -P-cbou -rLL=300n");
    CHECK(manual_page.err.empty());
    const std::vector<std::string> subcommands = test::split_lines(
        sandbox.run_checked("bookctl --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p' | grep .").out);
    REQUIRE(subcommands.size() >= 27);
    CHECK(std::vector(subcommands.end() - 6, subcommands.end()) ==
          std::vector<std::string>{"split", "gather", "reduce", "concatenate", "search", "scores"});
    for (const std::string& subcommand : subcommands) {
        const std::string help = sandbox.run_checked("bookctl " + subcommand + " --help").out;
        CHECK_THAT(help, Catch::Contains("Example: bookctl " + subcommand));
        CHECK_THAT(manual_page.out, Catch::Contains("bookctl " + subcommand));
    }
    CHECK_THAT(manual_page.out, Catch::Contains("import BOOK FILE...") && Catch::Contains("--memory SIZE") &&
                                    Catch::Contains("COMMANDS: Inspect"));
}

TEST_CASE("the shell completes commands, options and their values") {
    const test::Sandbox sandbox;
    CHECK(get_completions(sandbox, "imp") == "import");
    CHECK(get_completions(sandbox, "import a.book --mem") == "--memory");
    CHECK(get_completions(sandbox, "show a.book --mode t") == "tournament");
    CHECK(get_completions(sandbox, "show a.bo").empty());
}

TEST_CASE("a mistyped command or option gets a suggestion") {
    const test::Sandbox sandbox;
    test::check_command_fails(sandbox, "bookctl improt a.book", 2, "did you mean import?");
    test::check_command_fails(sandbox, "bookctl Show a.book", 2, "did you mean show?");
    test::check_command_fails(sandbox, "bookctl nov a.book", 2, "did you mean novelty?");
    test::check_command_fails(sandbox, "bookctl import a.book g.pgn --plys 8", 2, "did you mean --plies?");
    CHECK_THAT(sandbox.run("bookctl frobnicate").err, !Catch::Contains("did you mean"));
}

TEST_CASE("common usage errors name the correct command") {
    const test::Sandbox sandbox;
    CHECK(sandbox.run_checked("bookctl set a.book e4=7").err == "a.book is a new book\n");
    CHECK(sandbox.run_checked("bookctl set a.book d4=7").err.empty());
    CHECK(sandbox.run_checked("bookctl help show").out == sandbox.run_checked("bookctl show --help").out);
    test::check_command_fails(sandbox, "bookctl show a.book e4", 2, "--at");
    test::check_command_fails(sandbox, "bookctl uci a.book", 2, "--book");
    test::check_command_fails(sandbox, "bookctl import a.bin g.pgn", 2, "--export a.bin");
    test::check_command_fails(sandbox, "bookctl export a.bin a.book", 2, "names no format");
    test::check_command_fails(sandbox, "echo bakc | bookctl shell a.book", 2, "did you mean back?");
}

TEST_CASE("color appears only on a terminal, and not under NO_COLOR") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=7 && bookctl set b.book d4=7");
    const std::string diff = "bookctl diff a.book b.book";
    CHECK_THAT(run_on_terminal(sandbox, "NO_COLOR= " + diff), Catch::Contains("\x1b[32m+"));
    CHECK_THAT(run_on_terminal(sandbox, "NO_COLOR=1 " + diff),
               Catch::Contains("+ 1.d4") && !Catch::Contains("\x1b"));
    CHECK_THAT(sandbox.run(diff).out, Catch::Contains("+ 1.d4") && !Catch::Contains("\x1b"));
}

TEST_CASE("a closed pipe ends a command without an error message") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=7");
    for (const std::string signal_setup : {"", "trap '' PIPE; "}) {
        const test::CommandResult result =
            sandbox.run(signal_setup + "bookctl pick a.book --count 200000 | head -1");
        CHECK(result.out == "e2e4\n");
        CHECK(result.err.empty());
    }
}
