"""`train`, `suggest` and `vectors`."""

import json
import random
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

from support import BOOKCTL, BookTestCase, format_game, generate_games, import_python_chess

# Debian installs NumPy for its own interpreter.
PRINT_NPY = """import json, numpy
for record in numpy.load("a.npy"):
    print(json.dumps({name: record[name].tolist() for name in record.dtype.names}))
"""
SAMPLE_GAMES = Path(__file__).resolve().parents[2] / "samples/games.pgn"


def generate_random_games(chess, game_count: int) -> list:
    """Returns random games, every second one of Chess960."""
    rng, games = random.Random(1), []
    for index in range(game_count):
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if index % 2 else chess.Board()
        while board.ply() < 150 and not board.is_game_over():
            special_moves = [move for move in board.legal_moves if move.promotion or board.is_castling(move)]
            board.push(rng.choice(special_moves or list(board.legal_moves)))
        games.append(chess.pgn.Game.from_board(board))
        games[-1].headers.update(Round=str(index), WhiteElo=str(1500 + index))
    return games


class PredictionTestCase(BookTestCase):
    def train_model(self, model: str, pgn: object, position_count: int, *options: object) -> dict:
        return json.loads(
            self.run_bookctl("train", model, pgn, "--positions", position_count, "--json", *options)
        )

    def train_untrained_model(self) -> bytes:
        self.train_model("a.model", self.write_file("a.pgn", generate_games(4)), 1)
        return Path("a.model").read_bytes()

    def get_probabilities(self, model: str, *options: object) -> dict[str, float]:
        moves = json.loads(self.run_bookctl("suggest", model, "--json", *options))["moves"]
        return {move["san"]: move["probability"] for move in moves}

    def assert_failure(self, message: str, *arguments: object) -> None:
        result = self.try_bookctl(*arguments)
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertIn(message, result.stderr)


