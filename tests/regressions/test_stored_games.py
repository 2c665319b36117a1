"""Books that store their games: filters at query time, game lists, and their maintenance."""

from __future__ import annotations

import json
import math
import os
import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from support import BookTestCase, format_game, generate_games, import_python_chess

SAMPLE_GAMES = Path(__file__).resolve().parents[2] / "samples/games.pgn"
FILTER_COUNT = 400 if "BOOK_EXHAUSTIVE" in os.environ else 40
PLAYERS = ["Alder, A", "ALDER,a", "Birch", "Çedar", "çedar", "Elm", "?"]
DATES = ["2019.12.31", "2020.??.??", "2020.06.??", "2020.06.15", "03.04.2021", "2024.03.09", "????.??.??"]
TIME_CONTROLS = ["60+0", "180+2", "600", "90+30", "40/7200:3600", "-", "inf", None]
TERMINATIONS = ["Normal", "Time forfeit", "adjudication", "abandoned", None, None]
ENDGAME_FEN = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 7"
CHESS960_FEN = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"
SPECIAL_GAMES: list[tuple[str, dict[str, object]]] = [
    ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4", {}),
    ("1. e4 {[%clk 1:30:00]} e5 2. Nf3 {White loses on time}", {}),
    ("1. d4 -- 2. c4", {}),
    ("7... Kd7 8. e4", {"FEN": ENDGAME_FEN}),
    ("1. e4 e5 2. Nf3", {"FEN": CHESS960_FEN, "Variant": "Chess960"}),
    ("1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O", {"Variant": "Chess960"}),
]


def generate_tagged_games(game_count: int, seed: int) -> list[str]:
    """Returns distinct games with real openings, and random tags for every filter."""
    rng, games = random.Random(seed), []
    movetexts = re.findall(r"(?ms)^1\..*?(?= *(?:1-0|0-1|1/2-1/2)$)", SAMPLE_GAMES.read_text())
    for index in range(game_count):
        line = " ".join(rng.choice(movetexts).split()[: rng.randint(2, 30)])
        movetext, tags = rng.choice(SPECIAL_GAMES) if rng.random() < 0.1 else (line, {})
        optional_tags = {
            "WhiteElo": rng.choice([None, "?", *range(1800, 2800, 100)]),
            "BlackElo": rng.choice([None, 0, *range(1800, 2800, 100)]),
            "TimeControl": rng.choice(TIME_CONTROLS),
            "Termination": rng.choice(TERMINATIONS),
        }
        games.append(
            format_game(
                movetext,
                rng.choice(["1-0", "0-1", "1/2-1/2", "1-0", "*"]),
                Round=f"{seed}.{index}",
                White=rng.choice(PLAYERS),
                Black=rng.choice(PLAYERS),
                Date=rng.choice(DATES),
                **{name: value for name, value in optional_tags.items() if value is not None},
                **tags,
            )
        )
    return games


def generate_filter(rng: random.Random) -> list[object]:
    choices: dict[str, list[object]] = {
        "--min-elo": [1, 2000, 2250],
        "--max-elo": [2300, 2600],
        "--since": ["2020", "2020-06", "2020-06-15", "2021-04"],
        "--until": ["2020-06", "2020", "2021-03", "2021"],
        "--player": ["alder,a", "ÇEDAR", "Birch"],
        "--side": ["white", "black"],
        "--time-control": ["bullet,blitz", "classical", "180+2,rapid", "correspondence", "90+30"],
        "--termination": ["normal", "time,abandoned", "unfinished", "adjudication"],
        "--min-length": [5, 16],
        "--max-length": [9, 20],
        "--variant": ["standard", "chess960"],
    }
    names = rng.sample([*choices, "--player"], rng.randint(1, 3))
    return [item for name in names for item in (name, rng.choice(choices[name]))]


