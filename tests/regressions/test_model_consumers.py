"""`show`, `uci` and `optimize` use a move-prediction model where the book has no move."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support import BOOKCTL, BookTestCase, Proxy, format_game, generate_games, import_python_chess
from table_engine import Score, create_engine

# White can castle, and does so as b1a1 or b1h1.
CHESS960_FEN = "1k6/8/8/8/8/8/8/RK5R w HA - 0 1"


def set_option(proxy: Proxy, name: str, value: object) -> list[str]:
    return proxy.send_and_wait(f"setoption name {name} value {value}\nisready", "readyok")


def get_source(response: list[str]) -> str:
    """Returns `book`, `model` or `engine`."""
    return response[0].split()[2].rstrip(":") if response[0].startswith("info string") else "engine"


def get_best_move(response: list[str]) -> str:
    return response[-1].split()[1]


class ModelTestCase(BookTestCase):
    model: str

    @classmethod
    def setUpClass(cls) -> None:
        directory = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        rated_games = [format_game(Round=elo, WhiteElo=elo, BlackElo=elo) for elo in range(1000, 2001, 100)]
        (directory / "games.pgn").write_text(generate_games(60) + "".join(rated_games))
        cls.model = str(directory / "my.model")
        subprocess.run(
            [BOOKCTL, "train", cls.model, directory / "games.pgn", "--positions", "300", "--threads", "1"],
            check=True,
            capture_output=True,
        )

    def setUp(self) -> None:
        super().setUp()
        self.run_bookctl("set", "my.book", "e4=7")

    def suggest_moves(self, line: str, *options: object) -> list[dict[str, Any]]:
        output = self.run_bookctl("suggest", self.model, "--at", line, "--json", *options)
        return list(json.loads(output)["moves"])


class ShowTest(ModelTestCase):
    def test_predictions_appear_only_where_no_book_move_qualifies(self) -> None:
        self.run_bookctl("set", "my.book", "--at", "e4", "a6=0")
        for line, status, count in ("", 0, 0), ("e4", 0, 8), ("e4 e5", 1, 8):
            arguments = "show", "my.book", "--at", line, "--model", self.model, "--model-elo", 1100
            result = self.try_bookctl(*arguments, "--json")
            self.assertEqual(result.returncode, status)
            expected = self.suggest_moves(line, "--elo", 1100)[:count]
            self.assertEqual(json.loads(result.stdout)["predictions"], expected)
            text = self.try_bookctl(*arguments).stdout
            self.assertEqual("Predictions of the model, not book moves:" in text, count > 0)
        self.assertNotIn("predictions", json.loads(self.run_bookctl("show", "my.book", "--json")))

    def test_invalid_model_and_elo_are_reported(self) -> None:
        for command in ["show"], ["serve"], ["optimize", "--engine", "./mock-engine"], ["uci"]:
            book = [] if command == ["uci"] else ["my.book"]
            result = self.try_bookctl(*command, *book, "--model", "my.book")
            self.assertRegex(result.stderr, "my.book .*model")
            self.assertEqual(result.returncode, 3)
        result = self.try_bookctl("show", "my.book", "--model", self.model, "--model-elo", 2500)
        self.assertIn("Elo 2500 is treated as 2000", result.stderr)


class ProxyTest(ModelTestCase):
    def start_without_engine(self, *options: str, book: str = "") -> Proxy:
        return self.start_proxy(book, "--engine", "", "--model", self.model, *options)

    def test_model_plays_the_given_plies_between_the_book_and_the_engine(self) -> None:
        self.run_bookctl("set", "my.book", "--at", "e4 e5", "Nf3=7")
        moves = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1".split()
        proxy = self.start_proxy("my.book", "--model", self.model)
        for plies, expected in (4, "bmbmmemee"), (2, "bmbemeeee"), (0, "bebeeeeee"):
            set_option(proxy, "ModelPlies", plies)
            sources = [get_source(proxy.search(" ".join(moves[:ply]))) for ply in range(len(moves))]
            self.assertEqual("".join(source[0] for source in sources), expected)

    def test_analysis_goes_to_the_engine(self) -> None:
        proxy = self.start_proxy("my.book", "--model", self.model)
        self.assertEqual(get_source(proxy.search("e2e4", "infinite")), "engine")

    def test_seed_reproduces_a_legal_game_without_engine_and_book(self) -> None:
        chess = import_python_chess()
        proxy = self.start_without_engine()

        def play_game(seed: int) -> Any:
            set_option(proxy, "BookSeed", seed)
            board = chess.Board()
            while not board.is_game_over() and board.ply() < 20:
                tokens = proxy.search(" ".join(map(str, board.move_stack)), "wtime 900 btime 900")[-1].split()
                board.push_uci(tokens[1])
                for reply in tokens[3:]:
                    self.assertIn(chess.Move.from_uci(reply), board.legal_moves)
            return board.move_stack

        self.assertEqual(play_game(1), play_game(1))
        self.assertNotEqual(play_game(1), play_game(2))

    def test_moves_are_sampled_by_the_temperature(self) -> None:
        proxy = self.start_without_engine("--seed", "1")
        line = "e2e4 e7e6"
        first, second = self.suggest_moves(line)[:2]
        limit, sample_count = f"nodes 1 searchmoves {first['uci']} {second['uci']}", 60
        ratio = second["probability"] / first["probability"]
        for temperature, weight in (0, 0), (0.5, ratio**2), (1, ratio):
            set_option(proxy, "ModelTemperature", temperature)
            moves = [get_best_move(proxy.search(line, limit)) for _ in range(sample_count)]
            self.assertLessEqual(set(moves), {first["uci"], second["uci"]})
            share = moves.count(second["uci"]) / sample_count
            self.assertAlmostEqual(share, weight / (1 + weight), delta=0.2 if weight else 0)

    def test_elo_comes_from_the_option_or_from_uci_elo(self) -> None:
        proxy = self.start_without_engine("--model-elo", "900")
        self.assertIn("Elo 900 is treated as 1000", "".join(proxy.send_and_wait("isready", "readyok")))
        self.assertIn("Elo 2100 is treated as 2000", set_option(proxy, "ModelElo", 2100)[0])
        for name, value in ("ModelElo", 0), ("UCI_Elo", 2200):
            self.assertEqual(set_option(proxy, name, value), ["readyok"])
        self.assertIn("Elo 2200 is treated as 2000", set_option(proxy, "UCI_LimitStrength", "true")[0])

    def test_ponder_and_infinite_hold_the_move(self) -> None:
        proxy = self.start_without_engine()
        for limit, command in ("ponder wtime 900", "ponderhit"), ("ponder", "stop"), ("infinite", "stop"):
            lines = proxy.send_and_wait(f"position startpos\ngo {limit}\nisready", "readyok")
            self.assertEqual(lines, ["readyok"])
            self.assertEqual(get_source(proxy.send_and_wait(command, "bestmove")), "model")
        proxy.send_and_wait("go infinite\nquit", "bestmove")
        self.assertEqual(proxy.process.wait(20), 0)

    def test_chess960_castling_and_positions_without_a_move(self) -> None:
        proxy = self.start_without_engine()
        self.assertIn("option name UCI_Chess960 type check default false", proxy.handshake)
        commands = f"position fen {CHESS960_FEN}\ngo nodes 1 searchmoves b1h1"
        self.assertEqual(proxy.search("e2e5")[-1], "bestmove 0000")
        self.assertEqual(proxy.search("f2f3 e7e5 g2g4 d8h4")[-1], "bestmove 0000")
        set_option(proxy, "UCI_Chess960", "true")
        self.assertEqual(get_best_move(proxy.send_and_wait(commands, "bestmove")), "b1h1")

    def test_invalid_model_file_keeps_the_previous_model(self) -> None:
        proxy = self.start_without_engine()
        for value in "missing.model", "<empty>":
            self.assertIn("ModelFile: ", set_option(proxy, "ModelFile", value)[0])
            self.assertEqual(get_source(proxy.search()), "model")

    def test_model_avoids_the_moves_that_are_banned_or_that_learning_would_credit(self) -> None:
        first, second, third = self.suggest_moves("e4 e6")[:3]
        self.run_bookctl("set", "my.book", "--at", "e4 e6", f"{first['san']}=3", f"{second['san']}=ban")
        line = f"e4 e6 {first['san']}"
        self.run_bookctl("learn", "my.book", "--line", line, "--side", "white", "--result", "0-1")
        self.assertEqual(self.get_moves("my.book", "e4 e6")[first["san"]]["barred"], "minimum")
        proxy = self.start_proxy("my.book", "--model", self.model)
        self.assertEqual(get_source(proxy.search("e2e4 e7e6")), "engine")

        proxy = self.start_without_engine("--model-temperature", "0", book="my.book")
        self.assertEqual(get_source(proxy.search()), "book")
        self.assertEqual(get_best_move(proxy.search("e2e4 e7e6")), third["uci"])
        proxy.search(f"e2e4 e7e6 {third['uci']} a7a6")
        proxy.send_and_wait("result 1-0\nquit", "info string learned")
        self.assertEqual(self.get_learned_results("my.book", "", "e4"), (1, 0, 1))
        self.assertEqual(self.get_moves("my.book", "e4 e6").keys(), {first["san"], second["san"]})
        self.assertEqual(self.get_learned_results("my.book", "e4 e6", first["san"]), (0, 0, 1))

    def test_launcher_keeps_the_model_options(self) -> None:
        options = "--model", self.model, "--model-elo", 1300, "--model-temperature", 0.25
        for engine_options in ("--engine", "./mock-engine", "--model-plies", 7), ():
            self.run_bookctl("uci", *options, *engine_options, "--launcher", "launcher")
            handshake = subprocess.check_output(["./launcher"], input="uci\n", text=True)
            self.assertIn("ModelElo type spin default 1300 ", handshake)
            self.assertIn("ModelTemperature type string default 0.25\n", handshake)
            self.assertEqual("ModelPlies type spin default 7 " in handshake, bool(engine_options))


class OptimizeTest(ModelTestCase):
    def test_predicted_replies_count_only_where_games_are_missing(self) -> None:
        """Every reply to 1.e4 scores 20 centipawns, except the likeliest one, which scores 220."""
        chess = import_python_chess()
        likeliest = self.suggest_moves("e4")[0]
        scores: dict[str, Score] = {"": 20}
        board = chess.Board()
        for move in list(board.legal_moves):
            first = board.san_and_push(move)
            for line in first, *(f"{first} {board.san(reply)}" for reply in board.legal_moves):
                scores[line] = 20 if first == "e4" else -200
            board.pop()
        scores[f"e4 {likeliest['san']}"] = 220
        options = *create_engine(chess, scores), "--nodes", 10**9, "--positions", 80, "--plies", 2

        def get_expected_score(*more: str) -> float:
            output = self.run_bookctl("optimize", "my.book", "--side", "white", "--json", *options, *more)
            return float(json.loads(output)["after"]["score"])

        self.assertAlmostEqual(get_expected_score(), 20, delta=2)
        expected = 20 + 200 * likeliest["probability"]
        self.assertAlmostEqual(get_expected_score("--model", self.model), expected, delta=3)
        self.run_bookctl("set", "rival.book", "--at", "e4", "h5=7")
        score = get_expected_score("--model", self.model, "--against", "rival.book")
        self.assertAlmostEqual(score, 20, delta=2)

        games = [format_game("1.e4 h5", "1/2-1/2", Round=index) for index in range(90)]
        self.run_bookctl("import", "my.book", self.write_file("games.pgn", "".join(games)))
        expected = 20 + 200 * likeliest["probability"] * 10 / (90 + 10)
        self.assertAlmostEqual(get_expected_score("--model", self.model), expected, delta=3)
