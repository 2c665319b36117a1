#include "chess/game_termination.hpp"

#include <catch2/catch.hpp>

TEST_CASE("find_game_termination applies each rule, with checkmate first") {
    const auto [fen, moves, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"", "f3 e5 g4 Qh4", "0-1 mate"},
        {"7k/8/5K2/6Q1/8/8/8/8 w - - 0 1", "Qg6", "1/2-1/2 stalemate"},
        {"", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", ""},
        {"", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "1/2-1/2 threefold repetition"},
        // The first occurrence of the position has different castling rights.
        {"r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1", "Rb1 Rb8 Ra1 Ra8 Rb1 Rb8 Ra1 Ra8", ""},
        {"7k/8/6K1/8/8/8/8/R7 w - - 98 90", "Ra2", ""},
        {"7k/8/6K1/8/8/8/8/R7 w - - 99 90", "Ra2", "1/2-1/2 fifty moves"},
        {"7k/8/6K1/8/8/8/8/R7 w - - 99 90", "Ra8", "1-0 mate"},
        {"7k/8/6K1/8/8/8/P7/8 w - - 99 90", "a3", ""},
        {"7k/8/6K1/8/8/8/8/8 w - - 0 1", "", "1/2-1/2 insufficient material"},
        {"7k/8/6K1/8/8/8/8/N7 w - - 0 1", "", "1/2-1/2 insufficient material"},
        {"7k/8/6K1/8/8/8/8/B1b5 b - - 0 1", "", "1/2-1/2 insufficient material"},
        {"7k/8/6K1/8/8/8/8/B2b4 b - - 0 1", "", ""},
        {"7k/8/6K1/8/8/8/8/Nn6 w - - 0 1", "", ""},
        {"7k/8/6K1/8/8/8/P7/8 w - - 0 1", "", ""},
    }));
    CAPTURE(fen, moves);
    const auto termination = book::find_game_termination(book::Game::parse(fen, moves));
    CHECK((termination ? std::string(to_string(termination->result)) + " " +
                             std::string(to_string(termination->reason))
                       : "") == expected);
}

TEST_CASE("a single knight is sufficient material only if the opponent has a piece that can block its king") {
    const auto is_insufficient_for_white = [](const char* fen) {
        return book::has_insufficient_material(book::Position::from_fen(fen), book::Color::white);
    };
    CHECK(is_insufficient_for_white("7k/8/6K1/8/8/8/8/N7 w - - 0 1"));
    CHECK_FALSE(is_insufficient_for_white("7k/p7/6K1/8/8/8/8/N7 w - - 0 1"));
}

TEST_CASE("a time forfeit is a loss, or a draw against a bare king") {
    const auto get_result = [](const char* fen) {
        return book::get_time_forfeit_result(book::Position::from_fen(fen));
    };
    CHECK(get_result("7k/8/6K1/8/8/8/8/R7 b - - 0 1") == book::Result::white_wins);
    CHECK(get_result("7k/8/6K1/8/8/8/8/R7 w - - 0 1") == book::Result::draw);
}
