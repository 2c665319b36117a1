"""ChessBase books."""

from __future__ import annotations

import gzip
import json
import random
import subprocess
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from ctg_writer import (
    GREEN,
    MOVE_CODES,
    PAGE_SIZE,
    RED,
    Board,
    CtgBook,
    encode_file,
    encode_page,
    encode_pages,
    generate_pawn_records,
)
from support import BookTestCase, find_external_data, format_game

SAMPLE_GAMES = Path(__file__).resolve().parents[2] / "samples/games.pgn"
OPPOSITE_CASTLING = "e2e4 d7d5 e4d5 d8d5 g1f3 c8g4 f1e2 b8c6 e1g1 e8c8"


def get_results(move: dict[str, Any]) -> tuple[int, int, int]:
    return move["wins"], move["draws"], move["losses"]


class CtgTestCase(BookTestCase):
    def write_book(self, *lines: str, name: str = "a.ctg") -> str:
        book = CtgBook()
        for line in lines:
            book.add_line(line)
        return self.write_file(name, book.encode())

    def get_field(self, name: str, book: str, line: str = "", *options: str) -> dict[str, Any]:
        return {san: move[name] for san, move in self.get_moves(book, line, *options).items()}

    def get_played_moves(self, book: str, line: str = "", *options: str) -> set[str]:
        return {san for san, chance in self.get_field("chance", book, line, *options).items() if chance > 0}

    def export_rows(self, book: str) -> list[dict[str, Any]]:
        self.run_bookctl("export", book, "rows.jsonl", "--force")
        return [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]