class StoredGamesTestCase(BookTestCase):
    def import_games(self, book: str, games: str | list[str], *options: object) -> None:
        self.run_bookctl("import", book, self.write_file("games.pgn", "".join(games)), *options)

    def list_games(self, book: str, *options: object) -> Any:
        return json.loads(self.try_bookctl("games", book, "--json", "--limit", 0, *options).stdout)["games"]

    def export_moves(self, book: str, *options: object) -> list[str]:
        """Returns the key, move, ratings and counts of each move."""
        Path("moves.jsonl").unlink(missing_ok=True)
        result = self.try_bookctl("export", book, "moves.jsonl", *options)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        rows = map(json.loads, Path("moves.jsonl").read_text().splitlines() if result.returncode == 0 else [])
        fields = "key", "rating", "base", "source", "wins", "draws", "losses", "games"
        return sorted(str([row["uci"], *(row[field] for field in fields)]) for row in rows)

    def assert_filters_match(self, book: str, games: list[str], seed: int, filter_count: int = 4) -> None:
        """Asserts that random filters give the same result in `book` as in an import of `games`."""
        rng, nonempty_count = random.Random(seed), 0
        self.write_file("reference.pgn", "".join(games))
        self.run_bookctl("verify", book)
        for options in [["--min-length", 0], *(generate_filter(rng) for _ in range(filter_count))]:
            with self.subTest(options):
                Path("plain.book").unlink(missing_ok=True)
                result = self.try_bookctl("import", "plain.book", "reference.pgn", *options)
                expected = [] if "no usable game" in result.stderr else self.export_moves("plain.book")
                self.assertEqual(self.export_moves(book, *options), expected)
                nonempty_count += bool(expected)
        self.assertGreater(nonempty_count, filter_count / 2)

    def assert_index_matches_counts(self, book: str) -> None:
        self.run_bookctl("verify", book)
        self.assertEqual(self.export_moves(book, "--min-length", 0), self.export_moves(book))

    def assert_fails(self, pattern: str, *arguments: object) -> None:
        result = self.try_bookctl(*arguments)
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertRegex(result.stderr, pattern)


