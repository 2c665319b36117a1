"""Reports and errors state the actual cause or value."""

import json

from support import BookTestCase, format_game, generate_games

CHESS960_START = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1"


class ReportTest(BookTestCase):
    def test_coverage_reports_swapped_books(self) -> None:
        self.run_bookctl("import", "games.book", self.write_file("games.pgn", generate_games(40)))
        self.run_bookctl("add", "my.book", "--side", "white", "--line", "1.e4 e6 2.d4")
        for side in "white", "black":
            result = self.try_bookctl("coverage", "games.book", "--against", "my.book", "--side", side)
            self.assertRegex(result.stderr, "may be swapped.*games.book has imported games.*my.book has none")
        result = self.try_bookctl("coverage", "my.book", "--against", "games.book", "--side", "white")
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_proxy_explains_that_it_creates_only_a_native_book(self) -> None:
        self.run_bookctl("set", "old.book", "e4=7")
        lines = self.start_proxy("x.bin", "--under", "old.book").send_and_wait("isready", "readyok")
        self.assertRegex(lines[0], "x.bin does not exist, and only a native book .* name it x.book")

    def test_unban_prints_the_rating_with_learning(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7")
        self.run_bookctl("learn", "my.book", "--line", "e4 e5", "--side", "white", "--result", "0-1")
        rating = self.get_moves("my.book")["e4"]["rating"]
        self.assertLess(rating, 7)
        self.assertEqual(self.run_bookctl("set", "my.book", "e4=ban"), "1.e4  7 → ban\n")
        output = self.run_bookctl("set", "my.book", "e4=unban")
        self.assertEqual(output, f"1.e4  ban → {rating:g} (base 7, with learning)\n")
        change = json.loads(self.run_bookctl("set", "my.book", "e4=unban", "--json"))["changes"][0]
        self.assertEqual((change["after"], change["rating"]), (7, rating))

    def test_equal_match_results_have_no_error_margin(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7")
        options = "--engine", "stockfish", "--nodes", 100, "--games", 2, "--max-plies", 4, "--no-learn"
        self.assertIn("Elo +0 (no error margin", self.run_bookctl("autoplay", "my.book", *options))
        report = json.loads(self.run_bookctl("autoplay", "my.book", *options, "--json"))
        self.assertIsNone(report["elo_margin"])

    def test_variant_option_accepts_the_names_of_pgn_files(self) -> None:
        pgn = format_game() + format_game("1. d4", Variant="Chess960", FEN=CHESS960_START, SetUp=1)
        self.assertEqual(self.count_imported_games(pgn, "--variant", "Fischerandom"), 1)
