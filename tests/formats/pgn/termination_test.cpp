#include <catch2/catch.hpp>

#include "formats/pgn/termination.hpp"
#include "support/games.hpp"

namespace {

struct TerminationTestCase {
    std::string termination, comment, expected;
};

/// Checks each case with its comment before and after the result. White is "Tempo", and Black "guest12".
void check_terminations(const std::vector<TerminationTestCase>& cases) {
    for (const auto& [termination, comment, expected] : cases) {
        INFO(termination << " {" << comment << "}");
        const test::TagValues tags = {{termination.empty() ? "ECO" : "Termination", termination},
                                      {"White", "Tempo"},
                                      {"Black", "guest12"}};
        const std::string moves = "1. e4 {not lost on time} e5 2. Nf3 {";
        const std::string one_line =
            comment.contains('\n') ? test::replace_text(comment, "\n", " ") : comment;
        for (const std::string& text :
             {test::make_pgn_game(moves + comment + "}", "1-0", tags),
              test::make_pgn_game(test::replace_text(moves, "Nf3", "Nf3 1-0") + one_line + "}", "", tags)}) {
            formats::PgnReader reader;
            reader.start(text);
            const formats::PgnGame& game = *reader.next();
            CHECK(formats::kTerminationNames[book::index(get_termination(game))] ==
                  (expected == "unrecognized" ? "normal" : expected));
            CHECK(has_unrecognized_termination(game) == (expected == "unrecognized"));
        }
    }
}

}  // namespace

TEST_CASE("terminations of cutechess and fastchess are recognized") {
    check_terminations({
        {"", "+M1/2 0.01s, White mates", "normal"},
        {"", "0.00/20 0.1s, Draw by stalemate", "normal"},
        {"normal", "+M1/2 0.01s, White mates", "normal"},
        {"adjudication", "+9.10/18 0.2s, White wins by adjudication", "adjudication"},
        {"time forfeit", "+0.20/18 0.2s, Black loses on time", "time"},
        {"abandoned", "Black disconnects", "abandoned"},
        {"", "Black disconnects", "abandoned"},
        {"stalled connection", "Black's connection stalls", "abandoned"},
        {"illegal move", "Black makes an illegal move: e1e1", "illegal-move"},
        {"unterminated", "No result", "unfinished"},
        {"", "+0.20/18 0.2s, tl=0.000s, Black loses on time (12ms overrun)", "time"},
        {"", "book, Black's connection stalls", "abandoned"},
        {"", "Draw by timeout", "time"},
        {"", "Draw by disconnection", "abandoned"},
        {"", "Draw by stalled connection", "abandoned"},
        {"", "0.00/20 0.1s, Draw by adjudication: SyzygyTB", "adjudication"},
        {"adjudication", "0.1s, White wins by adjudication: Invalid result claim", "illegal-move"},
        {"adjudication", "0.1s, White wins by adjudication: black claims illegal move: e2e4", "illegal-move"},
        {"GUI TB Mate in 6", "", "adjudication"},
        {"3-fold rep", "", "normal"},
    });
}