class FilterTest(StoredGamesTestCase):
    def test_filtered_export_equals_an_import_with_the_filter(self) -> None:
        games = generate_tagged_games(600, seed=1)
        self.import_games("my.book", games + games[:50], "--store-games")
        self.assert_filters_match("my.book", games, seed=1, filter_count=FILTER_COUNT)

    def test_filtered_show_tree_and_polyglot_export_equal_an_import_with_the_filter(self) -> None:
        games = generate_tagged_games(600, seed=2)
        self.import_games("my.book", games, "--store-games")
        for options in ["--min-elo", 2000, "--since", 2020], ["--player", "Elm", "--max-length", 25]:
            self.import_games("expected.book", games, "--replace", "--store-games", *options)
            for command, *arguments in (
                ["show", "--json", "--counts"],
                ["show", "--at", "e4"],
                ["tree", "--plies", 5, "--mode", "wide"],
            ):
                self.assertEqual(
                    self.run_bookctl(command, "my.book", *arguments, *options),
                    self.run_bookctl(command, "expected.book", *arguments),
                )
            for extension, *arguments in ["bin"], ["pgn"], ["epd", "--seed", 1, "--plies", 1]:
                self.run_bookctl("export", "my.book", f"actual.{extension}", *arguments, *options)
                self.run_bookctl("export", "expected.book", f"expected.{extension}", *arguments)
                self.assertEqual(
                    Path(f"actual.{extension}").read_bytes(), Path(f"expected.{extension}").read_bytes()
                )

    def test_storing_games_changes_no_move_and_other_books_have_no_extra_table(self) -> None:
        self.run_bookctl("import", "stored.book", SAMPLE_GAMES, "--store-games")
        self.run_bookctl("import", "plain.book", SAMPLE_GAMES)
        stored, plain = self.get_info("stored.book"), self.get_info("plain.book")
        self.assertEqual(stored["fingerprint"], plain["fingerprint"])
        self.assertEqual((stored["stored_games"], plain["stored_games"]), (400, 0))
        self.assertNotIn(b"game_index", Path("plain.book").read_bytes())
        self.assertIsNone(self.get_moves("plain.book")["e4"]["average_elo"])

    def test_manual_ratings_and_bans_hold_under_a_filter(self) -> None:
        games = [format_game("1. e4"), format_game("1. d4", Date=2000), format_game("1. c4", Date=2000)]
        self.import_games("my.book", games, "--store-games")
        self.run_bookctl("set", "my.book", "e4=ban", "d4=6")
        moves = self.get_moves("my.book", "", "--since", "2020")
        self.assertEqual(moves.keys(), {"e4", "d4"})
        self.assertEqual((moves["e4"]["banned"], moves["e4"]["games"]), (True, 1))
        self.assertEqual([moves["d4"][field] for field in ("rating", "games", "last_year")], [6, 0, None])

    def test_statistics_are_those_of_the_side_that_moves(self) -> None:
        games = [
            format_game("1. e4 e5", "0-1", WhiteElo=2400, BlackElo=2000, Date="2019.01.01"),
            format_game("1. e4 e5", "1/2-1/2", WhiteElo=2200, BlackElo=2101, Date="2021.??.??"),
            format_game("1. e4 e5", "1-0", Date="????.??.??"),
            format_game("1. e4 e5", "*", WhiteElo=1000, Date="2020.01.01"),
            format_game("1. e4 c5", "1-0", WhiteElo=2500, Date="?"),
        ]
        self.import_games("my.book", games, "--store-games")
        fields = "average_elo", "performance", "last_year"
        moves = self.get_moves("my.book", "e4")
        performance = round(2300 + 400 * math.log10(1.5 / 0.5))
        self.assertEqual([moves["e5"][field] for field in fields], [2051, performance, 2021])
        self.assertEqual([moves["c5"][field] for field in fields], [None, 1700, None])
        moves = self.get_moves("my.book", "e4", "--until", "2019")
        self.assertEqual([moves["e5"][field] for field in fields], [2000, 3200, 2019])
        self.assertRegex(self.run_bookctl("show", "my.book", "--at", "e4"), r"Elo +Performance +Last\n.*2051")

    def test_an_unknown_player_is_reported_with_the_nearest_names(self) -> None:
        self.import_games("my.book", format_game(), "--store-games")
        for command, *arguments in ["show"], ["games"], ["tree"], ["export", "out.bin"]:
            result = self.try_bookctl(command, "my.book", *arguments, "--player", "Aldr")
            self.assertEqual(result.returncode, 1)
            self.assertIn('"Aldr" plays in none of these games. Nearest names: "Alder"', result.stderr)

    def test_the_nearest_name_is_the_same_name_abbreviated_or_in_another_order(self) -> None:
        names = ["Aldhammer, Magnolia", "Birch, Ald Magnolia", "Alder,6", "Alder,M", "Elm, Rowan", "Elmer,R"]
        names += ["Rowan, Olm", "Берёза,С", "Берёзка, Сосна"]
        games = [format_game(White=name, Black="Oak") for name in names]
        self.import_games("my.book", games, "--store-games")
        for query, expected in {
            "Alder,Magnolia": "Alder,M", "Magnolia Alder": "Alder,M", "alder m": "Alder,M",
            "M. Alder": "Alder,M", "Rowan Elm": "Elm, Rowan", "Elm,R": "Elm, Rowan",
            "Сосна БЕРЁЗА": "Берёза,С",
        }.items():  # fmt: skip
            for command in ["games", "my.book"], ["import", "other.book", "games.pgn"]:
                result = self.try_bookctl(*command, "--player", query)
                self.assertIn(f'Nearest names: "{expected}", ', result.stderr, query)

    def test_a_filter_that_cannot_match_is_reported_with_the_cause(self) -> None:
        self.import_games("timed.book", format_game(TimeControl="180+2"), "--store-games")
        self.import_games("untimed.book", format_game(), "--store-games")
        for book, options, message in (
            ("timed.book", "--time-control 3+2", 'No game has the TimeControl tag "3+2"'),
            ("untimed.book", "--time-control blitz", "No game has a readable TimeControl tag"),
            ("timed.book", "--since 2020 --until 2010", "The date range ends before it starts"),
            ("timed.book", "--min-elo 2800 --max-elo 2000", "The minimum Elo exceeds the maximum"),
            ("timed.book", "--min-length 9 --max-length 8", "The minimum length exceeds the maximum"),
        ):
            for command in "show", "games":
                result = self.try_bookctl(command, book, *options.split())
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)
        options = "--time-control 180+2,rapid --since 1900 --until 2100"
        self.assertEqual(self.try_bookctl("games", "timed.book", *options.split()).stderr, "")

    def test_a_filter_applies_to_the_layer_that_stores_games(self) -> None:
        games = [format_game("1. e4 e5"), format_game("1. e4 c5", Date=2000)]
        self.import_games("lower.book", games, "--store-games")
        self.run_bookctl("set", "top.book", "e4=7")
        options = "--under", "lower.book", "--since", "2020"
        self.assertEqual(self.get_moves("top.book", "e4", *options).keys(), {"e5"})
        self.assertEqual([game["move"] for game in self.list_games("top.book", *options)], ["e4"])
        self.import_games("top.book", format_game("1. d4"))
        self.assert_fails("top.book has counts of games that it does not store", "show", "top.book", *options)

    def test_counts_without_stored_games_are_an_error_until_the_book_is_upgraded(self) -> None:
        games = generate_tagged_games(60, seed=3)
        self.import_games("my.book", games)
        self.run_bookctl("set", "my.book", "a3=6")
        hint = "my.book .*; import all its games with --replace --store-games"
        self.assert_fails(hint, "show", "my.book", "--min-elo", 2000)
        self.assert_fails(hint, "games", "my.book")
        self.assert_fails(hint, "import", "my.book", SAMPLE_GAMES, "--store-games")
        self.import_games("my.book", games, "--replace", "--store-games")
        self.assertEqual(self.get_moves("my.book", "", "--min-elo", "2000")["a3"]["rating"], 6)
        self.run_bookctl("set", "my.book", "a3=clear")
        self.assert_filters_match("my.book", games, seed=3)