class PositionTest(CtgTestCase):
    def test_writer_encodes_the_published_starting_position(self) -> None:
        expected = "56 b6 0f 79 60 f3 a6 0f 58 b0 78 e0 c1 e1 a6 0f 59 60 f3 b6 0f 7f"
        self.assertEqual(Board().encode_position().hex(" "), expected)
        moves = "d2d4", "e2e4", "c2c4", "g1f3"
        self.assertEqual([Board().encode_move(move) for move in moves], [0xE6, 0x5F, 0x9B, 0xF3])

    def test_files_are_mirrored_by_the_king_of_the_side_to_move(self) -> None:
        line = f"{OPPOSITE_CASTLING} d2d3 e7e5 b1c3 d5d7"
        book = self.write_book(line)
        self.assertEqual(self.run_bookctl("pick", book, "--plies", "20").split(), line.split())
        self.assertEqual(self.get_info(book)["moves"], 14)

    def test_record_serves_both_colors_if_both_are_reached(self) -> None:
        book = self.write_book("e2e4 e7e5 g1f3 b8c6", "e2e3 e7e5 e3e4")
        self.assertEqual(set(self.get_moves(book, "e3 e5 e4")), {"Nf6"})
        self.assertEqual(set(self.get_moves(book, "e3 e5 e4 Nf6")), {"Nc3"})
        self.assertEqual(self.get_field("games", book, "e3 e5"), {"e4": 1})
        self.assertEqual(self.get_field("games", book, "e4"), {"e5": 1})

    def test_unreachable_record_serves_all_symmetric_positions(self) -> None:
        book = CtgBook()
        book.add_line("b7b8q", fen="8/1P6/7k/8/8/8/8/1K6 w -")
        self.write_file("a.ctg", book.encode())
        for fen, san in {
            "8/1P6/7k/8/8/8/8/1K6 w - -": "b8=Q",
            "8/6P1/k7/8/8/8/8/6K1 w - -": "g8=Q",
            "1k6/8/8/8/8/7K/1p6/8 b - -": "b1=Q",
            "6k1/8/8/8/8/K7/6p1/8 b - -": "g1=Q",
        }.items():
            self.assertEqual(set(self.get_moves("a.ctg", "", "--fen", fen)), {san})

    def test_en_passant_with_and_without_castling_rights(self) -> None:
        for line in "e2e4 a7a6 e4e5 d7d5 e5d6", f"{OPPOSITE_CASTLING} a2a3 b7b5 a3a4 b5b4 c2c4 b4c3":
            book = self.write_book(line)
            self.assertEqual(self.run_bookctl("pick", book, "--plies", "20").split(), line.split())

    def test_illegal_en_passant_may_be_recorded_or_not(self) -> None:
        line = "e2e4 e7e5 g1f3 g8f6 f3e5 d8e7 e5f3 f6g8 e4e5 d7d5"
        for is_recorded in True, False:
            book = CtgBook()
            record = book.add_line(line, "0-1")
            board = Board()
            for move in line.split():
                board.play_move(move)
            record.nags_by_move_code[board.encode_move("d2d4")] = 0
            if not is_recorded:
                board.en_passant_file = None
                record.position = board.encode_position()
            self.write_file("a.ctg", book.encode())
            self.assertEqual(self.get_field("wins", "a.ctg", line.removesuffix("d7d5")), {"d5": 1})
            self.assertEqual(set(self.get_moves("a.ctg", line)), {"d4"})

    def test_ambiguous_queen_codes_follow_the_position_that_the_file_has(self) -> None:
        fen = "4k3/8/8/8/8/8/1Q6/Q6K w -"
        for move in "b2b8", "b2h2":
            for code in 0x1A, 0xF9:
                book = CtgBook()
                book.add_line(move, fen=fen)
                book.get_record(Board(fen)).nags_by_move_code = {code: 0}
                self.write_file("a.ctg", book.encode())
                self.assertEqual(list(self.get_field("uci", "a.ctg", "", "--fen", fen).values()), [move])

    def test_stale_and_repeated_records_are_ignored(self) -> None:
        old_book, book = CtgBook(), CtgBook()
        old_book.add_line("a2a3")
        book.add_line("e2e4")
        stale_record = old_book.get_record(Board()).encode()
        live_page = encode_page([record.encode() for record in book.records.values()], stale_record)
        self.write_file("a.ctg", encode_file([encode_page([], stale_record), live_page]))
        self.write_file("b.ctg", encode_file([live_page, encode_page([stale_record])]))
        for name, invalid_count in ("a.ctg", 0), ("b.ctg", 1):
            report = json.loads(self.run_bookctl("import", f"{name}.book", name, "--json"))
            self.assertEqual(report["unusable_records"], invalid_count)
            self.assertEqual(set(self.get_moves(f"{name}.book")), {"e4"})

    def test_illegal_moves_are_reported_and_a_missing_position_has_no_games(self) -> None:
        book = CtgBook()
        book.add_line("e2e4")
        added_moves = {MOVE_CODES["P402"]: 0xEE, MOVE_CODES["Q104"]: 0, 0xFF: 0}
        book.get_record(Board()).nags_by_move_code |= added_moves
        self.write_file("a.ctg", book.encode())
        report = json.loads(self.run_bookctl("import", "a.book", "a.ctg", "--json"))
        self.assertEqual(report["unusable_records"], 2)
        self.assertEqual(self.get_field("games", "a.book"), {"e4": 1, "d4": 0})


