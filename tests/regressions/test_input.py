"""Tags, text and files as people save them give the right book, and each game counts once."""

import bz2
import gzip
import io
import itertools
import json
import os
import random
import shutil
import subprocess
import unicodedata
import zipfile
from pathlib import Path
from typing import Any

from support import RUY_LOPEZ, BookTestCase, find_external_data, format_game, generate_games

VERSION_1_BOOK = Path(__file__).resolve().parents[1] / "data/books/version-1.book"

TIME_CONTROLS = {
    "bullet": [
        "60+0", "0+1", "10+0.1", "40/60+0.6", "0.5/move", "1 min", "1 | 1", "2:30", "*120", "hg60", "500ms",
        "100 ms/move", "1/1", "30 sec", "Bullet",
    ],
    "blitz": [
        "180+2", "300", "5 minutes + 2 seconds per move.", "3 | 2", "5|0", "3'+2''", "3m+2s", "5:00",
        "G/5 d0", "40/300:40/300:40/300", "10/move", "3 min + 2 sec/move", "2,5 min + 2 s", "300d2",
        "180+2d", "3 мин + 2 сек", "3′+2″", "Blitz 3+2", "300=600",
    ],
    "rapid": [
        "600+5", "10'/game & 5\\\"/move", "15'/game & 10\"/move", "15 min + 10 sec", "G/15;d5", "0:15:00",
        "10 minutos + 5 segundos", "720+1.2", "15’ + 10”", "30 seconds per move", "Rapid", "40/900:300",
        "15+10", "movetime 20000", "movetime=20s",
    ],
    "classical": [
        "75 mins", "1800+3", "40/7200:20/3600:900+30", "40/5400+30:1800+30", "5400/40+30:1800+30", "7200:30",
        "90/40+30", "G/90+30", "G70/d10", "g30/d5", "40/80, SD30; +30", "40/120, SD/30;d5", "Game in 60",
        "G: 90 minutes + 30 seconds added per move", "90 minutes +30 seconds increment", "90m+30s",
        "90 min/40 mov. + 30 min/rest. + 30 sec. incr. p/ mov. desde mov. 1", "90'/40+30'+30\\\"", "1h30",
        "40 moves in 2 hours", "40/2h", "1:30:00+30", "1 hour 30 minutes", "90 Minuten für 40 Züge",
        "25'+10''", "1 min/move", "40/2, SD/1", "30 sec increment, 90 min", "90+30", "25+10",
    ],
    "correspondence": [
        "-", "3 days per move", "1/259200", "1 in 3 days", "1 day", "10/2592000", "10/50d", "14 Tage",
        "10 moves in 50 days", "12 hours per move", "Daily", "3 дня на ход",
    ],
}  # fmt: skip


