"""The functions that import, add and export, compared with bookctl."""

import dataclasses
import datetime
import inspect
import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import libbook
from pip_commands import SOURCE_DIRECTORY
from support import BookTestCase, format_game, generate_games

SAMPLE_GAMES = SOURCE_DIRECTORY / "samples/games.pgn"
REPERTOIRE = SOURCE_DIRECTORY / "samples/sicilian-d3.pgn"


def format_flags(options: dict[str, Any]) -> list[str]:
    """Returns the command-line arguments of bookctl for the keyword arguments `options`."""
    flags = []
    for name, value in options.items():
        flag = "--at" if name == "start" else "--" + name.replace("_", "-")
        for item in value if isinstance(value, list) else [value]:
            flags += [flag] if item is True else [flag, str(item)]
    return flags


class OperationsTest(BookTestCase):
    def compare_edits(
        self, function: Callable[..., Any], command: str, files: list[Any], **options: Any
    ) -> Any:
        """Asserts that `function` and `command` give the same book and report, and returns the report."""
        for name in "actual.book", "expected.book":
            Path(name).unlink(missing_ok=True)
            libbook.add_annotations(name, line="1.a3!")
        report = function("actual.book", files, **options)
        expected = json.loads(
            self.run_bookctl(command, "expected.book", *files, *format_flags(options), "--json")
        )
        fields = {name: value for name, value in dataclasses.asdict(report).items() if name != "warnings"}
        self.assertEqual(fields, {name: expected[name] for name in fields})
        self.assertEqual(
            self.get_info("actual.book")["fingerprint"], self.get_info("expected.book")["fingerprint"]
        )
        return report

    def test_import_filters_match_bookctl(self) -> None:
        variations = itertools.product(
            [1500, 2500],
            ["2020.05.01", "2024.03.09"],
            ["Alder", "Cedar"],
            ["180+2", "5400"],
            ["normal", "time forfeit"],
        )
        pgn = "".join(
            format_game(
                f"1. {'abcdefgh'[index % 8]}4 {'abcdefgh'[index // 8]}6" + " 2. Nf3" * (index % 2),
                WhiteElo=elo,
                BlackElo=elo,
                Date=date,
                White=name,
                TimeControl=clock,
                Termination=ending,
            )
            for index, (elo, date, name, clock, ending) in enumerate(variations)
        )
        files = [self.write_file("games.pgn", pgn)]
        for options in (
            {"min_elo": 2000, "since": 2021},
            {"max_elo": 2000, "until": datetime.date(2020, 5, 1)},
            {"player": "alder", "side": "white", "time_control": ["blitz", "60"]},
            {"time_control": "5400", "termination": "time"},
            {"player": ["Cedar", "Elm"], "min_length": 3},
            {"max_length": 2, "min_elo": 2000},
        ):
            with self.subTest(options):
                self.assertEqual(
                    self.compare_edits(libbook.import_games, "import", files, **options).games, 8
                )

    def test_import_options_match_bookctl(self) -> None:
        files = [SAMPLE_GAMES] * 2
        self.assertEqual(self.compare_edits(libbook.import_games, "import", files, threads=1).duplicates, 400)
        report = self.compare_edits(libbook.import_games, "import", files, plies=6, keep_duplicates=True)
        self.assertEqual(report.games, 800)
        one_game = self.write_file("one.pgn", format_game())
        libbook.import_games("actual.book", one_game, replace=True, memory=64 << 20)
        self.assertEqual(self.get_moves("actual.book")["e4"]["games"], 1)

    def test_encoding_and_piece_letters_apply_to_import_and_add(self) -> None:
        pgn = format_game("1. e4 {Ход} e5 2. Sf3 Sc6 3. Lb5", White="Ольха").encode("cp1251")
        files, options = [self.write_file("games.pgn", pgn)], {
            "encoding": "cp1251",
            "piece_letters": "german",
        }
        report = self.compare_edits(libbook.import_games, "import", files, player="Ольха", **options)
        self.assertEqual(report.games, 1)
        self.assertEqual(self.compare_edits(libbook.add_annotations, "add", files, **options).new_moves, 5)
        self.assertEqual(self.get_moves("actual.book")["e4"]["comment"], "Ход")

    def test_warnings_are_logged_and_reported(self) -> None:
        name = self.write_file("games.pgn", format_game("1. e4 {Très bien} e5").encode("cp1252"))
        with self.assertLogs("libbook") as logs:
            warnings = libbook.add_annotations("my.book", name).warnings
            warnings += libbook.import_games("my.book", name, player=["Alder", "Nobody"]).warnings
        self.assertEqual([record.getMessage() for record in logs.records], warnings)
        self.assertRegex("\n".join(warnings), "Windows-1252.*\n.*Nobody")

    def test_add_matches_bookctl(self) -> None:
        for files, options in (
            ([REPERTOIRE], {}),
            ([REPERTOIRE], {"side": "white", "replace": True}),
            ([REPERTOIRE], {"dry_run": True}),
            ([], {"line": "2.Nf3! (2.b4?) d6", "start": "1.e4 c5"}),
        ):
            with self.subTest(options):
                self.assertGreater(
                    self.compare_edits(libbook.add_annotations, "add", files, **options).new_moves, 0
                )

    def test_queries_of_stored_games_match_bookctl(self) -> None:
        libbook.import_games("my.book", SAMPLE_GAMES, store_games=True)
        filters: libbook.Filters = {"min_length": 100, "side": "black", "variant": "standard"}
        flags = format_flags(dict(filters))
        listed = libbook.list_games("my.book", "e4", sort="date", limit=3, pgn=True, **filters)
        command = "games", "my.book", "--at", "e4", "--sort", "date", "--limit", 3, *flags
        self.assertEqual(len(listed.games), 3)
        self.assertEqual(listed.games, json.loads(self.run_bookctl(*command, "--json"))["games"])
        self.assertEqual("".join(listed.pgn), self.run_bookctl(*command, "--pgn"))
        self.assertEqual(len(libbook.list_games("my.book", limit=None).games), 400)
        libbook.export_book("my.book", "actual.bin", **filters)
        self.run_bookctl("export", "my.book", "expected.bin", *flags)
        self.assertEqual(Path("actual.bin").read_bytes(), Path("expected.bin").read_bytes())
        with self.assertRaisesRegex(TypeError, "min_rating"):
            libbook.list_games("my.book", min_rating=3)  # type: ignore[call-arg]

    def test_export_matches_bookctl(self) -> None:
        libbook.import_games("games.book", SAMPLE_GAMES)
        libbook.set_ratings("my.book", "e4", {"a6": 7})
        for extension, options in (
            ("bin", {"mode": "wide", "exponent": 3}),
            ("bin", {"weights": "results", "min_games": 3, "min_rating": 1}),
            ("pgn", {"policy": "cycle"}),
            ("csv.gz", {}),
            ("epd", {"count": 5, "plies": 4, "seed": 3, "start": "d4", "mode": "fun"}),
        ):
            options["under"] = "games.book"
            actual, expected = Path(f"actual.{extension}"), Path(f"expected.{extension}")
            with self.subTest(options):
                report = libbook.export_book("my.book", actual, **options)
                output = self.run_bookctl("export", "my.book", expected, *format_flags(options), "--json")
                self.assertLessEqual(dataclasses.asdict(report).items(), json.loads(output).items())
                self.assertEqual(actual.read_bytes(), expected.read_bytes())
        libbook.export_book("my.book", self.write_file("mine.pgn", format_game()), force=True)
        self.assertNotIn("Alder", Path("mine.pgn").read_text())

    def test_functions_have_the_options_of_bookctl(self) -> None:
        declarations = json.loads(self.run_bookctl("options"))
        names = {
            command: {option["name"][2:].replace("-", "_") for option in options}
            for command, options in declarations.items()
        }
        replaced_names = {"json", "all_faults", "all_changes", "at", "fen"}
        filter_names = libbook.Filters.__optional_keys__
        self.assertLessEqual(filter_names, names["import"] & names["export"] & names["games"])
        for function, expected in (
            (libbook.import_games, names["import"] - names["export"] - {"export"}),
            (libbook.list_games, names["games"] - filter_names),
            (libbook.add_annotations, names["add"]),
            (libbook.train, names["train"] - filter_names),
            (libbook.Model.predict, names["suggest"] - {"batch", "variant"}),
            (libbook.export_book, names["export"] - filter_names - {"engine", "option", "threads", "nodes"}),
        ):
            self.assertEqual(expected - replaced_names - set(inspect.signature(function).parameters), set())

    def test_set_ratings_is_an_undoable_edit(self) -> None:
        def get_ratings() -> dict[str, object]:
            return {move.san: move.barred or move.rating for move in libbook.Book("my.book").moves("e4")}

        libbook.set_ratings("my.book", "1.e4", {"c5": 6.5, "e7e5": 7, "f5": 4})
        libbook.set_ratings("my.book", "1.e4", {"c5": "ban", "f5": "clear"})
        self.assertEqual(get_ratings(), {"c5": "ban", "e5": 7})
        libbook.set_ratings("my.book", "1.e4", {"c5": "unban"})
        self.assertEqual(get_ratings(), {"c5": 6.5, "e5": 7})
        self.run_bookctl("undo", "my.book")
        self.assertEqual(get_ratings(), {"c5": "ban", "e5": 7})

    def test_skipped_games_are_reported_with_file_and_line(self) -> None:
        name = self.write_file("bad-\udcff.pgn", "1. e4 *\n\n" + "1. d4 d5\n2. Ke3 *\n\n" * 12)
        for function in libbook.import_games, libbook.add_annotations:
            diagnostics: list[libbook.Diagnostic] = []
            function("a.book", name, on_diagnostic=diagnostics.append)
            self.assertEqual(
                [(item.cause, item.file, item.line) for item in diagnostics],
                [("illegal move", name, line) for line in range(4, 40, 3)],
            )
            with self.assertLogs("libbook") as logs:
                function("b.book", name)
            self.assertEqual(len(logs.output), 11)
            with self.assertRaisesRegex(libbook.BadInputError, r"\.pgn:4: 2\.Ke3"):
                function("c.book", name, strict=True)

    def test_progress_covers_each_phase(self) -> None:
        size = os.path.getsize(self.write_file("games.pgn", generate_games(500)))
        for function in libbook.import_games, libbook.add_annotations:
            states: list[libbook.Progress] = []
            function("my.book", "games.pgn", progress=states.append)
            self.assertEqual(
                [phase for phase, _ in itertools.groupby(state.phase for state in states)],
                ["reading", "writing"],
            )
            self.assertIn(libbook.Progress("reading", size, size), states)
            self.assertEqual(states[-1].done, states[-1].total)
        states = []
        libbook.export_book("my.book", "my.csv", progress=states.append)
        self.assertEqual((states[-1].phase, states[-1].total), ("writing", None))
        self.assertLessEqual(states[-1].done, os.path.getsize("my.csv"))

    def test_invalid_arguments_are_named_and_change_nothing(self) -> None:
        libbook.set_ratings("my.book", "", {"e4": 1})
        files_before = sorted(os.listdir())
        import_games = libbook.import_games, "new.book", SAMPLE_GAMES
        add_annotations = libbook.add_annotations, "new.book", REPERTOIRE
        export_book = libbook.export_book, "my.book", "my.bin"
        for (function, *arguments), options, error_class, message in (
            (import_games, {"plies": 0}, ValueError, "plies must be from 1 to"),
            (import_games, {"min_elo": 1 << 70}, ValueError, "min_elo must be"),
            (import_games, {"plies": "8"}, TypeError, "plies cannot be '8'"),
            (import_games, {"since": "2024-13"}, ValueError, "not a date"),
            (import_games, {"time_control": "slow"}, ValueError, "time_control must be one of bullet"),
            (import_games, {"encoding": "unknown"}, ValueError, "unknown"),
            (import_games, {"piece_letters": "unknown"}, ValueError, "unknown"),
            ((libbook.import_games, "new.book", []), {}, ValueError, "files must not be empty"),
            ((libbook.import_games, "new.book", "a\0b"), {}, TypeError, "files cannot be"),
            (add_annotations, {"line": "e4"}, ValueError, "exactly one of files and line"),
            (add_annotations, {"start": "e4"}, ValueError, "start requires line"),
            ((libbook.set_ratings, "new.book", "", {"e4": 9}), {}, ValueError, "7.5"),
            (export_book, {}, libbook.BadInputError, "no move qualifies"),
            (export_book, {"count": 5}, ValueError, "only to a suite"),
            ((libbook.export_book, "my.book", "my.csv"), {"min_games": 2}, ValueError, "only to a .bin"),
            ((libbook.export_book, "my.book", "my.txt"), {}, ValueError, "names no format"),
        ):
            with self.subTest(message), self.assertRaisesRegex(error_class, message):
                function(*arguments, **options)
        self.assertEqual(sorted(os.listdir()), files_before)
