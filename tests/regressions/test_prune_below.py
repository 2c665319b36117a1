"""`import --prune-below`."""

import json
import random
from collections import Counter
from pathlib import Path

from support import BookTestCase, format_game, generate_games


def generate_games_with_unfinished_versions(seed: int) -> str:
    """Returns games in random order, some of which also occur without their last moves and result."""
    rng, games = random.Random(seed), []
    for index in range(60):
        moves = [
            f"{file}{rank}"
            for files in zip(rng.sample("abcd", 4), rng.sample("efg", 3) + ["h"])
            for file, rank in zip(files, "36")
        ]
        games.append(format_game(" ".join(moves), rng.choice(["1-0", "0-1", "*"]), Round=index))
        if index % 3 == 0:
            games.append(format_game(" ".join(moves[: rng.randint(2, 7)]), "*", Round=index))
    rng.shuffle(games)
    return "".join(games)


class PruneBelowTest(BookTestCase):
    def get_game_counts(self, book: str, line: str = "") -> dict[str, int]:
        return {san: move["games"] for san, move in self.get_moves(book, line).items()}

    def write_openings(self, name: str, **game_counts: int) -> str:
        moves = Counter(game_counts).elements()
        games = (format_game(f"1. {san} e6", Round=f"{name}{index}") for index, san in enumerate(moves))
        return self.write_file(name, "".join(games))

    def test_moves_at_the_threshold_keep_their_counts(self) -> None:
        pgn = self.write_openings("a.pgn", e4=5, d4=3, c4=2, b3=1)
        report = json.loads(self.run_bookctl("import", "a.book", pgn, "--prune-below", 3, "--json"))
        self.assertEqual((report["games"], report["positions"], report["moves"]), (11, 3, 4))
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 5, "d4": 3})
        self.run_bookctl("verify", "a.book")

    def test_the_result_equals_an_import_followed_by_prune(self) -> None:
        for seed, options in enumerate(((), ("--store-games",), ("--keep-duplicates",), ("--threads", 1))):
            with self.subTest(options=options):
                games = generate_games(600, seed) + generate_games_with_unfinished_versions(seed)
                pgn, threshold = self.write_file("a.pgn", games), 2 + seed
                actual, expected = f"actual{seed}.book", f"expected{seed}.book"
                self.run_bookctl("import", actual, pgn, "--prune-below", threshold, *options)
                self.run_bookctl("import", expected, pgn, *options)
                self.run_bookctl("prune", expected, "--min-games", threshold)
                self.assertEqual(self.get_info(actual)["fingerprint"], self.get_info(expected)["fingerprint"])
                self.run_bookctl("verify", actual)

    def test_an_export_during_the_import_equals_a_later_one(self) -> None:
        export_options = (), ("--mode", "fun"), ("--mode", "wide", "--weights", "results", "--min-games", 2)
        for seed in range(6):
            games = generate_games(1500, seed) + generate_games_with_unfinished_versions(seed) * (seed % 2)
            book, options = f"{seed}.book", (*export_options[seed % 3], "--json")
            command = "import", book, self.write_file("a.pgn", games), "--prune-below", 1 + seed // 3
            actual = json.loads(self.run_bookctl(*command, "--export", "actual.bin", *options))
            expected = json.loads(self.run_bookctl("export", book, "expected.bin", *options))
            self.assertEqual(
                (actual["exported"], actual["omitted"]), (expected["moves"], expected["omitted"])
            )
            self.assertEqual(Path("actual.bin").read_bytes(), Path("expected.bin").read_bytes())

    def test_a_superseded_game_does_not_count_toward_the_threshold(self) -> None:
        versions = format_game("1. d4 d5", "*", Round=9) + format_game("1. d4 d5 2. c4", Round=9)
        files = self.write_openings("a.pgn", e4=2), self.write_file("versions.pgn", versions)
        self.run_bookctl("import", "a.book", *files, "--prune-below", 2)
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 2})

    def test_a_book_with_counts_requires_replace(self) -> None:
        first, second = self.write_openings("a.pgn", e4=2, d4=1), self.write_openings("b.pgn", e4=1, d4=1)
        self.run_bookctl("import", "a.book", first)
        self.run_bookctl("set", "a.book", "d4=5")
        result = self.try_bookctl("import", "a.book", second, "--prune-below", 3)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("--replace", result.stderr)
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 2, "d4": 1})

        self.run_bookctl("import", "a.book", first, second, "--prune-below", 3, "--replace")
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 3, "d4": 0})
        self.assertEqual(self.get_moves("a.book")["d4"]["rating"], 5)
        self.assertIn("--replace", self.try_bookctl("import", "a.book", first).stderr)

    def test_a_threshold_that_no_move_reaches_does_not_replace_the_counts(self) -> None:
        pgn = self.write_openings("a.pgn", e4=2, d4=1)
        self.run_bookctl("import", "a.book", pgn)
        result = self.try_bookctl("import", "a.book", pgn, "--prune-below", 4, "--replace")
        self.assertEqual(result.returncode, 3)
        self.assertIn("no move has 4 games", result.stderr)
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 2, "d4": 1})

    def test_the_counts_of_an_external_book_are_rejected(self) -> None:
        self.run_bookctl("import", "a.book", self.write_openings("a.pgn", e4=9), "--export", "a.abk")
        result = self.try_bookctl("import", "b.book", "a.abk", "--prune-below", 2)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("external book", result.stderr)

    def test_a_later_import_reports_the_missing_counts(self) -> None:
        self.run_bookctl("import", "a.book", self.write_openings("a.pgn", e4=3, d4=2), "--prune-below", 3)
        result = self.try_bookctl("import", "a.book", self.write_openings("b.pgn", e4=1, d4=1), "--json")
        self.assertTrue(json.loads(result.stdout)["missing_counts"])
        self.assertIn("--replace", result.stderr)
        self.assertEqual(self.get_game_counts("a.book"), {"e4": 4, "d4": 1})

    def test_stored_games_agree_with_the_counts_after_a_later_import(self) -> None:
        pgn = self.write_openings("a.pgn", e4=3, d4=2)
        self.run_bookctl("import", "a.book", pgn, "--prune-below", 3, "--store-games")
        self.run_bookctl("import", "a.book", self.write_openings("b.pgn", d4=1))
        for line, game_count in (("e4", 3), ("d4", 1)):
            games = json.loads(self.run_bookctl("games", "a.book", "--at", line, "--json"))["games"]
            self.assertEqual(len(games), game_count)