def make_zip(members: dict[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


class InputTestCase(BookTestCase):
    def import_text(self, book: str, pgn: str | bytes, *options: object) -> dict[str, Any]:
        path = self.write_file("games.pgn", pgn)
        return dict(json.loads(self.run_bookctl("import", book, path, "--json", *options)))

    def select_players(self, pgn: str, *options: str) -> list[str]:
        """Returns the White player of each game that passes the filters in `options`."""
        if not Path("filter.book").exists():
            self.run_bookctl("set", "filter.book", "e4=7")
        path = self.write_file("filter.pgn", pgn)
        output = self.try_bookctl("novelty", "filter.book", path, "--json", *options).stdout
        return [game["white"] for game in json.loads(output or '{"games": []}')["games"]]

    def assert_fails(self, message: str, *arguments: object, status: int = 3) -> None:
        result = self.try_bookctl(*arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(message, result.stderr)

    def assert_same_content(self, actual_book: str, expected_book: str) -> None:
        actual, expected = self.get_info(actual_book), self.get_info(expected_book)
        for field in ("fingerprint", "games"):
            self.assertEqual(actual[field], expected[field], field)


class TagTest(InputTestCase):
    def test_time_controls_with_units(self) -> None:
        values = list(itertools.chain(*TIME_CONTROLS.values()))
        pgn = "".join(format_game(White=index, TimeControl=value) for index, value in enumerate(values))
        for speed, expected in TIME_CONTROLS.items():
            with self.subTest(speed):
                indexes = self.select_players(pgn, "--time-control", speed)
                self.assertEqual([values[int(index)] for index in indexes], expected)
                self.assertEqual(self.count_imported_games(pgn, "--time-control", speed), len(expected))

    def test_game_shows_the_unit_of_a_time_control(self) -> None:
        pgn = (
            format_game("1. e4 {[%clk 1:30:55]} e5", White="minutes", TimeControl="90+30")
            + format_game("1. e4 {[%clk 0:01:30]} e5", White="seconds", TimeControl="90+30")
            + format_game(White="days", TimeControl="10/50", Site="ICCF")
            + format_game(White="odds", WhiteTimeControl="1800+5", BlackTimeControl="180+2")
        )
        online = format_game(TimeControl="90+30", Site="https://lichess.org/abcdefgh")
        self.assertEqual(self.count_imported_games(online, "--time-control", "rapid"), 1)
        expected = {"classical": "minutes", "rapid": "seconds", "correspondence": "days", "blitz": "odds"}
        for speed, player in expected.items():
            self.assertEqual(self.select_players(pgn, "--time-control", speed), [player])

    def test_unreadable_time_control_matches_no_speed_and_is_reported(self) -> None:
        values = ["inf", "1000 nodes", "depth 12", "0+0", "40 moves"]
        pgn = "".join(format_game(Round=value, TimeControl=value) for value in [*values, "?"])
        options = ["--time-control", ",".join(TIME_CONTROLS)]
        message = '5 games filtered out because the time control cannot be read: "0+0", "1000 nodes"'
        self.assert_fails(message, "import", "my.book", self.write_file("unreadable.pgn", pgn), *options)
        report = self.import_text("my.book", pgn + format_game(TimeControl="60"), *options)
        self.assertEqual((report["games"], report["unreadable_time_controls"]), (1, dict.fromkeys(values, 1)))
        for command, target in (("import", "my.book"), ("novelty", "my.book"), ("split", "my.split")):
            self.assert_fails(message, command, target, "games.pgn", *options, status=0)
        self.assert_fails(message, "learn", "my.book", "games.pgn", "--both", *options, status=0)

    def test_day_first_date(self) -> None:
        dates = [
            "23.03.2024", "23/3/2024", "23-03-2024", "03/23/2024", "2024.03.23", "2024-03-23T10:00:00Z",
            "20240323", "23 March 2024", "23-Mar-2024", "March 23rd, 2024", "Sat, 23 Mar 2024",
        ]  # fmt: skip
        pgn = "".join(format_game(White=date, Date=date) for date in [*dates, "22.03.2024", "23.04.2024"])
        self.assertEqual(self.select_players(pgn, "--since", "2024-03-23", "--until", "2024-03-23"), dates)

    def test_partial_date_with_the_year_last(self) -> None:
        dates = ["??.03.2024", "03.2024", "March 2024", "03.03.2024"]
        pgn = "".join(format_game(White=date, Date=date) for date in [*dates, "??.??.2024"])
        self.assertEqual(self.select_players(pgn, "--since", "2024-03", "--until", "2024-03"), dates)

    def test_ambiguous_date_passes_only_if_both_readings_do(self) -> None:
        pgn = format_game(Date="03.04.2024") + format_game(Date="2024.05.01") + format_game(Date="3.4.24")
        self.assertEqual(self.count_imported_games(pgn, "--since", "2024-03"), 2)
        report = self.import_text("my.book", pgn, "--since", "2024-04")
        self.assertEqual((report["games"], report["unreadable_dates"]), (1, {"03.04.2024": 1, "3.4.24": 1}))
        self.assert_fails("not a date", "import", "my.book", "games.pgn", "--since", "03.04.2024", status=2)

    def test_greek_capitals_match_accented_letters(self) -> None:
        pgn = format_game(White="Κυπαρίσσι Ταΰγετος") + format_game(White="ΚΥΠΑΡΙΣΣΙ ΤΑΫΓΕΤΟΣ")
        self.assertEqual(self.count_imported_games(pgn), 1)
        self.assertEqual(len(self.select_players(pgn, "--player", "ΚΥΠΑΡΙΣΣΙ ΤΑΫΓΕΤΟΣ")), 2)

    def test_names_match_without_regard_to_case_in_any_script(self) -> None:
        queries = {
            "Берёза, Сосна": "БЕРЁЗА,СОСНА", "Κέδρος": "ΚΈΔΡΟΣ", "Weißdorn": "WEISSDORN", "Ilgın": "ILGIN",
            "İğde": "iğde", "Érable": unicodedata.normalize("NFD", "érable"), "Łoza": "łOZA",
        }  # fmt: skip
        pgn = "".join(format_game(White=name) for name in queries)
        for name, query in queries.items():
            self.assertEqual(self.select_players(pgn, "--player", query), [name])

    def test_unknown_player_lists_the_nearest_names(self) -> None:
        names = ["Cedar, Cy", "Elm", "Fir", "Hazel", "Larch", "Alder, Ann", "Maple", "Oak"]
        path = self.write_file("games.pgn", "".join(format_game(White=name) for name in names))
        self.run_bookctl("set", "my.book", "e4=7")
        for command, query in itertools.product(("import", "learn", "novelty"), ("Ann Alder", "Aldre, Ann")):
            result = self.try_bookctl(command, "my.book", path, "--player", query)
            self.assertNotEqual(result.returncode, 0)
            self.assertRegex(result.stderr, f'"{query}" plays in none .*Nearest names: "Alder, Ann", ')
        message = '"Cedar" plays in none of these games. Nearest names: "Cedar, Cy"'
        options = ["--player", "Elm", "--player", "Cedar"]
        self.assert_fails(message, "import", "my.book", path, *options, status=0)


class DuplicateTest(InputTestCase):
    def test_game_imported_unfinished_and_then_finished_counts_once(self) -> None:
        self.import_text("my.book", format_game("1. e4 e5", "*", Round=1))
        report = self.import_text("my.book", format_game(Round=1))
        move = self.get_moves("my.book")["e4"]
        self.assertEqual((move["games"], move["wins"], report["replaced_unfinished"]), (1, 1, 1))

    def test_game_imported_while_being_written_counts_once(self) -> None:
        pgn = format_game("1. d4 d5 2. Nc3 Nc6 3. Bf4 e5 4. dxe5 Be6 5. Qd2 Qd7 6. O-O-O a6", Round=1)
        self.import_text("expected.book", pgn)
        for size in range(pgn.index("3. Bf4"), len(pgn)):
            self.try_bookctl("import", "my.book", self.write_file("truncated.pgn", pgn[:size]))
            self.assertEqual(self.get_moves("my.book")["d4"]["games"], 1, pgn[:size])
        self.import_text("my.book", pgn)
        self.assert_same_content("my.book", "expected.book")

    def test_unfinished_version_of_an_imported_game_changes_nothing(self) -> None:
        self.import_text("my.book", format_game())
        self.run_bookctl("set", "my.book", "d4=3")
        report = self.import_text("my.book", format_game("1. e4 e5", "*"))
        self.assertEqual((report["games"], report["duplicates"]), (0, 1))
        self.run_bookctl("undo", "my.book")

    def test_other_unfinished_games_of_the_same_players_are_kept(self) -> None:
        lines = ["1. d4", "1. e4 c5", f"{RUY_LOPEZ} 4. Ba4", f"{RUY_LOPEZ} 4. Bxc6"]
        pgn = format_game() + "".join(format_game(line, "*") for line in lines)
        pgn += format_game("1. e4 e5", "*", Round=2)
        self.assertEqual(self.count_imported_games(pgn), 6)

    def test_unfinished_game_that_differs_in_its_last_move_is_kept(self) -> None:
        finished = format_game(f"{RUY_LOPEZ} 4. Ba4 Nf6")
        self.assertEqual(self.count_imported_games(finished + format_game(f"{RUY_LOPEZ} 4. Bxc6", "*")), 2)

    def test_pruned_unfinished_game_is_replaced(self) -> None:
        self.import_text("my.book", format_game("1. e4 e5 2. Nf3", "*"))
        self.run_bookctl("prune", "my.book", "--plies", 1)
        self.import_text("my.book", format_game())
        self.import_text("expected.book", format_game())
        self.assert_same_content("my.book", "expected.book")

    def test_lines_without_players_are_not_versions_of_one_game(self) -> None:
        self.assertEqual(self.count_imported_games("1. e4 *\n\n1. e4 e5 *\n"), 2)

    def test_unfinished_game_keeps_the_side_that_the_finished_one_lacks(self) -> None:
        self.import_text("my.book", format_game("1. e4 e5", "*"))
        self.import_text("my.book", format_game(), "--side", "white")
        first, second = self.get_moves("my.book")["e4"], self.get_moves("my.book", "e4")["e5"]
        self.assertEqual((first["games"], first["wins"], second["games"], second["losses"]), (1, 1, 1, 0))
        self.import_text("my.book", format_game())
        self.import_text("expected.book", format_game())
        self.assert_same_content("my.book", "expected.book")

    def test_replaced_game_with_repetitions_a_fen_and_a_comment(self) -> None:
        fen, line = "4k1n1/p7/8/8/8/8/P7/4K1N1 w - - 0 1", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 a6"
        self.import_text("my.book", "".join(format_game(line, "*", FEN=fen, Round=n) for n in ("?", 2)))
        self.import_text("my.book", format_game(f"{line} 4. a3", FEN=fen))
        move = self.get_moves("my.book", "", "--fen", fen)["Nf3"]
        self.assertEqual((move["games"], move["wins"]), (2, 1))

        self.import_text("notes.book", format_game("1. e4 e5", "*"))
        self.run_bookctl("set", "notes.book", "--at", "e4", "e5", "--comment", "Open")
        self.import_text("notes.book", format_game(), "--plies", 1)
        move = self.get_moves("notes.book", "e4")["e5"]
        self.assertEqual((move["games"], move["comment"]), (0, "Open"))
        self.run_bookctl("verify", "notes.book")

    def test_keep_duplicates_counts_every_version(self) -> None:
        self.import_text("my.book", format_game("1. e4 e5", "*") + format_game(), "--keep-duplicates")
        self.import_text("my.book", format_game("1. d4", "*", Round=2))
        self.assertEqual(self.get_moves("my.book")["e4"]["games"], 2)

    def test_any_order_and_any_partition_of_versions_gives_the_same_book(self) -> None:
        for seed in range(40 if os.environ.get("BOOK_EXHAUSTIVE") else 3):
            rng = random.Random(seed)
            versions, expected = [], []
            for game in generate_games(30, seed).split("[Event ")[1:]:
                tags, movetext = f"[Event {game}".strip().split("\n\n")
                unfinished_tags = tags.replace(f'"{movetext.split()[-1]}"', '"*"')
                history = [
                    f"{unfinished_tags}\n\n{' '.join(movetext.split()[:length])} *\n\n"
                    for length in sorted(rng.sample(range(1, 15), 3))
                ] + [f"[Event {game}"] * rng.randrange(2)
                expected.append(history[-1])
                versions += [text.replace("Alder", rng.choice(["Alder", "AL DER"])) for text in history]
            rng.shuffle(versions)
            files = [self.write_file(f"{index}.pgn", "".join(versions[index::3])) for index in range(3)]
            self.import_text(f"expected{seed}.book", "".join(expected))

            self.run_bookctl("import", f"single{seed}.book", *files)
            parts = [f"part{seed}.{index}.book" for index in range(3)]
            self.run_bookctl("split", "games.split", *files, "--parts", 3)
            for index, file in enumerate(files):
                self.run_bookctl("import", f"sequence{seed}.book", file)
                self.run_bookctl("import", f"file{seed}.{index}.book", file)
                self.run_bookctl("gather", parts[index], "games.split", "--part", index + 1)
            self.run_bookctl("merge", f"gathered{seed}.book", *parts)
            inputs = [f"file{seed}.{index}.book" for index in range(3)]
            self.run_bookctl("merge", f"merged{seed}.book", *inputs)
            for number in (1, 2):
                self.run_bookctl("merge", f"slice{seed}.{number}.book", *inputs, "--slice", f"{number}/2")
            self.run_bookctl("merge", f"sliced{seed}.book", f"slice{seed}.1.book", f"slice{seed}.2.book")
            for name in ("single", "sequence", "gathered", "merged", "sliced"):
                with self.subTest(name, seed=seed):
                    self.assert_same_content(f"{name}{seed}.book", f"expected{seed}.book")

    def test_undoing_a_merge_restores_the_unfinished_game(self) -> None:
        for book in ("unfinished.book", "my.book"):
            self.import_text(book, format_game("1. e4 e5", "*"))
        self.import_text("finished.book", format_game())
        self.run_bookctl("merge", "my.book", "unfinished.book", "finished.book", "--force")
        self.assert_same_content("my.book", "finished.book")
        self.run_bookctl("undo", "my.book")
        self.assert_same_content("my.book", "unfinished.book")
        self.import_text("my.book", format_game())
        self.assert_same_content("my.book", "finished.book")
        self.run_bookctl("verify", "my.book")

    def test_spacing_and_case_of_names_do_not_matter(self) -> None:
        for names in (["Alder, Ann", "Alder,Ann", "ALDER,  ann", "Alder,\u00a0Ann"], ["Сосна, А", "СОСНА,а"]):
            pgn = "".join(format_game(White=name) for name in names)
            self.assertEqual(self.count_imported_games(pgn), 1)
            output = self.run_bookctl("learn", "count.book", "count.pgn", "--player", "Birch", "--json")
            self.assertEqual(json.loads(output)["games"], 1)

    def test_rematch_with_the_same_moves_counts_again(self) -> None:
        for tag, values in (("EndTime", ["13:21:00", "13:22:00"]), ("Link", ["game/1", "game/2"])):
            pgn = "".join(format_game(RUY_LOPEZ, "1-0", **{tag: value}) for value in values)
            self.assertEqual(self.count_imported_games(pgn * 2), 2)
            unfinished = format_game("1. e4", "*", **{tag: values[1]})
            self.assertEqual(self.count_imported_games(pgn + unfinished), 2)
            self.assertEqual(self.count_imported_games(pgn + format_game("1. e4", "*", **{tag: "3"})), 3)
        pgn = format_game("1. e4", "*") + format_game(EndTime="13:21")
        self.assertEqual(self.count_imported_games(pgn), 1)

    def test_games_of_a_version_1_book_are_recognized(self) -> None:
        # The fixture has this game; see tests/faults/format_test.py.
        pgn = '[Event "0"]\n[White "Alpha"]\n[Black "Beta"]\n[Result "1-0"]\n\n1. d4 d5 2. c4 1-0\n'
        shutil.copy(VERSION_1_BOOK, "old.book")
        self.import_text("new.book", pgn)
        self.assert_fails("share 1 game", "merge", "merged.book", "old.book", "new.book")
        self.run_bookctl("split", "games.split", "games.pgn")
        output = self.run_bookctl("gather", "old.book", "games.split", "--part", 1, "--json")
        self.assertEqual(json.loads(output)["games"], 0)
        for expected_count in (1, 0):
            self.assertEqual(self.import_text("old.book", pgn + format_game())["games"], expected_count)

    def test_games_are_recognized_after_their_records_were_spilled(self) -> None:
        pgn = "".join(f'[White "{index}"][Black "B"]\n1. e4 e5 1-0\n' for index in range(40_000))
        self.assertEqual(self.import_text("my.book", pgn)["games"], 40_000)
        self.assertEqual(self.import_text("my.book", pgn.replace("e5 1-0", "*", 5000))["games"], 0)


class TextTest(InputTestCase):
    def test_utf16_with_byte_order_mark(self) -> None:
        pgn = format_game(White="Сосна 😀") + generate_games(400)
        self.import_text("my.book", pgn)
        for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "utf-8"):
            content = ("\ufeff" + pgn).encode(encoding)
            for packed in (content, gzip.compress(content), make_zip({"a.pgn": content})):
                report = self.import_text("my.book", packed, "--encoding", "cp437")
                self.assertEqual(report["duplicates"], 401)

    def test_utf16_without_byte_order_mark_needs_the_option(self) -> None:
        content = format_game().encode("utf-16-le")
        self.assert_fails("--encoding", "import", "my.book", self.write_file("wide.pgn", content))
        self.assert_same_book(content, format_game(), "--encoding", "utf-16le")

    def test_encoding_option(self) -> None:
        pgn = format_game("1. e4 {Первый ход}", White="Сосна", Opening="Дебют")
        os.mkdir("input")
        path = self.write_file("input/notes.pgn", pgn.encode("cp1251"))
        options = ["--encoding", "windows-1251"]
        self.run_bookctl("add", "my.book", path, *options)
        self.assertEqual(self.get_moves("my.book")["e4"]["comment"], "Первый ход")
        self.run_bookctl("names", "my.book", path, *options)
        self.assertIn("Дебют", self.try_bookctl("show", "my.book", "--at", "e4").stdout)
        self.assert_each_command_reads_one_game("input", "--player", "СОСНА", *options)

    def test_invalid_byte_or_encoding_is_named(self) -> None:
        path = self.write_file("games.pgn", format_game(White="Érable").encode("cp1252"))
        self.assert_fails("games.pgn:3: the byte 0xC9", "import", "my.book", path, "--encoding", "utf-8")
        self.assert_fails('"ansi-x"', "import", "my.book", path, "--encoding", "ansi-x", status=2)
        self.write_file(path, format_game().encode("utf-16")[:-1])
        self.assert_fails("complete character", "import", "my.book", path)

    def test_piece_letters_option(self) -> None:
        pgn = format_game("1. e4 e5 2. Sf3 Sc6 3. Lb5 a6")
        self.assert_same_book(pgn, format_game(RUY_LOPEZ), "--piece-letters", "de")
        self.run_bookctl("set", "my.book", "e4=7")
        self.assert_each_command_reads_one_game("actual.pgn", "--player", "Alder", "--piece-letters", "de")

    def test_names_and_scores_with_a_byte_order_mark(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7")
        fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
        scores = json.dumps({"fen": fen, "centipawns": 9, "best": "e1d2", "nodes": 1, "engine": "E"})
        for encoding in ("utf-8-sig", "utf-16"):
            table = f"eco\tname\tpgn\r\nB00\tDébut {encoding}\t1. e4\r\n"
            self.run_bookctl("names", "my.book", self.write_file("a.tsv", table.encode(encoding)))
            self.assertIn(f"Début {encoding}", self.try_bookctl("show", "my.book", "--at", "e4").stdout)
            self.run_bookctl("scores", "my.book", self.write_file("a.jsonl", scores.encode(encoding)))

    def test_names_and_scores_as_spreadsheets_save_them(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7")
        table = 'eco,name,pgn\r\nB00,"Début\r\nà\u00a0la  carte",1. e4\r\nA00,Invalid,1. e5\r\n'
        self.assert_fails("a.csv:4: ", "names", "my.book", self.write_file("a.csv", table), status=0)
        self.assertIn("Début à la carte", self.try_bookctl("show", "my.book", "--at", "e4").stdout)
        score = {"fen": "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "centipawns": 9.0, "best": "e1d2", "nodes": 1.0}
        lines = json.dumps(score | {"engine": "E"}) + "\r" + json.dumps(score)
        message = "a.jsonl:2: expected a JSON object as written by `bookctl search`: the field engine is"
        self.assert_fails(message, "scores", "my.book", self.write_file("a.jsonl", lines))

    def test_import_of_mostly_variations_points_to_add(self) -> None:
        study = self.write_file("study.pgn", format_game("1. e4 (1. d4 d5 2. c4 e6 (2... c6)) e5", "*"))
        games = self.write_file("games.pgn", format_game(f"{RUY_LOPEZ} (3... Nf6)", Round=2))
        result = self.try_bookctl("import", "my.book", games, study, "--json")
        self.assertRegex(result.stderr, "study.pgn .*`bookctl add`")
        self.assertEqual(json.loads(result.stdout)["annotated_files"], ["study.pgn"])

    def assert_each_command_reads_one_game(self, *arguments: str) -> None:
        for command, target, field in (
            ("import", "my.book", "games"),
            ("learn", "my.book", "games"),
            ("novelty", "my.book", "followed"),
            ("split", "my.split", "games"),
        ):
            self.assertEqual(json.loads(self.run_bookctl(command, target, *arguments, "--json"))[field], 1)


class FileTest(InputTestCase):
    def export_polyglot(self, *arguments: str) -> bytes:
        Path("source.book").unlink(missing_ok=True)
        self.run_bookctl("set", "source.book", *arguments)
        self.run_bookctl("export", "source.book", "source.bin")
        return Path("source.bin").read_bytes()

    def test_corrupt_later_stream_is_rejected(self) -> None:
        for command in ("bzip2", "gzip", "zstd", "xz"):
            first, second = (
                subprocess.check_output([command, "-c"], input=format_game(Round=n).encode()) for n in (1, 2)
            )
            self.assertEqual(self.count_imported_games(first + second), 2)
            for tail in (b"XXXX" + second[4:] + first, second[:2], second[:-1]):
                with self.subTest(command, size=len(tail)):
                    path = self.write_file("games", first + tail)
                    self.assert_fails("truncated or corrupt", "import", "my.book", path)

    def test_corrupt_bzip2_stream_inside_an_archive_is_rejected(self) -> None:
        archive = make_zip({"a.pgn.bz2": bz2.compress(format_game().encode()) + b"XXXX"})
        path = self.write_file("a.zip", archive)
        self.assert_fails("a.zip/a.pgn.bz2 is truncated", "import", "my.book", path)

    def test_archive_member_with_a_non_ascii_name(self) -> None:
        members: dict[str, str | bytes] = {
            "Партии.pgn": format_game() + format_game("1. e5"),
            "Erläuterung.rtf": "{\\rtf1\\ansi text}",
        }
        self.write_file("games.zip", make_zip(members))
        paths = [self.write_file(name, content) for name, content in members.items()]
        subprocess.check_output(["7z", "a", "games.7z", *paths], env=os.environ | {"LC_ALL": "C.UTF-8"})
        for archive in ("games.zip", "games.7z"):
            self.assert_fails(f"{archive}/Партии.pgn:15: ", "import", "my.book", archive, status=0)

    def test_zstd_long_window(self) -> None:
        compressed = subprocess.check_output(["zstd", "-q", "--long=28"], input=format_game().encode())
        self.assertEqual(self.import_text("my.book", compressed)["games"], 1)

    def test_path_in_square_brackets(self) -> None:
        for index, directory in enumerate(("[2024]", "[a,b]", "[]")):
            os.mkdir(directory)
            self.write_file(f"{directory}/games.pgn", format_game(Round=index, White="[Alder]"))
            self.run_bookctl("import", "[book]", directory, "--player", "[Alder]")
        self.assertEqual(self.get_info("[book]")["games"], 3)

    def test_polyglot_book_in_an_archive(self) -> None:
        content = self.export_polyglot("e4=7")
        self.write_file("a.zip", make_zip({"Read me.txt": "A book.", "x/Book.BIN": content, "book.ctg": "?"}))
        self.write_file("nested.zip", make_zip({"b.zip": make_zip({"b.bin.gz": gzip.compress(content)})}))
        subprocess.run(["7z", "a", "a.7z", "source.bin"], check=True, capture_output=True)
        for archive in ("a.zip", "nested.zip", "a.7z"):
            self.run_bookctl("import", f"{archive}.book", archive)
            self.assertEqual(self.get_info(f"{archive}.book")["mode"], "polyglot")
            self.assertEqual(list(self.get_moves(f"{archive}.book")), ["e4"])
            self.assertEqual(self.run_bookctl("pick", archive).split(), ["e2e4"])

    def test_archive_with_several_books_and_games(self) -> None:
        members = {"a.bin": self.export_polyglot("d4=7"), "b.bin": self.export_polyglot("c4=7")}
        archive = self.write_file("a.zip", make_zip(members | {"c.pgn": format_game(), "d.ctg": "?"}))
        self.assert_fails("a.zip/d.ctg is not a ChessBase book", "import", "my.book", archive, status=0)
        self.assertEqual(set(self.get_moves("my.book")), {"c4", "d4", "e4"})
        self.assert_fails("contains 3 books", "pick", archive)
        archive = self.write_file("b.zip", make_zip({"d.ctg": "?"}))
        self.assert_fails("ChessBase", "import", "my.book", archive)

    def test_books_in_a_directory_are_reported(self) -> None:
        os.mkdir("books")
        self.write_file("books/a.bin", self.export_polyglot("d4=7"))
        self.assert_fails("by its own path, such as books/a.bin", "import", "my.book", "books")
        self.write_file("books/b.pgn", format_game())
        self.assert_fails("1 external book in a directory not", "import", "my.book", "books", status=0)
        self.assertEqual(set(self.get_moves("my.book")), {"e4"})
        self.assertEqual(self.try_bookctl("import", "my.book", "books", "books/a.bin").stderr, "")
        self.assertEqual(set(self.get_moves("my.book")), {"d4", "e4"})

    def test_unusable_input_is_named(self) -> None:
        self.write_file("a.7z", "<html>Not found</html>")
        self.assert_fails("a.7z contains no PGN game", "import", "my.book", "a.7z")
        self.write_file("a.BKT", bytes(64))
        self.assert_fails("a.BKT is a Shredder book", "import", "my.book", "a.BKT")
        self.assert_fails("a.BKT is a Shredder book", "show", "a.BKT")

    def test_published_archive_with_one_book_in_several_formats(self) -> None:
        archive = find_external_data("books/perfect-2021.7z")
        subprocess.run(["7z", "e", archive, "-r", "Perfect2021.ctg"], check=True, capture_output=True)
        self.run_bookctl("import", "expected.book", "Perfect2021.ctg")
        self.assert_fails("CTG/Perfect2021.ctg", "import", "my.book", archive, status=0)
        self.assert_same_content("my.book", "expected.book")
        moves = self.get_moves(str(archive))
        self.assertEqual(len(moves), 17)
        self.assertEqual([moves["e4"][field] for field in ("wins", "draws", "losses")], [5679, 24152, 2207])

    def test_polyglot_castling_stored_as_a_king_step(self) -> None:
        line = "e4 e5 Nf3 Nc6 Bc4 Bc5"
        entry = self.export_polyglot("--at", line, "O-O=7")
        book = self.write_file("e1g1.bin", entry[:8] + b"\x01\x06" + entry[10:])
        self.assertEqual(self.run_bookctl("pick", book, "--at", line).split(), ["e1g1"])
