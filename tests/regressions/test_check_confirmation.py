"""`check` changes a rating only after deeper searches, and weighs a move's games against its score."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from support import BookTestCase, format_game, import_python_chess
from table_engine import Score, create_engine

LINE = "e4 Nf6 e5 Nd5"
SOUND_SCORES: dict[str, Score] = {"": 30, "e4": 30, "e4 Nf6": 30, "e4 Nf6 e5": 30, LINE: 30}


class CheckConfirmationTest(BookTestCase):
    def create_book(self, scores: Mapping[str, Score], game_count: int = 6, result: str = "1/2-1/2") -> None:
        games = (format_game(LINE, result, Round=index, White=f"P{index}") for index in range(game_count))
        Path("a.book").unlink(missing_ok=True)
        self.run_bookctl("import", "a.book", self.write_file("a.pgn", "".join(games)))
        self.run_bookctl("config", "a.book", "mode=wide")
        self.engine_options = create_engine(import_python_chess(), SOUND_SCORES | dict(scores))

    def run_check(self, *options: object) -> Any:
        result = self.try_bookctl("check", "a.book", *self.engine_options, "--json", *options)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return json.loads(result.stdout)

    def get_last_move_rating(self) -> float:
        return float(self.get_moves("a.book", "e4 Nf6 e5")["Nd5"]["rating"])

    def test_finding_that_a_deeper_search_refutes_changes_no_rating(self) -> None:
        self.create_book({LINE: (223, 30)})
        report = self.run_check("--apply")
        self.assertEqual((report["blunders"], report["applied"], report["deepened"]), ([], 0, 2))

    def test_confirmed_finding_has_the_deep_score_and_is_not_searched_again(self) -> None:
        self.create_book({LINE: (400, 223)})
        self.assertEqual([(b["san"], b["score"]) for b in self.run_check()["blunders"]], [("Nd5", -223)])
        report = self.run_check("--apply")
        self.assertEqual((report["searched"], report["deepened"], report["applied"]), (0, 0, 1))
        self.assertEqual(self.get_last_move_rating(), 0)

    def test_end_of_the_refutation_is_searched_again(self) -> None:
        # Only the last score condemns 1...Nf6, because the moves after it are the engine's best.
        self.create_book({"e4 Nf6": 100, "e4 Nf6 e5": 230, LINE: (223, 30)})
        self.assertEqual(self.run_check()["blunders"], [])

    def test_defence_within_the_refutation_clears_the_earlier_move(self) -> None:
        # The short search plays 2...Nd5, and the deeper one finds a better move.
        scores: dict[str, Score] = {"e4 Nf6": (100, 30), "e4 Nf6 e5": (230, 30), LINE: 223}
        self.create_book(scores)
        self.assertEqual([blunder["san"] for blunder in self.run_check()["blunders"]], ["Nd5"])

    def test_finding_is_not_applied_until_the_budget_confirms_it(self) -> None:
        self.create_book({LINE: 223})
        report = self.run_check("--apply", "--total-nodes", 5000)
        self.assertEqual((report["left"], report["unconfirmed"], report["applied"]), (0, 1, 0))
        self.assertGreater(self.get_last_move_rating(), 0)
        report = self.run_check("--apply", "--total-nodes", 8000)
        self.assertEqual((report["unconfirmed"], report["applied"]), (0, 1))

    def test_small_budget_confirms_the_most_probability_per_node(self) -> None:
        # 1...f6 is the more probable finding, but its 30 games require 16,000 nodes per search, not 4,000.
        self.create_book({LINE: 223, "d4": 30, "d4 f6": 400})
        games = (format_game("d4 f6", "1/2-1/2", Round=index, White=f"Q{index}") for index in range(30))
        self.run_bookctl("import", "a.book", self.write_file("b.pgn", "".join(games)))
        self.run_check("--list", "a.fen")
        scores = self.run_bookctl("search", "a.fen", *self.engine_options)
        self.run_bookctl("scores", "a.book", self.write_file("a.jsonl", scores))
        report = self.run_check("--total-nodes", 32000)
        self.assertEqual(([b["san"] for b in report["blunders"]], report["unconfirmed"]), (["Nd5"], 1))

    def test_many_sound_results_outweigh_a_small_deficit_only(self) -> None:
        for game_count, result, score, expected_count in [
            (6, "1/2-1/2", 100, 1),
            (600, "1/2-1/2", 100, 0),
            (600, "1-0", 100, 1),
            (600, "1/2-1/2", 223, 1),
        ]:
            with self.subTest(game_count=game_count, result=result, score=score):
                self.create_book({LINE: score}, game_count, result)
                self.assertEqual(self.run_check("--apply")["applied"], expected_count)

    def test_popular_move_gets_more_nodes_and_the_default_hash_size(self) -> None:
        self.create_book({LINE: 223}, 600)
        self.run_check()
        commands = Path("commands.log").read_text().splitlines()
        self.assertEqual(
            [command for command in commands if command.startswith(("go", "setoption"))],
            ["setoption name Hash value 1", *["go nodes 1000"] * 5]
            + ["setoption name Hash value 16", *["go nodes 256000"] * 2],
        )

    def test_hash_size_of_the_user_stays(self) -> None:
        self.create_book({})
        self.run_check("--option", "hash=8")
        self.assertEqual(Path("commands.log").read_text().count("setoption"), 1)

    def test_position_lists_include_the_confirming_searches(self) -> None:
        self.create_book({LINE: (400, 223)})
        rounds = []
        while (listing := self.run_check("--list", "a.fen", "--force"))["listed"]:
            rounds.append((listing["listed"], listing["nodes"]))
            scores = self.run_bookctl("search", "a.fen", *self.engine_options, "--nodes", listing["nodes"])
            self.run_bookctl("scores", "a.book", self.write_file("a.jsonl", scores))
        self.assertEqual(rounds, [(5, 1000), (2, 4000)])
        self.assertEqual(self.run_check("--apply", "--total-nodes", 0)["applied"], 1)

    def test_imported_shallow_scores_alone_change_no_rating(self) -> None:
        self.create_book({LINE: (223, 30)})
        self.run_check("--list", "a.fen")
        scores = self.run_bookctl("search", "a.fen", *self.engine_options)
        self.run_bookctl("scores", "a.book", self.write_file("a.jsonl", scores))
        self.assertEqual(self.run_check("--apply", "--total-nodes", 0)["applied"], 0)
        self.assertEqual(self.run_check("--apply", "--positions", 0)["applied"], 0)
