"""Polyglot books in libbook and in the UCI proxy."""

import os
import random
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from library_handle import BOOK_CREATE, BOOK_PRELOAD, BOOK_READ_ONLY, LibraryError, LibraryHandle
from support import BookTestCase, find_external_data, format_game, import_python_chess

INVALID_ARGUMENT, NOT_FOUND, NOT_A_BOOK, DAMAGED, READ_ONLY = 1, 3, 4, 6, 7
START_KEY = 0x463B96181691FC9C  # From the specification of the format.
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"

Record = tuple[int, str, int]  # Key, move and weight.
FIRST_MOVES: list[Record] = [(START_KEY, "e2e4", 900), (START_KEY, "d2d4", 90), (START_KEY, "c2c4", 10)]


def encode_records(records: list[Record]) -> bytes:
    def encode_square(name: str) -> int:
        return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)

    return b"".join(
        struct.pack(">QHHI", key, encode_square(move[:2]) << 6 | encode_square(move[2:]), weight, 0)
        for key, move, weight in records
    )


def generate_records(count: int, seed: int, key_bits: int = 64) -> list[Record]:
    rng = random.Random(seed)
    return sorted({(rng.getrandbits(key_bits) | 1, "g1f3", 1) for _ in range(count)})


class PolyglotTestCase(BookTestCase):
    def write_book(self, records: list[Record], name: str = "old.bin") -> str:
        return self.write_file(name, encode_records(records))

    def open_handle(self, *arguments: Any) -> LibraryHandle:
        handle = LibraryHandle(*arguments)
        self.addCleanup(handle.close)
        return handle

    def assert_error(self, code: int, text: str, function: Any, *arguments: object) -> None:
        with self.assertRaisesRegex(LibraryError, text) as caught:
            function(*arguments)
        self.assertEqual(caught.exception.code, code)

    def assert_chances(self, moves: dict[str, Any], weights: dict[str, int]) -> None:
        self.assertEqual(set(moves), set(weights))
        for uci, weight in weights.items():
            self.assertAlmostEqual(moves[uci].chance, weight / sum(weights.values()), delta=0.002, msg=uci)