TEST_CASE("terminations of xboard and Arena are recognized") {
    check_terminations({
        {"", "White wins on time", "time"},
        {"", "Black resigns", "normal"},
        {"", "Xboard adjudication: Checkmate", "normal"},
        {"", "Xboard adjudication: Stalemate", "normal"},
        {"", "XBoard adjudication: repetition draw", "normal"},
        {"", "Xboard adjudication: 50-move rule", "normal"},
        {"", "Xboard adjudication: Insufficient mating material", "normal"},
        {"", "Xboard adjudication", "adjudication"},
        {"", "Xboard adjudication: long game", "adjudication"},
        {"", "User adjudication", "adjudication"},
        {"", "White wins on time but bare king", "time"},
        {"", "Both players ran out of time", "time"},
        {"", "False illegal-move claim", "illegal-move"},
        {"", "Error writing to second chess program", "abandoned"},
        {"", "Fehler: zweites Schachprogramm (./engine) unerwartet beendet", "abandoned"},
        {"", "Erreur lors de l'écriture dans le programme d'échecs second", "abandoned"},
        {"", "Ошибка: движок второй (./engine) завершил работу", "abandoned"},
        {"", "Xboard: Forfeit due to illegal move: e1e1 (e1e1)", "illegal-move"},
        {"", "Xboard: Forfeit due to invalid move: e9 (a1a1 via a1, a1) res=24", "illegal-move"},
        {"", "polyglot: resign (illegal engine move by black: a1a1)", "illegal-move"},
        {"", "False win claim: 'Black mates'", "illegal-move"},
        {"", "Error: second chess program (./engine) exited unexpectedly", "abandoned"},
        {"", "second program exits in draw position (./engine)", "abandoned"},
        {"", "1-0 Black forfeits on time", "time"},
        {"", "1-0 Arena Adjudication", "adjudication"},
        {"", "(Ng1-f3 O-O) -0.79/7 0  Arena\nAdjudication. Illegal move!", "illegal-move"},
        {"adjudication", "Arena Adjudication. Illegal move!", "illegal-move"},
    });
}

TEST_CASE("terminations of chess servers are recognized") {
    check_terminations({
        // Lichess, and so lichess-bot
        {"Unterminated", "", "unfinished"},
        {"Unknown", "", "normal"},
        {"", " 1-0 White wins on time. ", "time"},
        {"", " Black left the game. ", "abandoned"},
        {"Normal", "[%clk 0:00:01]", "normal"},
        {"Time forfeit", "[%clk 0:00:01]", "time"},
        {"Abandoned", "", "abandoned"},
        {"Rules infraction", "", "illegal-move"},
        // Chess.com and FICS
        {"Crash won by resignation", "", "normal"},
        {"Alpha won on time", "", "time"},
        {"Alpha won - game abandoned", "", "abandoned"},
        {"", "Black forfeits by disconnection", "abandoned"},
        {"", "Stallion resigns", "normal"},
        {"", "guest12 forfeits on time", "time"},
        {"Game drawn by timeout vs insufficient material", "", "time"},
        {"Game drawn by 50-move rule", "", "normal"},
    });
}

TEST_CASE("translated Termination tags are recognized, whatever the winner's name") {
    check_terminations({
        {"Tempo a gagné au temps", "", "time"},
        {"Tempo a gagn\xe9 - partie abandonn\xe9"
         "e",
         "", "abandoned"},
        {"Tempo a gagné par abandon", "", "normal"},
        {"Tempo a gagné par échec et mat", "", "normal"},
        {"Partie nulle, temps écoulé contre matériel insuffisant", "", "time"},
        {"Tempo ha ganado por tiempo", "", "time"},
        {"Victoria de Tempo por abandono", "", "normal"},
        {"Victoria de Tempo por jaque mate", "", "normal"},
        {"Partida en tablas por mutuo acuerdo", "", "normal"},
        {"Tempo venceu por desistência", "", "normal"},
        {"Tempo venceu por tempo", "", "time"},
        {"Tempo gewinnt durch Schachmatt", "", "normal"},
        {"Tempo gewinnt durch Zeitüberschreitung", "", "time"},
        {"Tempo выиграл по времени", "", "time"},
        {"Tempo menang karena waktu habis", "", "unrecognized"},
        {"Sudden rain", "", "unrecognized"},
        {"Sudden rain", "Black loses on time", "time"},
    });
}

TEST_CASE("prose in the final comment is not a termination") {
    for (const char* comment :
         {"Y el negro abandona.", "Black may want to abandon this line.", "Black almost lost on time",
          "White wins on time and space", "The attack crashes through", "Black disconnects the rooks",
          "Castling would be an illegal move", "A slow death", "Black forfeits the right to castle",
          "The attack stalls", "An unfinished symphony", "Adjudicated as the best game of 1953"})
        check_terminations({{"", comment, "normal"}});
}