class CountTest(CtgTestCase):
    def test_results_are_those_of_the_side_that_moves(self) -> None:
        book = CtgBook()
        for result, count in ("1-0", 5), ("1/2-1/2", 3), ("0-1", 2), ("*", 1):
            book.add_line("e2e4 c7c5", result, count)
        self.write_file("a.ctg", book.encode())
        self.assertEqual(get_results(self.get_moves("a.ctg")["e4"]), (5, 3, 2))
        self.assertEqual(get_results(self.get_moves("a.ctg", "e4")["c5"]), (2, 3, 5))
        self.assertEqual(self.get_field("games", "a.ctg"), {"e4": 11})

    def test_transposed_games_count_once(self) -> None:
        book = CtgBook()
        book.add_line("d2d4 d7d5 g1f3 g8f6", "1-0", 90)
        book.add_line("g1f3 d7d5 d2d4 g8f6", "0-1", 7)
        book.add_line("g1f3 d7d5 g2g3", "0-1", 50)
        self.write_file("a.ctg", book.encode())
        self.assertEqual(get_results(self.get_moves("a.ctg", "d4 d5")["Nf3"]), (90, 0, 0))
        self.assertEqual(get_results(self.get_moves("a.ctg", "Nf3 d5")["d4"]), (0, 0, 7))
        self.assertEqual(get_results(self.get_moves("a.ctg", "Nf3 d5 d4")["Nf6"]), (7, 0, 90))

    def test_book_of_sampled_games_has_their_moves_and_counts(self) -> None:
        self.run_bookctl("import", "sample.book", SAMPLE_GAMES)
        options = "--mode", "fun", "--seed", "1", "--count", "300", "--plies", "24"
        rng, book, games = random.Random(1), CtgBook(), []
        for index, line in enumerate(self.run_bookctl("pick", "sample.book", *options).splitlines()):
            result = rng.choice(["1-0", "0-1", "1/2-1/2"])
            book.add_line(line, result)
            games.append(format_game(line, result, Round=index))
        self.run_bookctl("import", "expected.book", self.write_file("a.pgn", "".join(games)))
        expected, actual = (
            {(row["key"], row["uci"]): row["games"] for row in self.export_rows(name)}
            for name in ("expected.book", self.write_file("a.ctg", book.encode()))
        )
        self.assertLessEqual(expected.keys(), actual.keys())
        error = sum(abs(actual[move] - games) for move, games in expected.items())
        self.assertLess(error / sum(expected.values()), 0.005)

    def test_counts_add_to_games_and_a_second_import_changes_nothing(self) -> None:
        self.run_bookctl("import", "a.book", self.write_file("a.pgn", format_game()))
        self.run_bookctl("import", "a.book", self.write_book("e2e4! e7e5", "e2e4 c7c5"))
        self.assertEqual(get_results(self.get_moves("a.book")["e4"]), (1, 2, 0))
        rows = self.export_rows("a.book")
        self.run_bookctl("import", "a.book", "a.ctg")
        self.assertEqual(self.export_rows("a.book"), rows)
        self.run_bookctl("import", "a.book", "--replace", "a.ctg", "a.pgn")
        self.assertEqual(self.export_rows("a.book"), rows)
        self.run_bookctl("verify", "a.book")


