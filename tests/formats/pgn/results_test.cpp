#include <catch2/catch.hpp>

#include "parser_harness.hpp"
#include "support/games.hpp"

TEST_CASE("results can use any notation") {
    const auto check = [](const std::string& result, const std::vector<std::string>& notations) {
        for (const std::string& notation : notations)
            test::check_movetext({{notation, "1. e4 e5 2. Nf3 " + notation, "e4 e5 Nf3 " + result}});
    };
    check("1-0", {"1-0",
                  "1:0",
                  "1 - 0",
                  "1 : 0",
                  "1–0",
                  "1—0",
                  "1‑0",
                  ("1\x96"
                   "0"),
                  "1--0",
                  "1-O",
                  "1-0.",
                  "(1-0)",
                  "[1-0]",
                  "1.0-0.0",
                  "1&ndash;0",
                  "1-0 1-0",
                  "Black resigns",
                  "White wins",
                  "2... Resigns 1-0",
                  "resigns 1-0",
                  "and White won. 1-0",
                  "1-0 (time)",
                  "1-0 {Black resigns}",
                  "{Black resigns} 1-0"});
    check("0-1", {"0-1", "0:1", "0 - 1", "0–1", "O-1", "(0-1)", "0\n-1", "White resigns.", "0-1\x1a"});
    check("1/2-1/2", {"1/2-1/2",   "1/2",       "½-½",         "½–½",
                      "½",         "½:½",       "\xbd-\xbd",   "\xab-\xab",
                      "1/2 - 1/2", "1⁄2-1⁄2",   "0.5-0.5",     "0,5-0,5",
                      ".5-.5",     "0.5 - 0.5", "=-=",         "&frac12;-&frac12;",
                      "(½-½)",     "Draw",      "draw agreed", "2... Drawn 1/2-1/2"});
    check("*", {"*", "", "=", "+ :-)"});
}

TEST_CASE("a game without a result uses its Result tag") {
    const auto tagged = [](const std::string& value, const std::string& final_token,
                           const std::string& result) {
        return test::ParserTestCase{
            value, "[Event \"?\"]\n[Result \"" + value + "\"]\n\n1. e4 e5 " + final_token + "\n",
            "e4 e5 " + result};
    };
    test::check_files({tagged("1-0", "", "1-0"), tagged("0-1", "*", "0-1"), tagged("½-½", "", "1/2-1/2"),
                       tagged(" 0 – 1 ", "", "0-1"), tagged("1/2", "", "1/2-1/2"),
                       tagged("draw", "", "1/2-1/2"), tagged("?", "", "*"), tagged("", "", "*"),
                       tagged("0-0", "0-0", "*"), tagged("*", "1-0", "1-0"), tagged("1-0", "0-1", "0-1"),
                       tagged("1-0", "(0-1)", "1-0")});
}
