"""`coverage`, and the gaps that `novelty` reports for a repertoire."""

import json
import random
from collections import Counter, defaultdict
from typing import Any

from support import BookTestCase, format_game, import_python_chess


class RepertoireTestCase(BookTestCase):
    def add_repertoire(self, line: str, side: str = "white") -> None:
        self.run_bookctl("add", "my.book", "--side", side, "--line", line)

    def write_games(self, counts_by_line: dict[str, int], **tags: object) -> str:
        games = (
            format_game(line, "1/2-1/2", Round=f"{line} {index}", **tags)
            for line, count in counts_by_line.items()
            for index in range(count)
        )
        return self.write_file("games.pgn", "".join(games))


class CoverageTest(RepertoireTestCase):
    def import_reference(self, counts_by_line: dict[str, int], *options: str, **tags: object) -> None:
        self.run_bookctl("import", "reference.book", self.write_games(counts_by_line, **tags), *options)

    def measure(
        self, *options: object, book: str = "my.book", side: str = "white", against: str = "reference.book"
    ) -> dict[str, Any]:
        output = self.run_bookctl("coverage", book, "--side", side, "--against", against, "--json", *options)
        return dict(json.loads(output))

    def assert_gaps(self, result: dict[str, Any], expected: list[tuple[str, str, float]]) -> None:
        self.assertEqual([(gap["line"], gap["move"], gap["probability"]) for gap in result["gaps"]], expected)
        self.assertAlmostEqual(result["coverage"], 1 - sum(gap[2] for gap in expected), places=5)

    def test_end_of_a_line_is_a_gap_only_before_the_target_depth(self) -> None:
        self.add_repertoire("1.d4 d5 (1...c5) 2.Bf4")
        self.import_reference({"d4 d5 Bf4 Nf6": 6, "d4 c5": 3, "d4 f5": 1, "e4 e5": 20})
        result = self.measure()
        self.assert_gaps(result, [("1.d4", "1...c5", 0.3), ("1.d4", "1...f5", 0.1)])
        self.assertEqual([depth["share"] for depth in result["depths"]], [1, 0.6, 0.6, 0])
        self.assertEqual(result["line_ends"], [{"line": "1.d4 d5 2.Bf4", "probability": 0.6}])
        self.assertEqual(self.measure("--plies", 3)["coverage"], 0.6)
        self.assertEqual(self.measure("--plies", 4)["gaps"][0]["move"], "2...Nf6")
        self.assertEqual(self.measure("--gaps", 1)["gap_count"], 2)
        self.assert_gaps(self.measure("--at", "d4 d5"), [])

    def test_move_orders_are_summed_and_a_transposing_reply_is_answered(self) -> None:
        self.add_repertoire("1.d4 Nf6 (1...e6 2.c4 d5 3.Nc3) 2.c4 e6 3.Nc3 Bb4 4.e3")
        self.import_reference({"d4 Nf6 c4 e6 Nc3 Bb4": 3, "d4 e6 c4 Nf6 Nc3 d5": 1})
        self.assert_gaps(self.measure(), [("1.d4 Nf6 2.c4 e6 3.Nc3", "3...d5", 0.25)])

    def test_transposition_does_not_extend_a_line_that_its_author_ended(self) -> None:
        self.add_repertoire("1.d4 Nf6 (1...e6 2.c4) 2.c4 e6 3.Nc3")
        self.import_reference({"d4 e6 c4 Nf6": 1, "d4 e6 c4 b6": 1})
        result = self.measure()
        self.assert_gaps(result, [])
        self.assertEqual([depth["share"] for depth in result["depths"]], [1, 1, 1, 0.5, 0.5, 0])

    def test_pruned_reference_is_reported(self) -> None:
        self.add_repertoire("1.e4 e5 2.Nf3")
        command = "coverage", "my.book", "--side", "white", "--against", "reference.book"
        self.import_reference({"1. e4 e5": 3, "1. e4 c5": 1})
        self.assertEqual(self.try_bookctl(*command).stderr, "")
        self.run_bookctl("prune", "reference.book", "--min-games", 2)
        self.assertIn("coverage may be too high", self.try_bookctl(*command).stderr)

    def test_cycle_converges(self) -> None:
        self.add_repertoire("1.Nf3 Nf6 (1...d5 2.d4) 2.Ng1 Ng8")
        self.import_reference({"Nf3 Nf6 Ng1 Ng8": 2, "Nf3 d5": 1, "Nf3 c5": 1})
        self.assert_gaps(self.measure(), [("1.Nf3", "1...c5", 0.5)])  # 1/4 + 1/8 + 1/16 + ...

    def test_cycle_without_an_exit_ends(self) -> None:
        self.add_repertoire("1.Nf3 Nf6 2.Ng1 Ng8")
        self.import_reference({"Nf3 Nf6 Ng1 Ng8": 1})
        self.assert_gaps(self.measure(), [])

    def test_position_without_games_is_reported_as_unknown(self) -> None:
        self.add_repertoire("1.d4 d5 2.Bf4 Nf6 3.e3")
        self.import_reference({"d4 d5 c4": 1})
        result = self.measure()
        self.assertEqual((result["coverage"], result["unknown"], result["ended"]), (1, 1, 0))

    def test_both_books_can_be_polyglot_files(self) -> None:
        self.add_repertoire("1.e4 c6 2.d4 d5", "black")
        self.import_reference({"e4 c6 d4": 20, "e4 c6 Nc3": 20, "d4": 40})
        self.run_bookctl("export", "my.book", "my.bin")
        self.run_bookctl("export", "reference.book", "reference.bin")
        result = self.measure(book="my.bin", side="black", against="reference.bin")
        self.assert_gaps(result, [("", "1.d4", 0.5), ("1.e4 c6", "2.Nc3", 0.25)])

    def test_filters_select_the_opponents_games(self) -> None:
        self.add_repertoire("1.d4 d5 2.Bf4")
        self.import_reference({"d4 d5": 3, "d4 c5": 1}, "--store-games", Date="2001.01.01")
        self.import_reference({"d4 d5": 1, "d4 f5": 3}, White="Birch", Black="Cedar")
        self.assert_gaps(self.measure("--since", 2020), [("1.d4", "1...f5", 0.75)])
        self.assert_gaps(self.measure("--player", "Birch"), [("1.d4", "1...c5", 0.25)])

    def test_input_without_a_move_to_follow_is_an_error(self) -> None:
        self.add_repertoire("1.d4 d5 2.Bf4")
        self.import_reference({"e4 e5": 1})
        against = ["--against", "reference.book"]
        for options, status, message in (
            (against, 2, "--side"),
            (["--side", "white"], 2, "--against"),
            (["--side", "black", *against], 3, "no qualifying move for black"),
            (["--side", "white", *against], 3, "reference.book has no matching game"),
            (["--side", "white", *against, "--min-elo", "2000"], 3, "store"),
            (["--side", "white", *against, "--at", "d4 d5", "--plies", "2"], 2, "target depth"),
        ):
            result = self.try_bookctl("coverage", "my.book", *options)
            self.assertEqual(result.returncode, status, options)
            self.assertIn(message, result.stderr)

    def test_result_equals_an_enumeration_of_all_lines_with_python_chess(self) -> None:
        chess, rng, ply_count = import_python_chess(), random.Random(1), 8
        # With so few moves, the games have many transpositions, also of different lengths, and repetitions.
        allowed_moves = "e2e3 e3e4 e2e4 g1f3 f3g1 b1c3 c3b1 e7e6 e6e5 e7e5 g8f6 f6g8 b8c6 c6b8".split()
        counts: dict[int, Counter[Any]] = defaultdict(Counter)
        lines: Counter[str] = Counter()
        answers: dict[int, dict[Any, int]] = defaultdict(dict)
        variations = []
        for game_index in range(400):
            board, played = chess.Board(), set()
            for _ in range(ply_count):
                key = chess.polyglot.zobrist_hash(board)
                move = rng.choice([move for move in board.legal_moves if move.uci() in allowed_moves])
                counts[key][move] += (key, move) not in played  # A move counts once for each game.
                played.add((key, move))
                if game_index < 60 and board.turn == chess.WHITE and move not in answers[key]:
                    answers[key][move] = rng.randint(3, 7)
                    rating = f"{board.san(move)} {{[%rating {answers[key][move]}]}}"
                    variations.append(format_game(rating, "*", FEN=board.fen()))
                board.push(move)
            lines[chess.Board().variation_san(board.move_stack)] += 1
        self.run_bookctl("add", "my.book", self.write_file("repertoire.pgn", "".join(variations)))
        self.import_reference(lines)

        shares, gaps = [0.0] * ply_count, defaultdict[tuple[str, str], float](float)
        board = chess.Board()

        def visit(probability: float) -> None:
            key, ply, is_own_move = chess.polyglot.zobrist_hash(board), board.ply(), board.turn == chess.WHITE
            own_weights = {move: rating**2 for move, rating in answers[key].items()}
            weights = own_weights if is_own_move else counts[key]
            for move, weight in weights.items():
                flow, gap = probability * weight / sum(weights.values()), (board.epd(), board.san(move))
                board.push(move)
                if is_own_move or answers[chess.polyglot.zobrist_hash(board)]:
                    shares[ply] += flow
                    if ply + 1 < ply_count:
                        visit(flow)
                else:
                    gaps[gap] += flow
                board.pop()

        visit(1)
        result = self.measure("--plies", ply_count)
        actual_gaps = {
            (chess.Board(gap["fen"]).epd(), gap["move"].split(".")[-1]): gap["probability"]
            for gap in result["gaps"]
        }
        self.assertGreater(len(gaps), 20)
        self.assertEqual(actual_gaps.keys(), gaps.keys())
        self.assertEqual(list(actual_gaps.values()), sorted(actual_gaps.values(), reverse=True))
        for gap, probability in gaps.items():
            self.assertAlmostEqual(actual_gaps[gap], probability, delta=1e-6)
        for depth, share in zip(result["depths"], shares, strict=True):
            self.assertAlmostEqual(depth["share"], share, delta=1e-6)
        self.assertAlmostEqual(result["coverage"], 1 - sum(gaps.values()), delta=1e-6)