class TrainTest(PredictionTestCase):
    def test_a_short_training_predicts_held_out_games(self) -> None:
        # A uniform guess among about 30 moves has a loss of 3.4 and is right in about 5% of the positions.
        for design, max_loss, min_top_1 in ("features", 2.7, 0.22), ("original", 3.2, 0.1):
            report = self.train_model(f"{design}.model", SAMPLE_GAMES, 10_000, "--design", design)
            self.assertEqual((report["games"], report["validation"]["games"]), (400, 20))
            self.assertLess(report["validation"]["loss"], max_loss)
            self.assertGreater(report["validation"]["top_1"], min_top_1)
            self.assertLess(Path(f"{design}.model").stat().st_size, 20e6)

    def test_one_model_imitates_each_strength(self) -> None:
        games = [
            format_game(f"1. {move} {file}{rank}", Round=index, WhiteElo=elo, BlackElo=1900)
            for move, elo in (("h4", 1200), ("Nf3", 2600))
            for index in range(5)
            for file in "abcdefgh"
            for rank in "56"
        ]
        self.train_model("a.model", self.write_file("a.pgn", "".join(games)), 4000, "--side", "white")
        for move, elo in ("h4", 1200), ("h4", 800), ("Nf3", 2600):
            self.assertGreater(
                self.get_probabilities("a.model", "--elo", elo, "--opponent-elo", 1900)[move], 0.9
            )
        self.assertIn("800 is treated as 1200", self.try_bookctl("suggest", "a.model", "--elo", 800).stderr)

    def test_filters_and_repeated_games_are_counted_as_in_an_import(self) -> None:
        pgn = self.write_file("a.pgn", generate_games(9) * 2 + format_game("1. e5") + format_game("1. e4"))
        report = self.train_model("a.model", pgn, 1, "--min-length", 2)
        expected = json.loads(self.run_bookctl("import", "a.book", pgn, "--min-length", 2, "--json"))
        for field in "games", "duplicates", "filtered", "skipped":
            self.assertEqual(report[field], expected[field], field)
        self.assertEqual(report["duplicates"], 9)

    def test_a_resumed_training_equals_an_uninterrupted_one(self) -> None:
        pgn = self.write_file("a.pgn", generate_games(40))
        options = ["--positions", "6000", "--seed", "7"]
        self.run_bookctl("train", "expected.model", pgn, *options)
        with subprocess.Popen(
            [BOOKCTL, "train", "a.model", pgn, *options], stderr=subprocess.PIPE
        ) as process:
            # The handler of SIGINT is installed at the first step.
            status_path = Path(f"/proc/{process.pid}/status")
            while (
                not int(status_path.read_text().split("SigCgt:")[1].split()[0], 16) & 1 << signal.SIGINT - 1
            ):
                self.assertIsNone(process.poll())
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
            self.assertIn(b"--resume", process.communicate()[1])
        self.assertEqual(process.returncode, 3)
        self.assertFalse(Path("a.model").exists())
        self.assertEqual(len(self.get_probabilities("a.model.checkpoint")), 20)
        self.assert_failure("unfinished training", "train", "a.model", pgn)
        self.assert_failure("other games", "train", "a.model", pgn, "--resume", "--plies", 5)
        self.assertIn(
            "another seed", self.try_bookctl("train", "a.model", pgn, "--resume", "--seed", 8).stderr
        )
        self.assert_failure("exists", "train", self.write_file("a.model", "other"), pgn, "--resume")
        Path("a.model").unlink()

        self.run_bookctl("train", "a.model", pgn, *options, "--resume")
        self.assertTrue(Path("a.model").read_bytes() == Path("expected.model").read_bytes())
        self.assertFalse(Path("a.model.checkpoint").exists())

    def test_an_elo_with_a_digit_separator_is_read_whole(self) -> None:
        elos = ["2400", "2,400", "2.400", "2 400", "2'400", "2\u00a0400", "2\u202f400"]
        games = [format_game(f"1. {file}4", WhiteElo=elo) for file, elo in zip("abcdefg", elos)]
        report = self.train_model("a.model", self.write_file("a.pgn", "".join(games)), 1)
        self.assertEqual(report["elo"], {"min": 2400, "median": 2400, "max": 2400})

    def test_the_seed_changes_the_model(self) -> None:
        model = self.train_untrained_model()
        self.train_model("b.model", "a.pgn", 1, "--seed", 1)
        self.assertFalse(Path("b.model").read_bytes() == model)

    def test_the_time_limit_ends_a_training(self) -> None:
        report = self.train_model("a.model", self.write_file("a.pgn", generate_games(4)), 10**12, "--time", 1)
        self.assertGreaterEqual(report["seconds"], 1)
        self.assertLess(report["positions"], 10**12)

    def test_existing_files_are_replaced_only_by_force_and_inputs_never(self) -> None:
        model = self.train_untrained_model()
        self.assert_failure("--force", "train", "a.model", "a.pgn")
        self.assertTrue(Path("a.model").read_bytes() == model)
        self.train_model("a.model", "a.pgn", 2, "--force")
        self.assertFalse(Path("a.model").read_bytes() == model)
        self.assertIn("also an input", self.try_bookctl("train", "a.pgn", ".", "--force").stderr)

    def test_force_replaces_only_a_model(self) -> None:
        self.train_untrained_model()
        self.run_bookctl("import", "a.book", "a.pgn")
        for name in "a.book", self.write_file("b.pgn", format_game()):
            content = Path(name).read_bytes()
            self.assert_failure("is not a model", "train", name, "a.pgn", "--force")
            self.assertTrue(Path(name).read_bytes() == content)

    def test_too_few_games_are_an_error(self) -> None:
        self.assert_failure("2 different games", "train", "a.model", self.write_file("a.pgn", format_game()))
        self.assert_failure("no usable game", "train", "a.model", "a.pgn", "--min-elo", 2000)