class RecommendationTest(CtgTestCase):
    def write_annotated_book(self) -> str:
        book = CtgBook()
        for line, count, color in [
            ("e2e4!!", 100, GREEN),
            ("d2d4!", 100, GREEN),
            ("c2c4", 1, GREEN),
            ("g1f3", 900, 0),
            ("b2b3!?", 100, GREEN),
            ("g2g3?!", 100, GREEN),
            ("f2f4!", 900, RED),
            ("h2h4?", 100, GREEN),
            ("g2g4??", 100, 0),
        ]:
            book.add_line(line, count=count, color=color)
        return self.write_file("a.ctg", book.encode())

    def test_default_mode_plays_the_green_moves_by_their_marks(self) -> None:
        self.run_bookctl("import", "a.book", self.write_annotated_book())
        for book in "a.ctg", "a.book":
            chances = self.get_field("chance", book)
            self.assertEqual(self.get_played_moves(book), {"e4", "d4", "c4"})
            for san, expected in {"e4": 5 / 9, "d4": 3 / 9, "c4": 1 / 9}.items():
                self.assertAlmostEqual(chances[san], expected, delta=0.005)
        wide_moves = self.get_played_moves("a.ctg", "", "--mode", "wide")
        self.assertEqual(wide_moves, {"e4", "d4", "c4", "Nf3", "b3", "g3"})
        self.assertNotIn("g4", self.get_played_moves("a.ctg", "", "--mode", "fun"))

    def test_without_recommendations_the_results_decide(self) -> None:
        book = CtgBook()
        for line, count, color in ("e2e4", 99, 0), ("d2d4", 49, 0), ("a2a4", 3, 0), ("c2c4", 500, RED):
            book.add_line(line, count=count, color=color)
        chances = self.get_field("chance", self.write_file("a.ctg", book.encode()))
        for san, expected in {"e4": 2 / 3, "d4": 1 / 3, "a4": 0, "c4": 0}.items():
            self.assertAlmostEqual(chances[san], expected, delta=0.005)

    def test_marks_are_stored_and_a_new_edition_replaces_them(self) -> None:
        self.run_bookctl("import", "a.book", self.write_annotated_book())
        nags = self.get_field("nags", "a.book")
        marked_moves = {san: move_nags for san, move_nags in nags.items() if move_nags}
        self.assertEqual(
            marked_moves, {"d4": [1], "f4": [1], "h4": [2], "e4": [3], "g4": [4], "b3": [5], "g3": [6]}
        )
        self.run_bookctl("import", "a.book", self.write_book("e2e4?!", "d2d4"))
        self.assertEqual(self.get_field("nags", "a.book"), nags | {"e4": [6], "d4": []})

    def test_conversion_to_polyglot_is_one_command(self) -> None:
        self.run_bookctl("export", self.write_annotated_book(), "a.bin")
        self.run_bookctl("merge", "b.bin", "a.ctg")
        self.assertEqual(set(self.get_moves("a.bin")), {"e4", "d4", "c4"})
        self.assertEqual(Path("a.bin").read_bytes(), Path("b.bin").read_bytes())


