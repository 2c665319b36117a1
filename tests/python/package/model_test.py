"""`train` and `Model` agree with `bookctl train` and `bookctl suggest`."""

import json
from pathlib import Path

import libbook
from support import BookTestCase, format_game, generate_games, import_python_chess


class ModelTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        rated_games = [format_game(Round=elo, WhiteElo=elo, BlackElo=elo) for elo in range(1000, 2001, 100)]
        self.write_file("games.pgn", generate_games(60) + "".join(rated_games))

    def test_training_and_predictions_match_bookctl(self) -> None:
        events: list[libbook.Progress] = []
        report = libbook.train(
            "a.model", "games.pgn", positions=100, plies=4, threads=1, progress=events.append
        )
        self.assertEqual((report.games, events[-1].phase), (71, "training"))
        self.run_bookctl("train", "b.model", "games.pgn", "--positions", 100, "--plies", 4, "--threads", 1)
        self.assertEqual(Path("a.model").read_bytes(), Path("b.model").read_bytes())

        model = libbook.Model("a.model")
        self.assertEqual(model.elo_range, (1000, 2000))
        output = self.run_bookctl("suggest", "b.model", "--at", "e4 e6", "--elo", 1200, "--json")
        board = import_python_chess().Board()
        for san in "e4", "e6":
            board.push_san(san)
        for position in "1.e4 e6", board:
            actual = [(m.uci, m.san, round(m.probability, 6)) for m in model.predict(position, elo=1200)]
            expected = [(m["uci"], m["san"], m["probability"]) for m in json.loads(output)["moves"]]
            self.assertEqual(actual, expected)
        self.assertEqual(model.predict(limit=2), model.predict()[:2])
        self.assertEqual(model.predict("f3 e5 g4 Qh4#"), [])
        self.assertRaisesRegex(ValueError, "elo must be from 1", model.predict, elo=0)

    def test_errors_name_the_file(self) -> None:
        self.assertRaisesRegex(FileNotFoundError, "missing.model", libbook.Model, "missing.model")
        self.assertRaisesRegex(libbook.Error, "games.pgn", libbook.Model, "games.pgn")
        self.write_file("a.model", "text")
        self.assertRaisesRegex(libbook.Error, "a.model", libbook.train, "a.model", "games.pgn")

    def test_exception_from_a_callback_cancels_the_training(self) -> None:
        def raise_in_training(progress: libbook.Progress) -> None:
            if progress.phase == "training":
                raise KeyError

        self.assertRaises(KeyError, libbook.train, "a.model", "games.pgn", progress=raise_in_training)
        self.assertFalse(Path("a.model").exists())
