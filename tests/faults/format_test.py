"""Backward compatibility: a fixture of each format version must stay readable and writable.

For a new version, run `python3 format_test.py`. It adds tests/data/books/version-N.book and never
overwrites a fixture.

version-1-full.book is version-1.book after further use by release 1.0: it adds a live game, the PGN duplicate
of that game, a removal and an undone edit. Its -wal has a second live game and `set c3=4`.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import FIXTURE_DIRECTORY, TemporaryDirectoryTest, format_pgn_game
from reference_reader import (
    LEARNED_GAME_LAYOUTS,
    LOG_LAYOUTS,
    find_game_ids,
    read_format_version,
    read_game_attributes,
    read_tables,
    split_record,
)

ENDGAME_FEN = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
LONG_LINE = "Nf3 Nf6 " + " ".join(f"{file}3 {file}6 {file}4 {file}5" for file in "abcdegh")
INPUTS = {
    "games.pgn": "".join(
        format_pgn_game(moves, result, number)
        for number, (moves, result) in enumerate(
            [("1. d4 d5 2. c4", "1-0")] * 3 + [("1. d4 d5 2. Nf3", "0-1"), (LONG_LINE, "1/2-1/2")]
        )
    ),
    "late.pgn": format_pgn_game("1. d4 f5", "*"),
    "match.pgn": format_pgn_game("1. e4 c5 2. Nc3 e6 3. f4", "0-1"),
    "names.tsv": "eco\tname\tpgn\nB20\tDéfense sicilienne\t1. e4 c5\n",
    "scores.jsonl": f'{{"fen":"{ENDGAME_FEN}","centipawns":-35,"best":"e1d2",'
    '"nodes":1000,"engine":"Sample"}\n',
}
BUILD_COMMANDS = (
    "import a.book games.pgn",
    "import a.book late.pgn",
    "add a.book --line '1. e4! {Best by test.} c5! 2. Nc3 {[%rating 6]} e6! 3. f4 {[%rating 6]} (3. Ke2??)'",
    f"set a.book --fen '{ENDGAME_FEN}' Kd2=6.25 e4=ban",
    "scores a.book scores.jsonl",
    "names a.book names.tsv",
    "config a.book mode=wide",
    "learn a.book match.pgn --player Alpha",
    "set a.book b3=3",
)


class FormatTest(TemporaryDirectoryTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in INPUTS.items():
            (self.directory / name).write_text(text)

    def make_book(self) -> Path:
        for arguments in BUILD_COMMANDS:
            self.run_checked(f"bookctl {arguments}")
        return self.directory / "a.book"

    def get_move_fields(self, position: str, *fields: str) -> dict[str, list[Any]]:
        moves = self.run_json(f"show a.book {position}")["moves"]
        return {move["san"]: [move[field] for field in fields] for move in moves}

    def check_reading(self) -> None:
        self.run_checked("bookctl verify a.book")
        self.assertEqual(
            self.get_move_fields("", "rating", "base", "source", "games"),
            {
                "e4": [6, 7, "notes", 0],
                "d4": [5, 5, "games", 5],
                "b3": [3, 3, "hand", 0],
                "Nf3": [1, 1, "games", 1],
            },
        )
        self.assertEqual(
            self.get_move_fields("--at d4", "wins", "draws", "losses", "unknown"),
            {"d5": [1, 0, 3, 0], "f5": [0, 0, 0, 1]},
        )
        self.assertEqual(
            self.get_move_fields("--at 'e4 c5 Nc3 e6'", "rating", "banned"),
            {"f4": [5, False], "Ke2": [0, True]},
        )
        self.assertEqual(
            self.get_move_fields("--at 'e4 c5' --policy cycle", "rating", "barred"), {"Nc3": [5, None]}
        )
        self.assertEqual(
            self.get_move_fields(f"--fen '{ENDGAME_FEN}'", "base", "chance"), {"Kd2": [6.25, 1], "e4": [0, 0]}
        )
        self.assertEqual(self.get_move_fields("", "comment")["e4"], ["Best by test."])
        sicilian = self.run_json("show a.book --at 'e4 c5'")
        self.assertEqual((sicilian["mode"], sicilian["opening"]["name"]), ("wide", "Défense sicilienne"))
        self.run_checked("bookctl export a.book a.csv")
        self.assertIn(ENDGAME_FEN, (self.directory / "a.csv").read_text())

    def check_writing(self) -> None:
        self.assertEqual(self.run_json("learn a.book match.pgn --player Alpha")["duplicates"], 1)
        self.assertEqual(self.run_json("import a.book games.pgn late.pgn")["duplicates"], 6)
        self.run_checked("bookctl undo a.book")
        self.assertNotIn("b3", self.get_move_fields(""))
        self.assertEqual(self.run_json("forget a.book --last 1")["games"], 1)
        self.assertEqual(self.get_move_fields("", "rating")["e4"], [7])
        self.run_checked("bookctl verify a.book")

    def test_each_format_version_is_readable_and_writable(self) -> None:
        for version in range(1, read_format_version(self.make_book()) + 1):
            with self.subTest(version=version):
                shutil.copy(FIXTURE_DIRECTORY / f"version-{version}.book", self.directory / "a.book")
                self.assertEqual(read_format_version(self.directory / "a.book"), version)
                self.assertEqual(self.run_json("info a.book")["format"], version)
                self.check_reading()
                self.check_writing()

    def test_reading_version_1_includes_its_wal_and_modifies_no_file(self) -> None:
        self.copy_version_1_book("a.book")
        files = self.read_files()
        self.run_checked("bookctl verify a.book")
        self.assertEqual(self.run_json("info a.book")["learned_games"], 3)
        self.assertEqual(self.get_move_fields("", "rating")["c3"], [4])
        self.assertTrue(self.read_files() == files)

    def test_version_1_wal_is_read_up_to_its_last_valid_commit(self) -> None:
        book = self.copy_version_1_book("a.book")
        wal = self.directory / "a.book-wal"
        content = wal.read_bytes()
        states = set()
        for offset in range(20, len(content), 4120):
            for damaged in (content[:offset], content[:offset] + b"?" + content[offset + 1:]):
                wal.write_bytes(damaged)
                self.run_checked("bookctl backup a.book copy.book --force")
                tables = read_tables(self.directory / "copy.book")
                self.assertTrue(tables == read_tables(book), f"offset {offset}")
                states.add(len(tables["lessons"]))
        self.assertEqual(states, {3, 4})

    def test_migration_keeps_every_record_and_the_undo_history(self) -> None:
        book = self.copy_version_1_book("a.book")
        old_tables = read_tables(book)
        self.assertTrue(all(old_tables.values()))
        self.run_checked("bookctl config a.book policy=cycle")
        self.assertEqual([name for name in self.list_files() if "book" in name], ["a.book"])
        self.assertEqual((read_format_version(book), book.read_bytes()[18:20]), (2, b"\1\1"))
        new_tables = read_tables(book)
        for name in old_tables.keys() - {"lessons", "log", "undo", "totals", "settings"}:
            self.assertEqual(new_tables[name], old_tables[name], name)
        for name, layouts in (("lessons", LEARNED_GAME_LAYOUTS), ("log", LOG_LAYOUTS)):
            for key, record in old_tables[name].items():
                old_fields = split_record(record, layouts[1])
                new_fields = split_record(new_tables[name][key], layouts[2])
                self.assertEqual(new_fields[:len(old_fields)], old_fields)

        for _ in range(5):  # config, set c3, set a3, remove Nf3 and the duplicate's learn
            self.run_checked("bookctl undo a.book")
        self.assertEqual(self.get_move_fields("").keys(), {"e4", "d4", "b3", "Nf3"})
        self.assertEqual(self.run_json("info a.book")["learned_games"], 3)
        self.run_checked("bookctl verify a.book")

    def test_version_1_is_not_migrated_while_another_program_has_it_open(self) -> None:
        with closing(sqlite3.connect(self.copy_version_1_book("a.book"))) as older_program:
            older_program.execute("SELECT * FROM totals").fetchall()
            self.assertIn("close that program", self.run_command("bookctl set a.book h3=1").stderr)
            self.run_checked("bookctl pick a.book")
        self.run_checked("bookctl set a.book h3=1")

    def test_stored_games_are_encoded_as_specified(self) -> None:
        tags = '[WhiteElo "2400"]\n[Date "2024.03.??"]\n[TimeControl "180+2"]\n[Termination "time forfeit"]\n'
        pgn = format_pgn_game("1. d4") + tags + format_pgn_game("1. e4 e5", "0-1")
        (self.directory / "a.pgn").write_text(pgn)
        (self.directory / "b.pgn").write_text(format_pgn_game("1. e4") + format_pgn_game("1. e4 c5"))
        self.run_checked("bookctl import a.book a.pgn --store-games")
        self.run_checked("bookctl import a.book b.pgn --side white")
        tables = read_tables(self.directory / "a.book")
        games = read_game_attributes(tables)
        self.assertEqual(games[1], (0b11010, 0x22, 2400, 0, 20240301, 30, 2, "Alpha", "Beta", "180+2"))
        self.assertEqual(games[256], (0b01000, 0, 0, 0, 0, 0, 1, "Alpha", "Beta", ""))
        start_key, e4 = 0x463B96181691FC9C, 796
        self.assertCountEqual(find_game_ids(tables, start_key, e4), [1, 256, 257])

    def test_wal_of_a_deleted_book_is_not_applied_to_its_replacement(self) -> None:
        self.copy_version_1_book("a.book").unlink()
        self.make_book()
        self.check_reading()


if __name__ == "__main__":
    generator = FormatTest()
    generator.setUp()
    book_path = generator.make_book()
    with open(FIXTURE_DIRECTORY / f"version-{read_format_version(book_path)}.book", "xb") as fixture:
        fixture.write(book_path.read_bytes())
    generator.doCleanups()
