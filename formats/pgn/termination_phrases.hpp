#pragma once

// What chess programs write about the end of a game. ASCII letters are in lower case, and each run of ASCII
// punctuation and spaces is one space. The first entry of a table that matches applies.

#include <initializer_list>

#include "formats/pgn/termination.hpp"

namespace formats {

struct TerminationPhrases {
    Termination termination;
    std::initializer_list<std::string_view> phrases;
};

// clang-format off

/// Substrings of a tag value, which has a space at each end. Chess.com writes the tag in the user's language:
/// these are English, French, Spanish, Portuguese, Italian, German, Dutch, Polish and Russian.
inline constexpr std::initializer_list<TerminationPhrases> kTagPhrases = {
    // First, because the winner's name may be any word, and "abandon" means resignation in Romance languages.
    {Termination::normal, {
        " normal ", " checkmate ", " resignation ", " et mat ", " par abandon ", " jaque mate ", " por abandono ",
        " rendición ", " xeque mate ", " desistência ", " scacco matto ", " scaccomatto ", " per abbandono ",
        " schachmatt ", " aufgabe ", " schaakmat ", " opgave ", " przez mata ", " rezygnację ", " poddanie ",
        " мат ", " матом ", " сдал", " сдач"}},
    // Before the draws, for a timeout against insufficient material.
    {Termination::time, {
        " time ", " timeout ", " outoftime ", " flag fell ", " temps ", " tiempo ", " tempo ", " zeit", " tijd",
        " czas", " времени ", " время "}},
    {Termination::illegal_move, {" illegal", " invalid ", " infraction ", " false ", " cheat"}},
    {Termination::abandoned, {
        " abandon", " disconnect", " stalls ", " stalled ", " crash", " exits ", " exited ", " left the game ",
        " death ", " emergency ", " abort", " forfeit", " nostart ", " abbandonata ", " verlassen ", " abgebrochen ",
        " verlaten ", " afgebroken ", " porzucon", " opuszczon", " покину", " прерван", " заброшен"}},
    {Termination::unfinished, {" unterminated ", " unfinished ", " interrupted "}},
    {Termination::adjudication, {" adjudicat", " tb ", " syzygy", " tablebase", " tcec "}},
    {Termination::normal, {
        " mate ", " mates ", " resign", " stalemate ", " repetition ", " 3 fold ", " threefold ", " fifty ", " 50 ",
        " insufficient ", " agreement ", " agreed ", " draw ", " drawn ", " nulle ", " tablas ", " empat", " patta ",
        " remis", " patt ", " gelijkspel ", " Ничья ", " ничья "}},
};

/// Whole messages, without a leading color or player name. `*` matches any text.
inline constexpr std::initializer_list<TerminationPhrases> kCommentPatterns = {
    {Termination::time, {
        // cutechess and fastchess
        "loses on time", "loses on time *overrun", "draw by timeout",
        // xboard
        "wins on time", "wins on time but bare king", "both players ran out of time", "s flag fell", "both flags fell",
        // Arena and FICS
        "forfeits on time", "ran out of time and * has no material to mate", "game drawn because both players ran out of time",
        // Lichess, and database annotations
        "draw by time and insufficient material", "time out*is victorious", "won on time", "lost on time", "time",
        "time forfeit", "timeout", "out of time", "ran out of time", "flag fell"}},
    {Termination::illegal_move, {
        // cutechess and fastchess
        "makes an illegal move*", "made an illegal move", "*by adjudication invalid result claim",
        "*by adjudication * claims illegal*",
        // xboard and polyglot
        "xboard forfeit due to *", "false win claim*", "false draw claim*", "false illegal move claim",
        "polyglot resign illegal engine move *",
        // Arena and Lichess
        "arena adjudication illegal move*", "illegal move", "cheat detected*"}},
    {Termination::abandoned, {
        // cutechess and fastchess
        "disconnects", "s connection stalls", "draw by disconnection", "draw by stalled connection",
        // FICS and Lichess
        "forfeits by disconnection", "lost connection game *", "left the game", "left the game * is victorious",
        "didn t move", "game aborted*", "game has been aborted",
        // xboard, which translates the messages for a dead engine
        "engine aborts game", "engine abort request", "xboard exit",
        "error * exited unexpectedly", "error writing to * chess program", "* program exits in draw position*",
        "fehler * unerwartet beendet", "fehler beim schreiben zum schachprogramm *", "* beendet in remisstellung*",
        "erreur * a quitté de façon inattendue", "erreur lors de l écriture dans le programme *", "le programme * quitte sur un match nul*",
        "error * terminó inesperadamente", "error al escribir al * programa de ajedrez", "el programa * termina en posición de tablas*",
        "errore * terminato in maniera inaspettata", "errore in scrittura sul * motore di gioco",
        "fout * onverwacht beëindigd", "fout bij schrijven naar * schaakprogramma", "* programma is geëindigd in remisepositie*",
        "fejl * afsluttede uventet", "fejl ved skrivning til * skakprogram", "* program afslutter i remisstilling*",
        "błąd * zakończył nieoczekiwanie pracę", "błąd zapisu do * silnika szachowego", "* silnik znajduje się w martwej pozycji*",
        "Ошибка движок * завершил работу", "Ошибка записи на вход движка *", "Движок * заканчивает работу в ничейной позиции*",
        "Помилка * несподівано завершила роботу", "Помилка під час спроби запису *", "Програма * завершила роботу у нічийній позиції*"}},
    {Termination::unfinished, {"no result", "result error*", "game interrupted", "unfinished", "unterminated"}},
    // xboard also says "adjudication" for the rules of chess.
    {Termination::normal, {
        "xboard adjudication checkmate", "xboard adjudication stalemate", "xboard adjudication repetition*",
        "xboard adjudication 50 move rule", "xboard adjudication insufficient mating material"}},
    {Termination::adjudication, {
        "wins by adjudication*", "draw by adjudication*", "xboard adjudication*", "user adjudication*",
        "arena adjudication*", "game drawn by adjudication", "adjudication", "adjudicated"}},
};

// clang-format on

}  // namespace formats
