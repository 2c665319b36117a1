"""Score windows of a suite export, and suites that `autoplay` plays in pairs."""

import json
import os
import re
import unittest
import zipfile
from pathlib import Path
from typing import Any

from support import MOCK_ENGINE, BookTestCase

TESTS_DIRECTORY = Path(__file__).resolve().parents[1]
WHITE_SCORES = {"a3": -120, "b3": -80, "c3": -20, "d3": 0, "e3": 79, "f3": 100, "g3": 150, "h3": 151}
THIRD_RANKS = ["P7", "1P6", "2P5", "3P4", "4P3", "5P2", "6P1", "7P"]
# Black is to move after each of these moves, so the engine reports the negated score.
SCORE_CASES = "".join(
    f"    */{rank}/*) score={-score};;\n" for rank, score in zip(THIRD_RANKS, WHITE_SCORES.values())
)
SCORING_ENGINE = f"""#!/bin/sh
while read -r line; do case $line in
  uci) echo "id name Scores"; echo uciok;;
  isready) echo readyok;;
  position*) case $line in\n{SCORE_CASES}  esac;;
  go*) echo "$line" >> searches.log; echo "info depth 1 score cp $score pv a7a6"; echo "bestmove a7a6";;
  quit) exit;;
esac; done
"""

# In both positions, 1.Ra8 is mate, and 1.Rb1 is not.
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
OTHER_MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R4K2 w - -"
STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - -"
FOOLS_MATE = "1. f3 e5 2. g4 Qh4#"
# Plays the move in its first argument, or in its second for OTHER_MATE_IN_ONE.
MATCH_ENGINE = """#!/bin/sh
while read -r line; do case $line in
  uci) echo uciok;;
  isready) echo readyok;;
  position*R4K2*) move=$2;;
  position*) move=$1;;
  go*) echo "$line" >> searches.log; echo "bestmove $move";;
  quit) exit;;
esac; done
"""


def read_searches() -> list[str]:
    """Returns the `go` commands since the previous call."""
    log = Path("searches.log")
    searches = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return searches


class ScoreWindowTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.engine = ["--engine", self.write_script("scores", SCORING_ENGINE)]
        self.run_bookctl("set", "a.book", *(f"{move}=5" for move in WHITE_SCORES))

    def export_moves(self, *options: object, book: str = "a.book") -> list[str]:
        self.run_bookctl("export", book, "suite.pgn", "--plies", 1, *options)
        return re.findall(r"^1\. (\w+)", Path("suite.pgn").read_text(), re.M)

    def test_advantage_window_applies_to_either_side(self) -> None:
        window = "--min-advantage", 80, "--max-advantage", 150
        self.assertCountEqual(self.export_moves(*window, *self.engine), ["a3", "b3", "f3", "g3"])
        self.assertEqual(len(read_searches()), 8)
        self.assertCountEqual(self.export_moves("--max-advantage", 20), ["c3", "d3"])
        self.assertCountEqual(self.export_moves(*window, "--max-score", 100), ["a3", "b3", "f3"])

    def test_only_missing_or_shallower_scores_are_searched(self) -> None:
        self.export_moves("--min-score", 0, "--nodes", 500, *self.engine)
        self.assertEqual(read_searches(), ["go nodes 500"] * 8)
        self.export_moves("--min-score", 0, *self.engine)
        self.export_moves("--min-score", 0, "--nodes", 500, *self.engine)
        self.assertEqual(read_searches(), [])
        self.export_moves("--min-score", 0, "--nodes", 600, *self.engine)
        self.assertEqual(read_searches(), ["go nodes 600"] * 8)

    def test_searches_stop_at_a_full_suite_with_any_number_of_engines(self) -> None:
        self.run_bookctl("export", "a.book", "a.bin")
        for seed in range(4):
            order = self.export_moves("--seed", seed, book="a.bin")
            expected = [move for move in order if abs(WHITE_SCORES[move]) >= 100][:2]
            for thread_count in 1, 3:
                options = "--seed", seed, "--count", 2, "--min-advantage", 100, "--threads", thread_count
                self.assertEqual(self.export_moves(*options, *self.engine, book="a.bin"), expected)
                self.assertEqual(len(read_searches()), order.index(expected[-1]) + 1)

    def test_write_protected_book_is_scored_but_unchanged(self) -> None:
        os.chmod("a.book", 0o444)
        content = Path("a.book").read_bytes()
        self.assertEqual(self.export_moves("--min-advantage", 151, *self.engine), ["h3"])
        self.assertEqual(Path("a.book").read_bytes(), content)

    def test_version_1_book_is_scored_but_not_migrated(self) -> None:
        content = (TESTS_DIRECTORY / "data/books/version-1.book").read_bytes()
        book = self.write_file("old.book", content)
        engine = self.write_script("black-engine", MOCK_ENGINE.replace("a2a3", "a7a6"))
        self.assertIn("e4", self.export_moves("--max-advantage", 20, "--engine", engine, book=book))
        self.assertEqual(Path(book).read_bytes(), content)

    def test_export_without_scores_names_the_engine_option(self) -> None:
        result = self.try_bookctl("export", "a.book", "a.epd", "--plies", 1, "--min-advantage", 80)
        self.assertEqual(result.returncode, 1)
        self.assertIn("--engine", result.stderr)

    def test_inconsistent_options_are_usage_errors(self) -> None:
        for arguments in (
            ["a.epd", "--min-advantage", "90", "--max-advantage", "80"],
            ["a.epd", "--min-advantage", "-1"],
            ["a.epd", "--nodes", "10", "--min-score", "0"],
            ["a.epd", *self.engine],
            ["a.bin", "--max-advantage", "80", *self.engine],
        ):
            with self.subTest(arguments):
                self.assertEqual(self.try_bookctl("export", "a.book", *arguments).returncode, 2)
        self.assertEqual(read_searches(), [])


class PairedMatchTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        engine = self.write_script("player", MATCH_ENGINE)
        # The opponent misses the mate in OTHER_MATE_IN_ONE, and the game is drawn after its move.
        self.engines = ["--engine", f"{engine} a1a8 a1a8", "--opponent-engine", f"{engine} a1a8 a1b1"]
        self.options = [*self.engines, "--max-plies", "1", "--threads", "2", "--seed", "1"]

    def play_suite(self, suite: str, *options: object) -> dict[str, Any]:
        arguments = "--suite", suite, "--json", "--pgn", "games.pgn", "--force", *self.options, *options
        return dict(json.loads(self.run_bookctl("autoplay", *arguments)))

    def get_played_positions(self) -> list[str]:
        return sorted(re.findall(r'\[FEN "(.*) \d+ \d+"\]', Path("games.pgn").read_text()))

    def test_pair_is_decided_unless_it_ends_one_to_one(self) -> None:
        suite = self.write_file("a.epd", f"{MATE_IN_ONE}\n{OTHER_MATE_IN_ONE}\n{STALEMATE}\n{STALEMATE}\n")
        report = self.play_suite(suite)
        self.assertEqual((report["wins"], report["draws"], report["losses"]), (2, 5, 1))
        self.assertEqual(
            report["pairs"], {"count": 4, "decided": 1, "decided_share": 0.25, "pentanomial": [0, 0, 3, 1, 0]}
        )
        # The pairs score 0.5, 0.5, 0.5 and 0.75: a mean of 0.5625 with a standard error of 0.0541.
        self.assertAlmostEqual(report["elo"], 43.7, delta=0.1)
        self.assertAlmostEqual(report["elo_margin"], 74.9, delta=0.1)
        output = self.run_bookctl("autoplay", "--suite", suite, *self.options)
        self.assertIn("1 of 4 pairs decided (25.0%)", output)

    def test_epd_as_other_programs_write_it(self) -> None:
        lines = ["# Two positions", f'{MATE_IN_ONE} bm Ra8#; id "1";', "", f"{STALEMATE} 0 40"]
        with zipfile.ZipFile("a.epd.zip", "w") as archive:
            archive.writestr("first.epd", lines[1])
            archive.writestr("second.epd", lines[3])
        for suite in (
            self.write_file("windows.epd", "\ufeff" + "\r\n".join(lines)),
            self.write_file("mac.txt", "\r".join(lines)),
            self.write_file("wide.epd", "\r\n".join(lines).encode("utf-16")),
            "a.epd.zip",
        ):
            with self.subTest(suite):
                self.play_suite(suite)
                self.assertEqual(self.get_played_positions(), [MATE_IN_ONE] * 2 + [STALEMATE] * 2)

    def test_pgn_openings_have_moves_or_only_a_position(self) -> None:
        positions = "".join(f'[FEN "{fen} 0 1"]\n[Result "*"]\n\n*\n\n' for fen in (MATE_IN_ONE, STALEMATE))
        report = self.play_suite(self.write_file("a.pgn", f'{positions}[Event "?"]\n\n{FOOLS_MATE} *\n'))
        self.assertEqual((report["wins"], report["draws"], report["losses"]), (2, 2, 2))
        self.assertEqual(Path("games.pgn").read_text().count(FOOLS_MATE), 2)

    def test_game_count_samples_or_repeats_the_suite(self) -> None:
        suite = self.write_file("a.epd", f"{MATE_IN_ONE}\n" * 50 + f"{STALEMATE}\n" * 50)
        self.assertEqual(self.play_suite(suite, "--games", 24)["pairs"]["count"], 12)
        self.assertEqual(set(self.get_played_positions()), {MATE_IN_ONE, STALEMATE})
        self.play_suite(self.write_file("b.epd", f"{MATE_IN_ONE}\n{STALEMATE}\n"), "--games", 6)
        self.assertEqual(self.get_played_positions(), [MATE_IN_ONE] * 4 + [STALEMATE] * 2)

    def test_games_of_a_pair_get_different_node_limits_by_default(self) -> None:
        suite = self.write_file("a.epd", MATE_IN_ONE)
        self.play_suite(suite)
        self.assertEqual(len(set(read_searches())), 2)
        self.play_suite(suite, "--jitter", 0)
        self.assertEqual(read_searches(), ["go nodes 10000"] * 2)

    def test_book_continues_a_forced_opening_without_learning_it(self) -> None:
        opening = "a3 a6 f3 e5"
        self.run_bookctl("set", "a.book", "a3=5")
        self.run_bookctl("set", "a.book", "--at", opening, "g4=5")
        self.run_bookctl("set", "a.book", "--at", f"{opening} g4", "Qh4=5")
        suite = self.write_file("a.pgn", f"1. {opening} *")
        self.run_bookctl("export", "a.book", "a.bin")
        self.run_bookctl("autoplay", "a.book", "--opponent-book", "a.bin", "--suite", suite, *self.engines)
        self.assertEqual(self.get_learned_results("a.book", "", "a3"), (0, 0, 0))
        self.assertEqual(self.get_learned_results("a.book", opening, "g4"), (0, 0, 1))
        self.assertEqual(self.get_learned_results("a.book", f"{opening} g4", "Qh4"), (1, 0, 0))

    def test_invalid_suite_is_reported_with_its_line(self) -> None:
        for name, content, message in (
            ("a.epd", f"{MATE_IN_ONE}\n\n8/8 w - -\n", "a.epd:3: bad FEN"),
            ("a.pgn", '[Event "?"]\n\n1. e4 e5\n2. Ke3 *\n', "a.pgn:4: "),
            ("b.epd", "# nothing\n", "b.epd contains no opening"),
        ):
            result = self.try_bookctl("autoplay", "--suite", self.write_file(name, content), *self.options)
            self.assertEqual(result.returncode, 3)
            self.assertIn(message, result.stderr)

    def test_inconsistent_options_are_usage_errors(self) -> None:
        suite = "--suite", self.write_file("a.epd", MATE_IN_ONE)
        for arguments in (), (*suite, "--games", "3"), (*suite, "--side", "white"), (*suite, "--mode", "fun"):
            with self.subTest(arguments):
                self.assertEqual(self.try_bookctl("autoplay", *arguments, *self.options).returncode, 2)
        result = self.try_bookctl("autoplay", *suite, "--pgn", "a.epd", "--force", *self.options)
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(Path("a.epd").read_text(), MATE_IN_ONE)

    def test_both_players_may_use_polyglot_books(self) -> None:
        for name, moves_by_line in (
            ("white", {"": "f3", "f3 e5": "g4"}),
            ("black", {"f3": "e5", "f3 e5 g4": "Qh4"}),
        ):
            for line, move in moves_by_line.items():
                self.run_bookctl("set", f"{name}.book", *(["--at", line] if line else []), f"{move}=5")
            self.run_bookctl("export", f"{name}.book", f"{name}.bin")
        options = "--opponent-book black.bin --no-learn --side white --games 2 --engine ./mock-engine --json"
        report = json.loads(self.run_bookctl("autoplay", "white.bin", *options.split()))
        self.assertEqual((report["losses"], report["pairs"]), (2, None))


if __name__ == "__main__":
    unittest.main()