class ProbeTest(PolyglotTestCase):
    def test_chances_follow_the_weights_in_any_layer(self) -> None:
        self.write_book(FIRST_MOVES + [(START_KEY, "g2g4", 0)], "OLD.BIN")
        for flags in 0, BOOK_PRELOAD:
            for arguments in ("OLD.BIN", flags), ("new.book", flags | BOOK_CREATE, "OLD.BIN"):
                handle = self.open_handle(*arguments)
                for moves in handle.get_moves(), handle.probe_key(START_KEY):
                    self.assert_chances(moves, {"e2e4": 900, "d2d4": 90, "c2c4": 10, "g2g4": 0})

    def test_explicit_mode_applies_its_minimum(self) -> None:
        handle = self.open_handle("new.book", BOOK_CREATE, self.write_book(FIRST_MOVES))
        handle.call("book_set", b"mode", b"tournament")
        self.assertEqual(set(handle.get_ratings()), {"e2e4"})

    def test_flattened_layers_play_like_the_layers(self) -> None:
        self.run_bookctl("set", "top.book", "--at", "e4", "e5=7", "a6=1")
        self.run_bookctl("merge", "flat.book", "top.book", self.write_book(FIRST_MOVES), "--over")
        self.run_bookctl("merge", "copy.book", "flat.book")
        for arguments in ("flat.book", 0), ("copy.book", 0), ("new.book", BOOK_CREATE, "flat.book"):
            self.assert_chances(
                self.open_handle(*arguments).get_moves(), {"e2e4": 900, "d2d4": 90, "c2c4": 10}
            )
        self.assertEqual(self.get_moves("flat.book", "e4")["a6"]["chance"], 0)
        self.assertEqual(self.get_moves("flat.book", "", "--mode", "tournament")["d4"]["chance"], 0)

    def test_top_layer_keeps_its_own_minimum(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7", "b3=1")
        handle = self.open_handle("my.book", 0, self.write_book(FIRST_MOVES))
        self.assertEqual(handle.get_ratings(), {"e2e4": 7})

    def test_every_key_is_found_whatever_the_distribution_and_order(self) -> None:
        uniform, small = generate_records(3000, 1), generate_records(3000, 2, key_bits=20)
        extremes = [(1, "g1f3", 1), (2**64 - 1, "g1f3", 1)]
        shuffled = random.Random(3).sample(uniform, len(uniform))
        for records in uniform, small + extremes[1:], extremes, shuffled, uniform + small:
            for flags in 0, BOOK_PRELOAD:
                handle = self.open_handle(self.write_book(records), flags)
                keys = {key for key, _, _ in records}
                self.assertEqual([key for key in keys if list(handle.probe_key(key)) != ["g1f3"]], [])
                self.assertEqual([key for key in list(keys)[:200] if handle.probe_key(key - 1)], [])

    def test_preloading_finds_a_single_misplaced_record_in_a_large_book(self) -> None:
        records = generate_records(40_000, 4)
        records.insert(200, records.pop())
        handle = self.open_handle(self.write_book(records), BOOK_PRELOAD)
        self.assertEqual([key for key, _, _ in records[::50] if not handle.probe_key(key)], [])

    def test_header_deleted_and_illegal_records_are_not_played(self) -> None:
        records = [(0, "a2a3", 1), (START_KEY, "a1a1", 5), (START_KEY, "e2e5", 5), (START_KEY, "e2e4", 1)]
        self.assertEqual(list(self.open_handle(self.write_book(records)).get_moves()), ["e2e4"])

    def test_native_book_with_the_extension_bin_stays_native(self) -> None:
        self.run_bookctl("set", "my.book", "e4=6")
        os.rename("my.book", "my.bin")
        self.assertTrue(self.open_handle("my.bin").learn_win("e4"))

    def test_every_position_of_a_real_book_agrees_with_python_chess(self) -> None:
        chess, path = import_python_chess(), find_external_data("books/performance.bin")
        handle = self.open_handle(str(path))
        max_position_count = 10**6 if os.environ.get("BOOK_EXHAUSTIVE") else 3000
        boards, keys = [chess.Board()], {START_KEY}
        with chess.polyglot.open_reader(path) as reader:
            for board in boards:
                weights = {entry.move.uci(): entry.weight for entry in reader.find_all(board)}
                self.assert_chances(handle.get_moves(fen=board.fen()), weights)
                for uci in weights if len(boards) < max_position_count else ():
                    child = board.copy(stack=False)
                    child.push_uci(uci)
                    if (key := chess.polyglot.zobrist_hash(child)) not in keys:
                        keys.add(key)
                        boards.append(child)
        self.assertGreaterEqual(len(boards), 3000)


class InvalidFileTest(PolyglotTestCase):
    INVALID_FILES = [
        (b"", NOT_A_BOOK, "contains no moves"),
        (bytes(4096), NOT_A_BOOK, "contains no moves"),
        (random.Random(1).randbytes(1 << 20), NOT_A_BOOK, "is not a Polyglot book"),
        (format_game().encode() * 16, NOT_A_BOOK, "is not a Polyglot book"),
        (encode_records(FIRST_MOVES)[:-3], DAMAGED, "is truncated"),
    ]

    def test_open_names_the_cause(self) -> None:
        self.assert_error(NOT_FOUND, "old.bin", LibraryHandle, "old.bin")
        for content, code, text in self.INVALID_FILES:
            self.assert_error(code, f"old.bin {text}", LibraryHandle, self.write_file("old.bin", content))

    def test_handle_reports_an_invalid_replacement_and_recovers(self) -> None:
        for flags in BOOK_CREATE, BOOK_CREATE | BOOK_PRELOAD:
            handle = self.open_handle("new.book", flags, self.write_book(FIRST_MOVES))
            for content, code, text in self.INVALID_FILES:
                self.write_file("old.bin", content)
                self.assert_error(code, text, handle.get_moves)
                self.assert_error(code, text, handle.probe_key, START_KEY)
                self.assertFalse(handle.learn_win("e4"))
                self.write_book(FIRST_MOVES)
                self.assertEqual(handle.get_ratings()["e2e4"], 7)

    def test_handle_follows_its_path(self) -> None:
        for flags in 0, BOOK_PRELOAD:
            handle = self.open_handle(self.write_book(FIRST_MOVES), flags)
            os.truncate("old.bin", 16)
            self.assertEqual(handle.get_ratings(), {"e2e4": 7})
            os.replace(self.write_book([(START_KEY, "b2b3", 1)], "next.bin"), "old.bin")
            self.assertEqual(handle.get_ratings(), {"b2b3": 7})
            os.remove("old.bin")
            self.assertEqual(handle.get_ratings(), {"b2b3": 7})

    def test_probes_during_rewrites_return_stored_moves_or_an_error(self) -> None:
        self.write_book(sorted(generate_records(5000, 5) + FIRST_MOVES), "source.bin")
        self.write_file("old.bin", Path("source.bin").read_bytes())
        handles = [self.open_handle("old.bin", flags) for flags in (0, BOOK_PRELOAD)]
        script = "import shutil\nfor _ in range(300): shutil.copyfile('source.bin', 'old.bin')"
        with subprocess.Popen([sys.executable, "-c", script]) as writer:
            while writer.poll() is None:
                try:
                    for handle in handles:
                        self.assertLessEqual(set(handle.get_moves()), {"e2e4", "d2d4", "c2c4"})
                except LibraryError as error:
                    self.assertIn(error.code, (NOT_A_BOOK, DAMAGED))
        self.assertEqual([len(handle.get_moves()) for handle in handles], [3, 3])


class LearningTest(PolyglotTestCase):
    def test_three_calls_add_learning_and_leave_the_polyglot_book_unchanged(self) -> None:
        handle = self.open_handle("new.book", BOOK_CREATE, self.write_book(FIRST_MOVES))
        self.assertEqual(handle.call("book_learn", None, b"e4 e5", 0, b"0-1"), 1)
        self.assertEqual(handle.call("book_learn", None, b"c4 e5", 0, b"1-0"), 1)
        ratings = self.open_handle("new.book", BOOK_CREATE, "old.bin").get_ratings()
        self.assertEqual(ratings, {"e2e4": 6, "d2d4": 2.21, "c2c4": 1.74})
        self.assertEqual(self.get_moves("new.book", "", "--under", "old.bin")["e4"]["rating"], 6)
        self.assertEqual(Path("old.bin").read_bytes(), encode_records(FIRST_MOVES))
        self.assertEqual(sorted(os.listdir()), ["mock-engine", "new.book", "old.bin"])
        self.run_bookctl("verify", "new.book")

    def test_polyglot_book_alone_cannot_learn(self) -> None:
        handle = self.open_handle(self.write_book(FIRST_MOVES), BOOK_CREATE)
        self.assert_error(READ_ONLY, "under a native", handle.call, "book_learn", None, b"e4", 0, b"1-0")

    def test_create_writes_only_a_missing_native_book(self) -> None:
        self.assert_error(NOT_FOUND, "typo.bin", LibraryHandle, "typo.bin", BOOK_CREATE)
        self.assert_error(NOT_FOUND, "absent/new.book", LibraryHandle, "absent/new.book", BOOK_CREATE)
        self.assert_error(INVALID_ARGUMENT, "create", LibraryHandle, "a.book", BOOK_CREATE | BOOK_READ_ONLY)
        self.assert_error(NOT_A_BOOK, "notes", LibraryHandle, self.write_file("notes", "text"), BOOK_CREATE)
        self.assertEqual(sorted(os.listdir()), ["mock-engine", "notes"])
        self.assertEqual(Path("notes").read_text(), "text")

    def test_proxies_create_one_book_and_learn_over_the_polyglot_book(self) -> None:
        self.write_book(FIRST_MOVES[:1])
        proxies = [self.start_proxy("new.book", "--under", "old.bin") for _ in range(2)]
        for proxy in proxies:
            self.assertIn("bestmove e2e4", proxy.play_lost_game())
        self.assertEqual(self.get_moves("new.book", "", "--under", "old.bin")["e4"]["rating"], 5)
        self.assertEqual(Path("old.bin").read_bytes(), encode_records(FIRST_MOVES[:1]))

        self.write_file("old.bin", b"truncated")
        lines = proxies[0].search()
        self.assertIn("old.bin is truncated", " ".join(lines))
        self.assertEqual(lines[-1], "bestmove a2a3")
        self.write_book(FIRST_MOVES[1:2])
        self.assertEqual(proxies[0].search()[-1], "bestmove d2d4")

    def test_learn_without_the_lower_layer_does_not_consume_the_games(self) -> None:
        self.write_book(FIRST_MOVES[:1])
        self.start_proxy("new.book", "--under", "old.bin").search()
        self.write_file("a.pgn", format_game(result="0-1"))
        command = ("learn", "new.book", "a.pgn", "--player", "Alder")
        self.assertIn("--under", self.try_bookctl(*command).stderr)
        self.run_bookctl(*command, "--under", "old.bin")
        self.assertEqual(self.get_moves("new.book", "", "--under", "old.bin")["e4"]["rating"], 6)

    def test_proxy_creates_no_book_without_a_lower_layer_that_opens(self) -> None:
        for options in (), ("--under", "absent.bin"):
            self.assertEqual(self.start_proxy("new.book", *options).search()[-1], "bestmove a2a3")
        self.assertFalse(Path("new.book").exists())


class KingStepTest(PolyglotTestCase):
    def write_line(self, line: str, first_ply: int = 0) -> list[Record]:
        """Writes the moves of `line` in UCI notation, in which castling is a king step."""
        chess = import_python_chess()
        board, records = chess.Board(), []
        for san in line.split():
            records.append((chess.polyglot.zobrist_hash(board), board.push_san(san).uci(), 1))
        self.write_book(sorted(records[first_ply:]))
        return records

    def test_polyglot_castling_stored_as_a_king_step(self) -> None:
        self.run_bookctl("set", "source.book", "--at", ITALIAN, "O-O=7")
        self.run_bookctl("export", "source.book", "source.bin")
        entry = Path("source.bin").read_bytes()
        book = self.write_file("e1g1.bin", entry[:8] + b"\x01\x06" + entry[10:])
        self.assertEqual(self.run_bookctl("pick", book, "--at", ITALIAN).split(), ["e1g1"])

    def test_all_four_king_steps_castle_and_a_rook_move_stays(self) -> None:
        for line in f"{ITALIAN} O-O Nf6 Re1 O-O Kh1 d6 Rg1", "d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O O-O-O Kb1":
            records = self.write_line(line)
            for flags in 0, BOOK_PRELOAD:
                handle = self.open_handle("old.bin", flags)
                for ply, (_, uci, _) in enumerate(records):
                    self.assertEqual(handle.get_ratings(" ".join(line.split()[:ply])), {uci: 7})
            self.run_bookctl("export", "old.bin", f"{len(records)}.pgn")
            self.assertIn(line.split()[-1], Path(f"{len(records)}.pgn").read_text())

    def test_castling_is_learned_and_can_be_banned(self) -> None:
        key = self.write_line(f"{ITALIAN} O-O", first_ply=6)[-1][0]
        handle = self.open_handle("new.book", BOOK_CREATE, "old.bin")
        self.assertEqual(handle.call("book_learn", None, f"{ITALIAN} O-O".encode(), 0, b"0-1"), 1)
        for flags in 0, BOOK_PRELOAD:
            reopened = self.open_handle("new.book", flags, "old.bin")
            self.assertEqual(reopened.get_ratings(ITALIAN), {"e1g1": 6})
            self.assertEqual(reopened.probe_key(key)["e1g1"].rating, 6)
        self.run_bookctl("set", "new.book", "--at", ITALIAN, "O-O=ban")
        self.assertEqual(handle.get_ratings(ITALIAN), {})