class NoveltyGapTest(RepertoireTestCase):
    GAMES = {"e4 c5": 5, "d4 d5 c4": 4, "d4 c5": 2, "d4 f5 g3": 1}

    def list_gaps(self, book: str, *options: str) -> tuple[list[str], int]:
        """Returns the moves of the gaps, and the number of deviations."""
        path = self.write_games(self.GAMES)
        result = json.loads(self.run_bookctl("novelty", book, path, "--json", *options))
        return [gap["move"] for gap in result["gaps"]], result["deviations"]

    def test_own_deviation_is_not_a_gap_however_the_side_is_known(self) -> None:
        self.add_repertoire("1.d4 d5 (1...f5) 2.Bf4")
        for options in ([], ["--side", "white"], ["--player", "Alder"]):
            self.assertEqual(self.list_gaps("my.book", *options), (["1...c5", "2.g3"], 9), options)
        self.run_bookctl("export", "my.book", "my.bin")
        self.assertEqual(self.list_gaps("my.bin", "--side", "white"), (["1...c5", "1...f5"], 9))

    def test_side_selects_one_of_two_repertoires(self) -> None:
        self.add_repertoire("1.d4 d5 2.Bf4")
        self.add_repertoire("1.e4 c6", "black")
        self.assertEqual(self.list_gaps("my.book", "--side", "white"), (["1...c5", "1...f5"], 9))
        self.assertEqual(self.list_gaps("my.book", "--side", "black")[1], 5)
