#include <array>
#include <catch2/catch.hpp>
#include <optional>

#include "support/books.hpp"
#include "support/games.hpp"
#include "support/sandbox.hpp"

TEST_CASE("SAN is written as pgn-extract writes it, and read back") {
    std::vector<book::Game> games;
    std::string pgn;
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        games.push_back(test::generate_random_game(seed, 250));
        pgn += test::make_pgn_game(games.back().to_uci(), "*");
    }
    const test::Sandbox sandbox;
    sandbox.write("games.pgn", pgn);
    std::vector<std::string> expected =
        test::split_lines(sandbox.run_checked("pgn-extract -s --notags --noresults -w100000 games.pgn").out);
    std::erase(expected, "");
    REQUIRE(expected.size() == games.size());
    for (std::size_t i = 0; i < games.size(); ++i) {
        REQUIRE(test::replace_text(expected[i], ". ", ".") == games[i].to_san());
        REQUIRE(std::ranges::equal(test::parse_line(expected[i]).moves(), games[i].moves()));
        REQUIRE(std::ranges::equal(test::parse_line(games[i].to_uci()).moves(), games[i].moves()));
    }
}

TEST_CASE("a FEN round trip preserves the position and its key") {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        book::Position position;
        const book::Game game = test::generate_random_game(seed, 150);
        for (const book::Move move : game.moves()) {
            position.play(move);
            const book::Position parsed = book::Position::from_fen(position.fen());
            REQUIRE(std::tuple(parsed.fen(), parsed.key()) == std::tuple(position.fen(), position.key()));
        }
    }
    CHECK(test::parse_line("e4 c5 Nf3").position().fen() ==
          "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2");
}

TEST_CASE("an invalid FEN is rejected") {
    const std::string fen = GENERATE(
        "x", "8/8/8/8/8/8/8/8 w - -", "4k3/8/8/8/8/8/8 w - -", "4k3/9/8/8/8/8/8/4K3 w - -",
        "4k3/8/8/8/8/8/8/4K3/8 w - -", "4k3/8/8/8/8/8/8/4KK2 w - -", "4k2P/8/8/8/8/8/8/4K3 w - -",
        "4k3/8/8/8/8/8/8/4K3 x - -", "4k3/8/8/8/8/8/8/4K2Z w - -", "4k3/4R3/8/8/8/8/8/4K3 w - -",
        "4k3/8/8/8/8/8/8/4K3pppppppp w - -", "4k3/8/8/8/8/8/8/4K2R w G -", "4k3/8/8/8/8/8/8/4K2R w Kx -");
    INFO(fen);
    CHECK(test::get_error_code([&] { book::Position::from_fen(fen); }) == book::ErrorCode::invalid_argument);
}

TEST_CASE("castling is stored as king takes rook, and only from the king's square") {
    const book::Position king = book::Position::from_fen("k7/8/8/8/8/8/8/4K2R w K - 0 1");
    const book::Move castling = parse_move(king, "e1g1");
    CHECK(to_coordinates(castling) == "e1h1");
    CHECK(to_uci(king, castling) == "e1g1");
    CHECK(to_san(king, castling) == "O-O");

    const book::Position rook = book::Position::from_fen("k7/8/8/8/8/8/8/2K1R3 w - - 0 1");
    CHECK(to_uci(rook, castling) == "e1h1");
    CHECK(to_san(rook, castling) == "Rh1");
}

TEST_CASE("the declared variant and the board decide what castling letters mean") {
    struct Case {
        std::string fen;
        // The expected Shredder-FEN field, if no variant, standard chess and Chess960 are declared.
        std::array<std::string, 3> fields;
    };
    const std::vector<Case> cases = {
        {"r3k2r/8/8/8/8/8/8/R3K2R w KQkq", {"HAha", "HAha", "HAha"}},
        {"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq", {"GEge", "GEge", "GEge"}},
        {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w KQkq", {"HAha", "HAha", "HAha"}},
        {"bq1brkrn/pppp1ppp/3n4/4p3/4P3/3N4/PPPP1PPP/BQ1BRKRN w KQkq", {"GEge", "GEge", "GEge"}},
        {"1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq", {"GBgb", "-", "GBgb"}},
        {"rk5r/8/8/8/8/8/8/2R2KR1 w KQkq", {"GCha", "-", "GCha"}},
        {"4k3/8/8/8/8/8/8/1R2K1RR w GQ", {"GB", "GB", "GB"}},
        {"4k3/8/8/8/8/8/8/R4K1R w HA", {"HA", "-", "HA"}},
        // An editor has left KQkq after a move.
        {"r3k2r/8/8/8/8/8/8/R4K1R w KQkq", {"ha", "ha", "HAha"}},
        {"2r1k2r/8/8/8/8/8/8/1R2K2R w KQkq", {"Hh", "Hh", "HBhc"}},
        {"r4rk1/8/8/8/8/8/8/R4RK1 w KQkq", {"-", "-", "Aa"}},
        {"4k3/8/8/8/8/8/8/R6K w Q", {"-", "-", "A"}},
        {"4k3/8/8/8/8/8/4K3/R6R w KQ", {"-", "-", "-"}},
    };
    const std::array<std::optional<book::Variant>, 3> variants = {std::nullopt, book::Variant::standard,
                                                                  book::Variant::chess960};
    for (const auto& [fen, fields] : cases) {
        for (std::size_t i = 0; i < variants.size(); ++i) {
            CAPTURE(fen, i);
            const book::Position position = book::Position::from_fen(fen, variants[i]);
            CHECK(position.shredder_fen() == fen.substr(0, fen.rfind(' ') + 1) + fields[i] + " - 0 1");
            CHECK(book::Position::from_fen(position.fen()).shredder_fen() == position.shredder_fen());
        }
    }
}

TEST_CASE("a king step and castling to the same square are distinct in Chess960") {
    const book::Position position = book::Position::from_fen("1k6/8/8/8/8/8/8/R4K1R w HA - 0 1");
    CHECK(to_san(position, parse_move(position, "f1g1")) == "Kg1");
    CHECK(to_uci(position, parse_move(position, "O-O")) == "f1h1");
    CHECK(to_uci(position, parse_move(position, "f1c1")) == "f1a1");

    const std::string line = "e4 e5 Nf3 Nf6 Be2 Be7 O-O";
    CHECK(book::Game::parse("", line).to_uci().ends_with("e1g1"));
    CHECK(book::Game::parse("", line, book::Variant::chess960).to_uci().ends_with("e1h1"));
}

TEST_CASE("play_line reports an invalid move and leaves the game unchanged") {
    book::Game game = test::parse_line("1.e4");
    CHECK_THROWS_WITH(game.play_line("e5 Nc3 Nc6 Ne2"), "3.Ne2 is ambiguous (Nce2 or Nge2)");
    CHECK_THROWS_WITH(game.play_line("e5 Ke3"), "2.Ke3 is illegal");
    CHECK_THROWS_WITH(game.play_line("e5 hello"), Catch::Contains("hello"));
    CHECK(game.to_uci() == "e2e4");
}
