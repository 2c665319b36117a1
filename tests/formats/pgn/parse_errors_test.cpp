#include <catch2/catch.hpp>

#include "parser_harness.hpp"
#include "support/games.hpp"

TEST_CASE("an invalid game is skipped entirely, with its error code") {
    const auto skipped = [](const std::string& moves, const std::string& cause) {
        return test::ParserTestCase{moves, test::make_pgn_game(moves), "(" + cause + ")"};
    };
    test::check_files({
        skipped("1. e4 e5 2. Ke3", "illegal move"),
        skipped("1. e4 e5 2. O-O", "illegal move"),
        skipped("1. e4 d5 2. d5", "illegal move"),
        skipped("1. e4 e5 2. Nc3 Nc6 3. Ne2", "ambiguous move"),
        skipped("1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 h6 5. bxa8", "ambiguous move"),
        skipped("1. e4 e5 2. Sf3 Sc6", "foreign piece letters"),
        skipped("1. e4 e5 2. Cf3 Cc6", "foreign piece letters"),
        skipped("1. e4 e5 2. Pf3 Pc6", "foreign piece letters"),
        skipped("1. e4 e5 2. Кf3 Кc6", "foreign piece letters"),
        skipped("1. e4 d5 2. exd5 Dxd5", "foreign piece letters"),
        skipped("1. d4 e5 2. a3 e4 3. Dd3 a6 4. Dxe4", "foreign piece letters"),
        skipped("1. e4 e5 2. Nf9 Nc6", "unreadable move"),
        skipped("1. e4 e5 2. xx yy 3. d4", "unreadable move"),
        skipped("1. P-K4 P-K4 2. N-KB3", "unreadable move"),
        skipped("1. e4 {never closed e5", "unclosed comment or variation"),
        skipped("1. e4 (1. d4 e5", "unclosed comment or variation"),
        skipped("1. e4 {one e5 2. Nf3 {two} Nc6", "unclosed comment or variation"),
    });
}

TEST_CASE("only standard chess and Chess960 are read") {
    const auto variant = [](const std::string& name, const std::string& expected) {
        return test::ParserTestCase{name, test::make_pgn_game("1. e4", "1-0", {{"Variant", name}}), expected};
    };
    test::check_files({variant("Standard", "e4 1-0"), variant("normal", "e4 1-0"),
                       variant("From Position", "e4 1-0"), variant("Chess960", "e4 1-0"),
                       variant("fischerandom", "e4 1-0"), variant("Crazyhouse960", "(other variant)"),
                       variant("Crazyhouse", "(other variant)")});
}

TEST_CASE("a FEN tag sets the start") {
    const auto from = [](const std::string& fen, const std::string& moves, const std::string& expected) {
        return test::ParserTestCase{fen, test::make_pgn_game(moves, "1-0", {{"FEN", fen}}), expected};
    };
    test::check_files({
        from("4k3/8/8/8/8/8/8/4K2R b K - 0 30", "30... Kd8 31. O-O", "Kd8 O-O 1-0"),
        from("4k3/8/8/8/8/8/8/4K2R b K - 0 1", "1. ... Kd8 2. O-O", "Kd8 O-O 1-0"),
        from("4k3/8/8/8/8/8/8/4K2R b K - 0 1", "1. … Kd8 with a plan 2. O-O", "Kd8 O-O 1-0"),
        from("4k3/8/8/8/8/8/8/4K2R w KQkq -", "1. O-O", "O-O 1-0"),
        from("4k3/8/8/8/8/8/8/4K2R w KQkq - 0 0", "1. O-O-O", "(illegal move)"),
        from(" 4k3/8/8/8/8/8/8/4K2R\u00a0w K – 0 1 ", "1.0-0", "O-O 1-0"),
        from("", "1. e4", "e4 1-0"),
        from("8/8/8 w", "1. e4", "(bad FEN)"),
    });
}

TEST_CASE("a game truncated at any byte does not affect the following games") {
    const std::string game = test::make_pgn_game(
        "1. e4 {a [%clk 0:01:00] note} e5 (1... c5 {why} 2. Nf3) 2. Nf3 $1 Nc6", "1/2-1/2", {{"ECO", "C44"}});
    const std::string after = test::make_pgn_game("1. d4 d5", "0-1") + test::make_pgn_game("1. c4 {English}");
    for (const std::string separator : {"", "\n", "\r\n\r\n"}) {
        for (std::size_t length = 0; length < game.size(); ++length) {
            const std::string text = game.substr(0, length).append(separator).append(after);
            INFO(text);
            REQUIRE_THAT(test::parse_to_string(text),
                         Catch::EndsWith("d4 d5 0-1 | c4 1-0") && !Catch::StartsWith("fast path"));
        }
    }
}

TEST_CASE("truncated tags do not leak into the next game") {
    const std::string tags = "[Event \"?\"]\n[Variant \"Atomic\"]\n[FEN \"8/8\"]\n[Result \"1-0\"]\n";
    for (std::size_t length = 0; length <= tags.size(); ++length) {
        INFO(tags.substr(0, length));
        REQUIRE(test::parse_to_string(tags.substr(0, length) + "[Event \"Next\"]\n\n1. d4 d5\n") ==
                "d4 d5 *");
    }
}

TEST_CASE("concatenated UTF-16 text is reported, and the other games are read") {
    std::string wide = "\xff\xfe";
    for (const char c : test::make_pgn_game("1. e4")) wide += {c, '\0'};
    test::check_files({{"UTF-16", wide, "(not 8-bit text)"}});
}