class GameListTest(StoredGamesTestCase):
    def test_games_are_found_by_transposition_and_sorted(self) -> None:
        games = [
            format_game("1. d4 e6 2. e4 d5", "0-1", WhiteElo=2500, BlackElo=2400, Date="2001.02.??"),
            format_game("1. e4 e6 2. d4 c5", "1/2-1/2", White="?", BlackElo=2700, Date="2020.05.06"),
            format_game("1. e4 e6 2. d4"),
            format_game("1. e4 e5 2. d4 d5"),
        ]
        self.import_games("my.book", games, "--store-games")
        fields = "white", "black", "white_elo", "black_elo", "date", "result", "move"
        expected = [
            ["Alder", "Birch", 2500, 2400, "2001.02.??", "0-1", "d5"],
            [None, "Birch", None, 2700, "2020.05.06", "1/2-1/2", "c5"],
        ]
        for options, rows in (
            ([], expected),
            (["--sort", "date"], expected[::-1]),
            (["--sort", "date", "--limit", 1], expected[1:]),
            (["--min-elo", 2400], expected[:1]),
        ):
            listed = self.list_games("my.book", "--at", "e4 e6 d4", *options)
            self.assertEqual([[game[field] for field in fields] for game in listed], rows)
        table = self.run_bookctl("games", "my.book", "--at", "e4 e6 d4")
        self.assertRegex(table, "Alder +2500 +Birch +2400 +0-1")
        self.assertEqual(self.try_bookctl("games", "my.book", "--at", "a3").returncode, 1)

    def test_limit_keeps_the_first_games_of_the_whole_order(self) -> None:
        self.import_games("my.book", generate_tagged_games(600, seed=4), "--store-games")
        games = self.list_games("my.book")
        elo_sums = [(game["white_elo"] or 0) + (game["black_elo"] or 0) for game in games]
        self.assertEqual(elo_sums, sorted(elo_sums, reverse=True))
        self.assertEqual(len({game["id"] for game in games}), len(games))
        self.assertEqual(self.list_games("my.book", "--limit", 25), games[:25])

    def test_pgn_has_all_tags_and_moves_of_each_game(self) -> None:
        chess = import_python_chess()

        def read_games(path: str) -> list[Any]:
            with open(path) as file:
                games = iter(lambda: chess.pgn.read_game(file), None)
                return sorted((sorted(game.headers.items()), str(game.mainline_moves())) for game in games)

        self.run_bookctl("import", "my.book", SAMPLE_GAMES, "--store-games", "--plies", 2)
        self.write_file("out.pgn", self.run_bookctl("games", "my.book", "--pgn", "--limit", 0))
        self.assertEqual(read_games("out.pgn"), read_games(str(SAMPLE_GAMES)))

    def test_pgn_is_standard_for_irregular_input(self) -> None:
        pgn = (
            '[white "Müller"] [Annotator "A \\"B\\" {C}"]\r\n[Result "0-1"]\r\n\r\n{See [Note "x"]} '
            "1. e2-e4 {good} e5 (1... c5) 2. Sf3! Sc6 3. Lc4 Sf6 4. 0-0 Kd1 5. d3 0-1\r\n"
        )
        self.write_file("in.pgn", pgn.encode("cp1252"))
        self.run_bookctl("import", "my.book", "in.pgn", "--store-games", "--plies=2", "--piece-letters=de")
        self.assertEqual(
            " ".join(self.run_bookctl("games", "my.book", "--pgn").split()),
            '[Event "?"] [Site "?"] [Date "????.??.??"] [Round "?"] [White "Müller"] [Black "?"] '
            '[Result "0-1"] [Annotator "A \\"B\\" {C}"] 1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O '
            "{The next move is a null move or illegal.} 0-1",
        )

    def test_pgn_keeps_the_start_position_and_the_variant(self) -> None:
        for index, (movetext, tags) in enumerate(SPECIAL_GAMES[3:]):
            self.import_games(f"{index}.book", format_game(movetext, "1-0", **tags), "--store-games")
            position = ["--fen", tags["FEN"]] if "FEN" in tags else []
            pgn = self.run_bookctl("games", f"{index}.book", "--pgn", *position)
            for expected in movetext, *(f'[{name} "{value}"]' for name, value in tags.items()):
                self.assertEqual(pgn.count(expected), 1, pgn)


