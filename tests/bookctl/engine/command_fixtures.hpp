#pragma once

// Fixtures for the tests of the commands that run an engine.

#include "support/sandbox.hpp"

namespace test {

inline const std::string kStockfishOptions = " --engine stockfish --option Hash=1 --threads 1";

/// Creates `a.book` with 1.e4 e5 and then either 2.Nf3 or 2.Qh5 Nc6 3.Qxe5+, which loses the queen to Nxe5.
inline void import_queen_blunder(const Sandbox& sandbox) {
    sandbox.write("games.pgn", "1. e4 e5 2. Nf3 *\n\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 *\n");
    sandbox.run_checked("bookctl import a.book games.pgn && bookctl config a.book mode=wide");
}

/// Returns the `show --json` entry of the move `san` after `line` in `a.book`, or null.
inline Json find_shown_move(const Sandbox& sandbox, const std::string& line, const std::string& san) {
    const Json report = sandbox.run("bookctl show a.book --json --at '" + line + "'").json();
    for (const Json& move : report["moves"]) {
        if (move["san"] == san) return move;
    }
    return {};
}

}  // namespace test
