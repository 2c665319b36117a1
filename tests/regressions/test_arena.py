"""Arena books."""

from __future__ import annotations

import json
import struct
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from support import BookTestCase, find_external_data

SAMPLE_GAMES = Path(__file__).resolve().parents[2] / "samples/games.pgn"
RECORD = struct.Struct("<BBbB3i4s2i")
FIRST_RECORD = 900
HEADER_SIZE = FIRST_RECORD * RECORD.size
# The header's 32-bit fields from offset 214.
SETTING_NAMES = "plies moves min_games min_wins min_white min_black priority games score max_plies".split()


class Line(NamedTuple):
    """The record of the last of `moves`, which are in UCI notation."""

    moves: str
    priority: int = 5
    games: int = 1
    white_wins: int = 0
    black_wins: int = 0
    flags: bytes = bytes(4)
    promotion: int = 0


def encode_book(*lines: Line, signature: bytes = b"\3ABK", **settings: int) -> bytes:
    """Each line must follow the line without its last move."""

    def find_record(parent: list[str], start: int) -> int:
        matches = (i for i in range(start, len(lines)) if lines[i].moves.split()[:-1] == parent)
        return next((FIRST_RECORD + i for i in matches), -1)

    values = struct.pack("<10i", *(settings.get(name, 0) for name in SETTING_NAMES))
    content = (signature.ljust(214, b"\0") + values).ljust(HEADER_SIZE, b"x")
    for index, line in enumerate(lines):
        moves = line.moves.split()
        squares = [ord(moves[-1][i]) - ord("a") + 8 * (int(moves[-1][i + 1]) - 1) for i in (0, 2)]
        links = find_record(moves, index + 1), find_record(moves[:-1], index + 1)
        content += RECORD.pack(*squares, line.promotion, *line[1:6], *links)
    return content