class FileTest(CtgTestCase):
    def assert_stderr(self, message: str, status: int, *arguments: str) -> None:
        result = self.try_bookctl(*arguments)
        self.assertEqual((result.returncode, message in result.stderr), (status, True), result.stderr)

    def test_compressed_archived_and_with_index_files(self) -> None:
        content = Path(self.write_book("e2e4")).read_bytes()
        self.write_file("a.ctg.gz", gzip.compress(content))
        with zipfile.ZipFile("a.zip", "w") as archive:
            for name in "a.ctb", "a.ctg", "a.cto":
                archive.write(name if name == "a.ctg" else self.write_file(name, "index"))
        for index, names in enumerate((["a.ctg.gz"], ["a.zip"], ["a.ctb", "a.ctg", "a.cto"])):
            self.run_bookctl("import", f"{index}.book", "--strict", *names)
            self.assertEqual(self.get_field("games", f"{index}.book"), {"e4": 1})
        self.assertEqual(self.run_bookctl("pick", "a.zip").split(), ["e2e4"])
        self.assertIn("the moves are in its .ctg file", self.try_bookctl("show", "a.cto").stderr)

    def test_archive_yields_the_first_valid_edition_and_names_it(self) -> None:
        self.write_book("e2e4")
        self.write_file("a.bkt", "unsupported")
        for name, rating in ("a.bin", "d4=7"), ("a.abk", "c4=7"):
            self.run_bookctl("set", f"{name}.book", rating)
            self.run_bookctl("export", f"{name}.book", name)
        names = ["a.abk", "a.bin", "a.bkt", "a.ctg"]
        for expected_name, expected_move in ("a.ctg", "e4"), ("a.bin", "d4"), ("a.abk", "c4"):
            for index, member_names in enumerate((names, names[::-1])):
                with zipfile.ZipFile("a.zip", "w") as archive:
                    for name in member_names:
                        archive.write(name)
                book = f"{expected_move}-{index}.book"
                for command in ("import", book, "a.zip"), ("show", "a.zip"), ("export", "a.zip", "b.csv"):
                    self.assert_stderr(f"Using a.zip/{expected_name}", 0, *command)
                self.assertEqual(set(self.get_moves(book)), {expected_move})
                self.assertEqual(set(self.get_moves("a.zip")), {expected_move})
            self.write_file(expected_name, "truncated")
        self.assert_stderr("a.zip/a.ctg is not a ChessBase book", 3, "import", "b.book", "a.zip", "--strict")

    def test_export_is_rejected_as_unsupported(self) -> None:
        book = self.write_book("e2e4")
        self.assert_stderr("ChessBase, which cannot be written", 2, "export", book, "b.ctg")

    def test_invalid_file_is_rejected_and_the_book_is_unchanged(self) -> None:
        self.run_bookctl("set", "a.book", "d4=7")
        original = Path("a.book").read_bytes()
        content = Path(self.write_book("e2e4 e7e5")).read_bytes()
        header, page = content[:PAGE_SIZE], content[PAGE_SIZE:]
        for name, invalid_content, reason in [
            ("a.ctg", b"", "is not a ChessBase book"),
            ("a.ctg", format_game().encode(), "is not a ChessBase book"),
            ("a.ctg", header[:100], "is truncated: the header is incomplete"),
            ("a.ctg", content[:-1], "is truncated: it has 0 of 1 pages"),
            ("a.ctg", encode_file([page, page])[:-PAGE_SIZE], "is truncated: it has 1 of 2 pages"),
            ("a.ctg", content + b"x", "is truncated: the last page is incomplete"),
            ("a.ctg", encode_file([page, b"\xff" * PAGE_SIZE]), "the page at offset 8192"),
            ("a.ctg", header + b"\0\4" + page[2:], "is corrupt"),
            ("a.ctg", encode_file([encode_page([])]), "contains no moves"),
            ("a.ctg.gz", gzip.compress(header) + gzip.compress(bytes(1 << 20)) * 40, "50 times its size"),
            ("a.pgn", content, "is a ChessBase book, not PGN"),
        ]:
            with self.subTest(reason):
                result = self.try_bookctl("import", "a.book", self.write_file(name, invalid_content))
                self.assertEqual(result.returncode, 3)
                self.assertIn(reason, result.stderr)
                self.assertEqual(Path("a.book").read_bytes(), original)

    def test_memory_limit_does_not_change_the_book(self) -> None:
        records = list(generate_pawn_records(6))
        self.write_file("a.ctg", encode_file(encode_pages(records)))
        for memory in "1M", "1G":
            self.run_bookctl("import", f"{memory}.book", "a.ctg", "--memory", memory)
        self.assertEqual(self.get_info("1M.book")["fingerprint"], self.get_info("1G.book")["fingerprint"])
        move_count = sum(record[record[0] & 0x1F] // 2 for record in records)
        self.assertEqual(self.get_info("1M.book")["moves"], move_count)


class PublishedBookTest(CtgTestCase):
    def test_perfect_2021_has_the_known_values_and_plays_like_its_polyglot_edition(self) -> None:
        archive = find_external_data("books/perfect-2021.7z")
        subprocess.run(["7z", "e", archive, "-r", "Perfect2021.*"], check=True, capture_output=True)
        report = json.loads(self.run_bookctl("import", "a.book", "Perfect2021.ctg", "--json"))
        self.assertEqual(report["unusable_records"], 0)
        moves = self.get_moves("a.book")
        self.assertEqual(len(moves), 17)
        self.assertEqual((moves["e4"]["games"], *get_results(moves["e4"])), (32765, 5679, 24152, 2207))
        nag_counts = Counter(tuple(move["nags"]) for move in moves.values())
        self.assertEqual(nag_counts, {(3,): 1, (1,): 1, (): 2, (6,): 13})
        self.assertEqual(self.get_played_moves("a.book"), {"e4", "d4", "c4", "Nf3"})

        self.run_bookctl("export", "a.book", "a.bin")
        expected, actual = (
            {(row["key"], row["uci"]) for row in self.export_rows(name)}
            for name in ("Perfect2021.bin", "a.bin")
        )
        self.assertGreater(len(expected & actual), 0.99 * len(expected))
