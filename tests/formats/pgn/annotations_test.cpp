#include <catch2/catch.hpp>

#include "parser_harness.hpp"

namespace {

/// Checks that each of `annotations` leaves the main line unchanged, after a move of either side and before
/// the result.
void check_ignored_annotations(const std::vector<std::string>& annotations) {
    for (const std::string& annotation : annotations) {
        test::check_movetext(
            {{"after White", "1. e4 e5 2. Nf3" + annotation + " Nc6 3. Bb5 1-0", "e4 e5 Nf3 Nc6 Bb5 1-0"},
             {"after Black", "1. e4 e5" + annotation + " 2. Nf3 0-1", "e4 e5 Nf3 0-1"},
             {"last", "1. e4 e5 2. Nf3" + annotation + " 0-1", "e4 e5 Nf3 0-1"}});
    }
}

}  // namespace

TEST_CASE("NAGs and evaluation symbols are skipped") {
    check_ignored_annotations({"!",         "??",     " !?",   "?!",        "‼",       " (!)",  "$1",
                               " $14 $146", " +-",    "+/-",   " -/+",      " +=",     " =",    " =/+",
                               " ±",        "∓",      " ⩲",    " ∞",        " =/∞",    " →",    " □",
                               " \xb1",     " N",     "N",     "!N",        " TN",     " ch",   " 👍",
                               " +0.25",    " -1.50", " 0.00", " +0.00/12", " (0:05)", " 0:15", " 1:05",
                               " 1:00:10",  "**",     " †"});
}

TEST_CASE("comments are skipped, whatever they contain") {
    check_ignored_annotations({"{tight}", " {}", " {a} {b}", " {1-0 was near; 3. d4 (or not}",
                               " {[%clk 0:01:00] [%eval 0.1]}", " {two\n\nparagraphs}",
                               " {\n[Event \"Quoted\"]\n[Site \"?\"]\n\n1. d4 d5 0-1\n}", " {a {nested} one}",
                               " {\n% no escape }", " {caf\xe9 \xff}", " ; to the end { of ( the line 0-1\n",
                               " ;\r", "\n% escaped 0-1 {\n", " }", " [%clk 0:01:00]", " [#]",
                               " [White is better]", " [Time trouble]", " {" + std::string(300, 'x') + "}"});
}

TEST_CASE("variations are skipped, to any depth") {
    check_ignored_annotations({" (2. d4 d5)", "(2.d4(2.c4(2.a3))d5)", " ()", " (2. d4 {)} d5)",
                               " (2. d4 d5 1-0)", " (2. Ke8 Qxz9)", " (2. d4 -- 3. c4)", " (\n1. d4 d5\n)",
                               " (2. d4 ; )\n)", " (Linares 1993, 1/2-1/2 in 41)", " [2. d4 d5]", " )"});
}

TEST_CASE("markup from web pages and mail is skipped") {
    check_ignored_annotations({"<br>", "<br/>", "<br />\n", "</b> <i>", " <span class=\"move\">",
                               "</a> <a href=\"#m3\" id=\"e4\">", "\n> ", "\f", "\v", "\u2028",
                               std::string(3, '\0')});
}

TEST_CASE("prose in movetext is skipped if the move numbers show that no move is missing") {
    test::check_movetext({
        {"a remark", "1. e4 e5 the open game 2. Nf3 1-0", "e4 e5 Nf3 1-0"},
        {"a remark on White's move", "1. e4 best by test e5 2. Nf3 1-0", "e4 e5 Nf3 1-0"},
        {"a diagram", "1. e4 e5 Diagram 2. Nf3 (D) 1-0", "e4 e5 Nf3 1-0"},
        {"mate in words", "1. f3 e5 2. g4 Qh4 mate 0-1", "f3 e5 g4 Qh4# 0-1"},
    });
}

TEST_CASE("a null move ends the line") {
    for (const std::string null : {"--", "Z0", "0000", "@@@@", "null", "––"})
        test::check_movetext({{null, "1. e4 e5 2. " + null + " Nc6 3. d4 1-0", "e4 e5 1-0"}});
}