class SuggestTest(PredictionTestCase):
    def run_batch(self, lines: bytes, *options: str) -> tuple[subprocess.CompletedProcess, list[dict]]:
        command = [BOOKCTL, "suggest", "a.model", "--batch", *options]
        result = subprocess.run(command, input=lines, capture_output=True)
        return result, [json.loads(line) for line in result.stdout.splitlines()]

    def test_the_predictions_are_a_distribution_over_the_legal_moves(self) -> None:
        chess = import_python_chess()
        self.train_untrained_model()
        for game in generate_random_games(chess, 4):
            moves = [move.uci() for move in game.mainline_moves()]
            lines = "".join(" ".join(moves[:ply]) + "\n" for ply in range(len(moves) + 1))
            board = game.board()
            variant = "chess960" if board.chess960 else "standard"
            _, answers = self.run_batch(lines.encode(), "--fen", board.fen(), "--variant", variant)
            for answer, next_move in zip(answers, moves + ["0000"], strict=True):
                expected = {(move.uci(), board.san(move)) for move in board.legal_moves}
                self.assertCountEqual([(move["uci"], move["san"]) for move in answer["moves"]], expected)
                probabilities = [move["probability"] for move in answer["moves"]]
                self.assertEqual(probabilities, sorted(probabilities, reverse=True))
                self.assertAlmostEqual(sum(probabilities), 1 if expected else 0, places=3)
                board.push_uci(next_move)

    def test_each_batch_line_has_one_answer(self) -> None:
        self.train_untrained_model()
        result, answers = self.run_batch(b"\xef\xbb\xbf1.e4 c5\r\ne2e5\n\ne2e4 c7c5", "--limit", "3")
        self.assertEqual(result.returncode, 3)
        self.assertIn(b"stdin:2:", result.stderr)
        self.assertEqual([len(answer.get("moves", [])) for answer in answers], [3, 0, 3, 3])
        self.assertIn("e2e5", answers[1]["error"])
        self.assertEqual(answers[0], answers[3])

    def test_batch_lines_may_end_in_a_carriage_return(self) -> None:
        self.train_untrained_model()
        self.assertEqual(self.run_batch(b"e4\rd4\r\r")[1], self.run_batch(b"e4\nd4\n\n")[1])

    def test_question_marks_alone_are_no_line(self) -> None:
        self.train_untrained_model()
        _, answers = self.run_batch(b"???\n1. ? e5\ne4 ?")
        self.assertEqual(["error" in answer for answer in answers], [True, True, False])

    def test_a_model_is_neither_read_nor_replaced_as_pgn(self) -> None:
        self.train_untrained_model()
        self.assertIn("is a move-prediction model", self.try_bookctl("import", "a.book", "a.model").stderr)
        result = self.try_bookctl("split", "a.model", self.write_file("one.pgn", format_game()))
        self.assertIn("is a move-prediction model", result.stderr)

    def test_comments_and_variations_are_not_played(self) -> None:
        self.train_untrained_model()
        lines = b"e4 e5\n1.e4 {c5 (} e5 {Nf3}\n1.e4 (1.d4 (1.c4) d5 {)}) e5 ((Nf3))\ne4 {e5\ne4 (e5"
        _, answers = self.run_batch(lines)
        self.assertEqual(answers[1:3], answers[:1] * 2)
        self.assertEqual(["no closing" in answer["error"] for answer in answers[3:]], [True, True])

    def test_a_corrupt_model_is_rejected(self) -> None:
        model, rng = self.train_untrained_model(), random.Random(2)
        for offset in [12, 16, 17, len(model) - 1] + rng.sample(range(16, len(model)), 4):
            flipped = bytearray(model)
            flipped[offset] ^= 1 << rng.randrange(8)
            for content in flipped, model[:offset]:
                self.assert_failure("corrupt", "suggest", self.write_file("b.model", content))
        body = model[16:-4] + struct.pack("<f", float("nan"))
        content = model[:12] + struct.pack("<I", zlib.crc32(body)) + body
        self.assert_failure("corrupt", "suggest", self.write_file("b.model", content))
        self.assert_failure("version 2", "suggest", self.write_file("b.model", model[:8] + b"\2" + model[9:]))
        self.assert_failure("not a move-prediction model", "suggest", "a.pgn")
        self.assert_failure("does not exist", "suggest", "c.model")


class VectorsTest(PredictionTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.chess = import_python_chess()
        games = generate_random_games(self.chess, 4)
        self.write_file("a.pgn", "\n\n".join(map(str, games)))
        self.examples = []
        for game in games:
            board = game.board()
            for move in game.mainline_moves():
                self.examples.append((board.copy(stack=1), move, int(game.headers["WhiteElo"])))
                board.push(move)

    def test_python_chess_reads_each_position_and_move_of_the_epd(self) -> None:
        self.assert_failure("--force", "vectors", self.write_file("a.epd", "a suite"), "a.pgn")
        self.run_bookctl("vectors", "a.epd", "a.pgn", "--force")
        for line, (expected, move, _) in zip(
            Path("a.epd").read_text().splitlines(), self.examples, strict=True
        ):
            # python-chess parses a move operand on a standard board, which fails for Chess960.
            epd, san = line.removesuffix(";").split(" sm ")
            board, _ = self.chess.Board.from_epd(epd, chess960=expected.chess960)
            self.assertEqual((board.fen(), board.parse_san(san)), (expected.fen(), move))

    def test_numpy_reads_the_selected_side(self) -> None:
        self.run_bookctl("vectors", "a.npy", "a.pgn", "--side", "black")
        examples = [example for example in self.examples if example[0].turn == self.chess.BLACK]
        records = map(json.loads, subprocess.check_output(["/usr/bin/python3", "-c", PRINT_NPY]).splitlines())
        for record, (board, move, white_elo) in zip(records, examples, strict=True):
            pieces = [board.piece_at(square) for square in range(64)]
            codes = [piece.piece_type * (1 if piece.color else -1) if piece else 0 for piece in pieces]
            self.assertEqual(record["board"], codes)
            self.assertEqual(
                [record[field] for field in ("side", "castling", "ply", "elo", "opponent_elo")],
                [1, board.clean_castling_rights(), board.ply(), 0, white_elo],
            )
            self.assertEqual(record["last_move"][0], board.peek().from_square)
            board.chess960 = True  # Castling is then the king capturing its rook.
            move = board.find_move(move.from_square, move.to_square, move.promotion)
            self.assertEqual(record["move"], [move.from_square, move.to_square, move.promotion or 0])