class MaintenanceTest(StoredGamesTestCase):
    def test_later_imports_store_their_games_without_the_option(self) -> None:
        games = generate_tagged_games(500, seed=5)
        self.import_games("my.book", games[:400], "--store-games")
        # Small imports go to the second level of the index, until it is compacted.
        for end in range(410, 501, 10):
            self.import_games("my.book", games[end - 15:end])
            self.assert_index_matches_counts("my.book")
        self.assert_filters_match("my.book", games, seed=5)
        self.import_games("my.book", games[:100], "--replace")
        self.assert_filters_match("my.book", games[:100], seed=5)

    def test_imports_of_other_sides_and_more_plies_add_only_the_new_moves(self) -> None:
        games = generate_tagged_games(200, seed=6)
        self.import_games("my.book", games, "--store-games", "--side", "white", "--plies", 6)
        self.assertEqual(self.list_games("my.book", "--at", "e4"), [])
        for options in ["--player", "Elm"], ["--plies", 10], []:
            self.assert_index_matches_counts("my.book")
            self.import_games("my.book", games, *options)
        self.assert_filters_match("my.book", games, seed=6)

    def test_kept_duplicates_are_stored_each_time(self) -> None:
        games = [format_game(), format_game(result="*")] * 2
        self.import_games("my.book", games, "--store-games", "--keep-duplicates")
        self.assertEqual(len(self.list_games("my.book")), 4)
        self.assert_index_matches_counts("my.book")

    def test_a_complete_version_replaces_an_unfinished_game(self) -> None:
        unfinished, finished = format_game("1. e4 e5", "*"), format_game("1. e4 e5 2. Nf3")
        orders = [unfinished, finished], [finished, unfinished], [unfinished + finished]
        for index, inputs in enumerate(orders):
            for pgn in inputs:
                self.import_games(f"{index}.book", pgn, "--store-games")
        self.import_games("a.book", unfinished, "--store-games")
        self.import_games("b.book", finished, "--store-games")
        self.run_bookctl("merge", "3.book", "a.book", "b.book")
        for index in range(4):
            self.assertEqual([game["result"] for game in self.list_games(f"{index}.book")], ["1-0"])
            self.assert_index_matches_counts(f"{index}.book")
        self.import_games("a.book", finished, "--side", "white")
        self.assertEqual([game["result"] for game in self.list_games("a.book")], ["1-0"])
        self.assertEqual([game["result"] for game in self.list_games("a.book", "--at", "e4")], ["*"])

    def test_an_import_that_spills_gives_the_same_index(self) -> None:
        self.write_file("games.pgn", SAMPLE_GAMES.read_text() * 8)
        options = "--store-games", "--keep-duplicates", "--plies", 100, "--memory", "1M"
        self.run_bookctl("import", "my.book", "games.pgn", *options)
        self.assert_index_matches_counts("my.book")

    def test_an_external_book_is_rejected_only_if_it_has_counts(self) -> None:
        self.import_games("my.book", generate_games(20), "--store-games")
        for name in "other.bin", "other.abk":
            self.run_bookctl("export", "my.book", name)
        self.assert_fails("counts without games", "import", "my.book", "other.abk")
        self.run_bookctl("import", "my.book", "other.bin")
        self.assert_index_matches_counts("my.book")

    def test_merge_keeps_the_games_and_undo_restores_them(self) -> None:
        games = generate_tagged_games(400, seed=7)
        self.import_games("a.book", games[:300], "--store-games")
        self.import_games("a.book", games[300:305])
        self.import_games("b.book", games[305:], "--store-games")
        self.run_bookctl("add", "empty.book", "--line", "1. e4")
        self.run_bookctl("undo", "empty.book")
        self.run_bookctl("merge", "all.book", "empty.book", "a.book", "b.book")
        self.assert_filters_match("all.book", games, seed=7)
        self.run_bookctl("merge", "all.book", "b.book", "--force")
        self.assert_filters_match("all.book", games[305:], seed=7, filter_count=0)
        self.run_bookctl("undo", "all.book")
        self.assert_filters_match("all.book", games, seed=8)

    def test_merge_as_layers_keeps_the_games_of_the_supplying_layer(self) -> None:
        games = generate_tagged_games(300, seed=9)
        self.import_games("a.book", games[:100], "--store-games")
        self.import_games("b.book", games[50:], "--store-games")
        self.run_bookctl("merge", "all.book", "a.book", "b.book", "--over")
        self.assert_index_matches_counts("all.book")
        self.assertEqual(self.list_games("all.book"), self.list_games("a.book"))

    def test_merge_drops_games_only_on_request(self) -> None:
        self.import_games("a.book", format_game(), "--store-games")
        self.import_games("b.book", format_game("1. d4"))
        self.assert_fails("b.book has counts .*--drop-games", "merge", "all.book", "a.book", "b.book")
        self.assert_fails("key range .*--drop-games", "merge", "all.book", "a.book", "--slice", "1/2")
        self.run_bookctl("merge", "all.book", "a.book", "b.book", "--drop-games")
        self.assertEqual(self.get_moves("all.book").keys(), {"e4", "d4"})
        self.assert_fails("does not store its games", "games", "all.book")

    def test_removed_moves_do_not_regain_their_games(self) -> None:
        games = generate_tagged_games(300, seed=10)
        self.import_games("my.book", games[:200], "--store-games")
        self.import_games("my.book", games[200:203])
        for command, *arguments in ["prune", "--min-games", 3], ["remove", "e4"]:
            self.run_bookctl(command, "my.book", *arguments)
            self.assert_index_matches_counts("my.book")
            self.run_bookctl("undo", "my.book")
            self.assert_filters_match("my.book", games[:203], seed=10, filter_count=0)
        self.run_bookctl("prune", "my.book", "--min-games", 3)
        self.run_bookctl("remove", "my.book", "e4")
        self.import_games("my.book", games[203:])
        self.assert_index_matches_counts("my.book")

    def test_split_and_gather_carry_whole_games(self) -> None:
        games = generate_tagged_games(200, seed=11)
        self.write_file("games.pgn", "".join(games))
        self.run_bookctl("split", "whole.split", "games.pgn", "--parts", 2, "--store-games")
        self.run_bookctl("split", "plain.split", "games.pgn", "--parts", 2)
        self.run_bookctl("import", "expected.book", "games.pgn", "--store-games")
        for part in 1, 2:
            self.run_bookctl("gather", f"{part}.book", "whole.split", "--part", part)
        self.assert_fails("split without whole games", "gather", "1.book", "plain.split", "--part", 2)
        self.run_bookctl("merge", "all.book", "1.book", "2.book")
        self.assert_filters_match("all.book", games, seed=11)
        actual, expected = (
            sorted(self.run_bookctl("games", book, "--pgn", "--limit", 0).split("\n\n"))
            for book in ("all.book", "expected.book")
        )
        self.assertEqual(actual, expected)

    def corrupt_last_page(self, book: str, table: str) -> None:
        with closing(sqlite3.connect(book)) as database, database:
            last_key = f"(SELECT max(first_key) FROM {table})"
            database.execute(f"UPDATE {table} SET page = x'00' WHERE first_key = {last_key}")

    def test_salvage_reports_a_table_of_which_no_page_survives(self) -> None:
        def get_losses(book: str) -> dict[str, float]:
            output = self.try_bookctl("verify", book, "--salvage", f"saved-{book}", "--json").stdout
            return {name: table["lost"] for name, table in json.loads(output)["salvaged"].items()}

        self.import_games("my.book", format_game(), "--store-games")
        self.corrupt_last_page("my.book", "game_texts")
        losses = get_losses("my.book")
        self.assertEqual((losses["game_texts"], losses["game_attributes"]), (1, 0))
        self.assertNotIn("reviews", losses)
        # Without the schema, it is unknown which tables the book had.
        self.write_file("headless.book", bytes(4096) + Path("my.book").read_bytes()[4096:])
        losses = get_losses("headless.book")
        self.assertEqual((losses["game_texts"], losses["reviews"], losses["game_attributes"]), (1, 1, 0))

    def test_salvage_keeps_intact_games_and_never_gives_wrong_counts(self) -> None:
        rng = random.Random(12)  # Incompressible names give each block its own page.
        games = re.sub("Alder", lambda _: rng.randbytes(16).hex(), generate_games(300))
        for table, listed_count, printed_count in (
            ("log", 300, 300),
            ("game_texts", 300, 256),
            ("game_attributes", 256, 256),
        ):
            self.import_games(f"{table}.book", games, "--store-games", "--threads", 1)
            self.corrupt_last_page(f"{table}.book", table)
            saved = f"saved-{table}.book"
            self.assertEqual(self.try_bookctl("verify", f"{table}.book", "--salvage", saved).returncode, 1)
            self.import_games(saved, format_game("1. d4"))
            self.run_bookctl("verify", saved)
            self.assertEqual(len(self.list_games(saved)), listed_count + 1)
            pgn = self.run_bookctl("games", saved, "--pgn", "--limit", 0)
            self.assertEqual(pgn.count("[Event "), printed_count + 1)
            if listed_count == 300:
                self.assert_index_matches_counts(saved)
            else:
                self.assert_fails("counts of games that it does not store", "show", saved, "--since", 2000)
                self.assertIsNone(self.get_moves(saved)["e4"]["last_year"])