def decode_lines(content: bytes, index: int = FIRST_RECORD, prefix: str = "") -> Iterator[Line]:
    while index != -1:
        source, target, promotion, *fields, reply, index = RECORD.unpack_from(content, index * RECORD.size)
        moves = prefix + "".join("abcdefgh"[square % 8] + str(square // 8 + 1) for square in (source, target))
        yield Line(moves, *fields)._replace(promotion=promotion)
        yield from decode_lines(content, reply, moves + " ")


def decode_settings(content: bytes) -> dict[str, int]:
    return dict(zip(SETTING_NAMES, struct.unpack_from("<10i", content, 214)))


class ArenaTestCase(BookTestCase):
    def assert_chances(self, book: str, line: str, weights: dict[str, float]) -> None:
        chances = {san: move["chance"] for san, move in self.get_moves(book, line).items() if move["chance"]}
        self.assertEqual(chances.keys(), weights.keys())
        for san, weight in weights.items():
            self.assertAlmostEqual(chances[san], weight / sum(weights.values()), delta=0.005)

    def get_counts(self, book: str, line: str, san: str) -> list[int]:
        move = self.get_moves(book, line)[san]
        return [move[name] for name in ("games", "wins", "draws", "losses")]


class ReadingTest(ArenaTestCase):
    def write_book(self, *lines: Line, **settings: Any) -> str:
        return self.write_file("a.abk", encode_book(*lines, **settings))

    def test_each_layout_has_its_own_deleted_flag(self) -> None:
        lines = Line("e2e4"), Line("d2d4", flags=b"\1\0\0\0"), Line("c2c4", flags=b"\0\0\0\1")
        self.assert_chances(self.write_book(*lines), "", {"e4": 1, "c4": 1})
        self.assert_chances(self.write_book(*lines, signature=b"\3AB2"), "", {"e4": 1, "d4": 1})

    def test_counts_are_for_the_side_that_moves(self) -> None:
        book = self.write_book(Line("e2e4", 5, 10, 5, 2), Line("e2e4 c7c5", 5, 10, 5, 2))
        self.assertEqual(self.get_counts(book, "", "e4"), [10, 5, 3, 2])
        self.assertEqual(self.get_counts(book, "e4", "c5"), [10, 2, 3, 5])
        self.assertEqual(self.get_counts(self.write_book(Line("e2e4", games=10)), "", "e4"), [10, 0, 0, 0])

    def test_influences_select_the_criteria(self) -> None:
        lines = Line("e2e4", 2, 30, 6, 24), Line("d2d4", 8, 10, 6, 4), Line("c2c4", 0, 50, 50, 0)
        for settings, weights in [
            ({"priority": 3}, {"e4": 2, "d4": 8}),
            ({"priority": 9}, {"e4": 4, "d4": 64}),
            ({"games": 3}, {"e4": 30, "d4": 10}),
            ({"score": 3}, {"e4": 0.2, "d4": 0.6}),
            ({"priority": 3, "games": 3}, {"e4": 0.2 + 0.75, "d4": 0.8 + 0.25}),
        ]:
            with self.subTest(settings):
                self.assert_chances(self.write_book(*lines, **settings), "", weights)

    def test_minimums_and_the_ply_limit_exclude_moves(self) -> None:
        lines = [
            Line("e2e4", 5, 100, 29, 71),
            Line("d2d4", 5, 10, 6, 4),
            Line("e2e4 c7c5", 5, 10, 6, 4),
            Line("e2e4 e7e5", 5, 10, 4, 6),
        ]
        for settings, first_moves, replies in [
            ({"min_games": 11}, ["e4"], []),
            ({"min_wins": 5}, ["e4", "d4"], ["e5"]),
            ({"min_white": 29}, ["e4", "d4"], ["c5", "e5"]),
            ({"min_white": 30}, ["d4"], ["c5", "e5"]),
            ({"min_black": 50}, ["e4", "d4"], ["e5"]),
            ({"max_plies": 1}, ["e4", "d4"], []),
        ]:
            with self.subTest(settings):
                book = self.write_book(*lines, priority=1, **settings)
                self.assert_chances(book, "", dict.fromkeys(first_moves, 1))
                self.assert_chances(book, "e4", dict.fromkeys(replies, 1))

    def test_transposed_lines_add_their_games_but_no_move_after_a_deleted_one(self) -> None:
        book = self.write_book(
            *(Line(moves) for moves in ("d2d4", "d2d4 d7d5", "d2d4 d7d5 g1f3")),
            Line("d2d4 d7d5 g1f3 g8f6", games=4),
            Line("g1f3", flags=b"\1\0\0\0"),
            *(Line(moves) for moves in ("g1f3 d7d5", "g1f3 d7d5 d2d4", "g1f3 d7d5 d2d4 h7h5")),
            Line("g1f3 d7d5 d2d4 g8f6", games=3),
        )
        self.assertEqual(self.get_counts(book, "d4 d5 Nf3", "Nf6")[0], 7)
        self.assert_chances(book, "d4 d5 Nf3", {"Nf6": 1})

    def test_invalid_file_is_rejected_and_the_book_is_unchanged(self) -> None:
        self.run_bookctl("set", "a.book", "d4=7")
        original = Path("a.book").read_bytes()
        content = encode_book(Line("e2e4"), Line("d2d4"), signature=b"\3AB2")
        for name, invalid_content, reason in [
            ("a.abk", b"\3AB3" + content[4:], "is not an Arena book"),
            ("a.abk", content[:140], "is truncated: the header is incomplete"),
            ("a.abk", content[:-1], "is truncated: the last record is incomplete"),
            ("a.abk", content[: -RECORD.size], "is truncated: a record index is past the end"),
            ("a.abk", content[:-4] + struct.pack("<i", FIRST_RECORD), "do not form a tree"),
            ("a.pgn", content, "is an Arena book, not PGN"),
        ]:
            with self.subTest(reason):
                result = self.try_bookctl("import", "a.book", self.write_file(name, invalid_content))
                self.assertEqual(result.returncode, 3)
                self.assertIn(reason, result.stderr)
                self.assertEqual(Path("a.book").read_bytes(), original)

    def test_suite_with_an_engine_from_a_book_in_an_archive(self) -> None:
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.write(self.write_book(Line("e2e4"), Line("e2e4 e7e5")))
        options = "--count", "1", "--plies", "2", "--max-advantage", "50", "--engine", "./mock-engine"
        self.run_bookctl("export", "a.zip", "a.epd", *options)
        self.assertIn("4p3/4P3", Path("a.epd").read_text())


class WritingTest(ArenaTestCase):
    def export_book(self, book: str, *options: str) -> tuple[dict[str, Any], dict[str, Line]]:
        report = json.loads(self.run_bookctl("export", book, "out.abk", "--json", *options))
        return report, {line.moves: line for line in decode_lines(Path("out.abk").read_bytes())}

    def get_played_rows(self, book: str) -> dict[tuple[str, str], dict[str, Any]]:
        self.run_bookctl("export", book, "rows.jsonl")
        rows = map(json.loads, Path("rows.jsonl").read_text().splitlines())
        return {(row["key"], row["uci"]): row for row in rows if row["chance"] > 0}

    def test_round_trip_keeps_moves_and_counts_and_approximates_probabilities(self) -> None:
        self.run_bookctl("import", "a.book", SAMPLE_GAMES)
        report, lines = self.export_book("a.book")
        expected, actual = self.get_played_rows("a.book"), self.get_played_rows("out.abk")
        self.assertEqual(actual.keys(), expected.keys())
        self.assertEqual(report["moves"], len(expected))
        for move, row in expected.items():
            self.assertAlmostEqual(actual[move]["chance"], row["chance"], delta=0.04)
            for name in "games", "wins", "losses":
                self.assertEqual(actual[move][name], row[name])
        content = Path("out.abk").read_bytes()
        settings = decode_settings(content)
        self.assertEqual(len(content), HEADER_SIZE + RECORD.size * len(lines))
        self.assertEqual(settings["moves"], len(lines))
        self.assertEqual(settings["plies"], max(len(moves.split()) for moves in lines))

    def test_castling_and_promotion(self) -> None:
        line = "e4 d5 exd5 c6 dxc6 Nf6 cxb7 e5 bxa8=N Bd6 Nf3 O-O Bc4 e4 O-O exf3 d3 fxg2 a3 gxf1=R+"
        self.run_bookctl("add", "a.book", "--line", line)
        last_lines = {moves[-4:]: line for moves, line in self.export_book("a.book")[1].items()}
        self.assertLessEqual({"e1g1", "e8g8"}, last_lines.keys())
        self.assertEqual((last_lines["b7a8"].promotion, last_lines["g2f1"].promotion), (-2, 1))
        self.assertEqual(self.get_played_rows("out.abk").keys(), self.get_played_rows("a.book").keys())

    def test_transpositions_repeat_their_continuation_and_a_cycle_ends(self) -> None:
        for line in "d4 d5 Nf3 Nf6", "Nf3 d5 d4", "Nf3 Nf6 Ng1 Ng8":
            self.run_bookctl("add", "a.book", "--line", line)
        lines = self.export_book("a.book", "--mode", "fun")[1]
        for line in "d2d4 d7d5 g1f3 g8f6", "g1f3 d7d5 d2d4 g8f6", "g1f3 g8f6 f3g1 f6g8":
            self.assertIn(line, lines)
        self.assertEqual(len(lines), 11)

    def test_moves_that_only_lead_to_qualifying_moves_have_priority_0(self) -> None:
        self.run_bookctl("set", "a.book", "e4=6", "d4=3", "g4=0", "h4=0")
        self.run_bookctl("set", "a.book", "--at", "g4", "d5=7")
        self.run_bookctl("set", "a.book", "--at", "e4 c5", "Nf3=7")
        self.run_bookctl("export", "a.book", "a.bin")  # It lacks 1.g4 and 1...c5.
        for book in "a.book", "a.bin":
            priorities = {moves: line.priority for moves, line in self.export_book(book)[1].items()}
            expected = {"e2e4": 8, "d2d4": 2, "g2g4": 0, "g2g4 d7d5": 9, "e2e4 c7c5": 0, "e2e4 c7c5 g1f3": 9}
            self.assertEqual(priorities, expected)

    def test_size_limit_keeps_the_most_probable_lines_and_reports_the_rest(self) -> None:
        self.run_bookctl("import", "a.book", SAMPLE_GAMES, "--plies", "16")
        full_report, all_lines = self.export_book("a.book", "--mode", "wide")
        report, lines = self.export_book("a.book", "--mode", "wide", "--max-size", "32K")
        self.assertIn(Path("out.abk").stat().st_size, range(32 * 1024 - 10 * RECORD.size, 32 * 1024 + 1))
        self.assertEqual(report["moves"] + report["omitted_by_reason"]["size_limit"], full_report["moves"])
        self.assertGreater(report["omitted_by_reason"]["size_limit"], 0)
        self.assertEqual(lines, {moves: all_lines[moves] for moves in lines})
        main_line: list[str] = []
        for _ in range(4):
            moves = self.get_moves("a.book", " ".join(main_line)).values()
            main_line.append(max(moves, key=lambda move: move["chance"])["uci"])
        self.assertIn(" ".join(main_line), lines)
        output = self.run_bookctl("export", "a.book", "out.abk", "--mode", "wide", "--max-size", "32K")
        self.assertIn("left out: beyond the size limit", output)
        for target, size in ("b.abk", "1K"), ("b.abk", "3G"), ("b.bin", "1M"):
            self.assertEqual(self.try_bookctl("export", "a.book", target, "--max-size", size).returncode, 2)
            self.assertFalse(Path(target).exists())

    def test_other_roots_are_reported(self) -> None:
        chess960_fen = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"
        self.run_bookctl("set", "a.book", "--fen", chess960_fen, "e4=7")
        self.run_bookctl("set", "a.book", "--fen", "4k3/8/8/8/8/8/4P3/4K3 w - -", "Kd2=7")
        result = self.try_bookctl("export", "a.book", "out.abk")
        self.assertEqual((result.returncode, Path("out.abk").exists()), (1, False))
        self.assertIn("only lines from the standard starting position", result.stderr)
        self.run_bookctl("set", "a.book", "e4=7")
        output = self.run_bookctl("export", "a.book", "out.abk")
        self.assertIn("2 moves left out: not reachable from the standard starting position", output)


class PublishedBookTest(ArenaTestCase):
    def test_libra8_chooses_by_games_and_its_export_has_the_same_layout(self) -> None:
        path = find_external_data("books/libra8.abk")
        self.run_bookctl("import", "a.book", path, "--export", "a.abk", "--max-size", "100K")
        moves = self.get_moves("a.book", "e4")
        self.assertEqual((moves["c5"]["games"], moves["c6"]["games"]), (8267, 1297))
        ratio = moves["c5"]["chance"] / moves["c6"]["chance"]
        self.assertAlmostEqual(ratio, (8267 / 1297) ** 0.66, delta=0.02)

        original, exported = path.read_bytes(), Path("a.abk").read_bytes()
        for part in slice(0, 133), slice(254, HEADER_SIZE):
            self.assertEqual(exported[part], original[part])
        original_lines, exported_lines = (
            {line.moves: line for line in decode_lines(content) if not line.flags[0]}
            for content in (original, exported)
        )
        self.assertEqual(decode_settings(original)["moves"], len(original_lines))
        # The export also has move orders that no game of the book had.
        common_moves = original_lines.keys() & exported_lines.keys()
        self.assertGreater(len(common_moves), len(exported_lines) / 2)
        self.assertTrue(any(moves.endswith("e1g1") for moves in common_moves))
        for moves in common_moves:
            original_line, exported_line = original_lines[moves], exported_lines[moves]
            self.assertGreaterEqual(exported_line.games, original_line.games)
            self.assertEqual(exported_line[3:], original_line[3:])

    def test_perfect_2021_has_the_layout_ab2(self) -> None:
        archive = find_external_data("books/perfect-2021.7z")
        subprocess.run(["7z", "e", archive, "-r", "Perfect2021.abk"], check=True, capture_output=True)
        report = json.loads(self.run_bookctl("import", "a.book", "Perfect2021.abk", "--json"))
        self.assertEqual(report["unusable_records"], 0)
        self.assertEqual(self.get_counts("a.book", "", "e4")[0], 953)
        lines = list(decode_lines(Path("Perfect2021.abk").read_bytes()))
        bishop_capture = next(line for line in lines if line.flags == b"\3\0\0\0")
        deleted_move = next(line for line in lines if line.flags[3])
        for line, is_played in (bishop_capture, True), (deleted_move, False):
            *prefix, uci = line.moves.split()
            moves = self.get_moves("a.book", " ".join(prefix)).values()
            chances = {move["uci"]: move["chance"] for move in moves}
            self.assertEqual(chances[uci] > 0, is_played)
