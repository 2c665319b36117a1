"""No command discards a user's data unasked, and undo data stays bounded."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from support import BOOKCTL, BookTestCase, format_game, generate_games

VERSION_1_BOOK = Path(__file__).resolve().parents[1] / "data/books/version-1.book"


class ImportedBookTestCase(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_bookctl("import", "a.book", self.write_file("games.pgn", generate_games(400)))

    def learn_loss(self, book: str, line: str = "e4") -> None:
        self.run_bookctl("learn", book, "--line", line, "--side", "white", "--result", "0-1")

    def play_live_loss(self, book: str) -> None:
        proxy = self.start_proxy(book)
        self.assertIn("bestmove e2e4", "\n".join(proxy.play_lost_game()))
        proxy.quit()

    def get_rating(self, book: str, san: str = "e4") -> float:
        return float(self.get_moves(book)[san]["rating"])

    def get_fingerprint(self, book: str = "a.book") -> str:
        return str(self.get_info(book)["fingerprint"])


class MergeTest(ImportedBookTestCase):
    def merge(self, *inputs: str) -> None:
        self.run_bookctl("merge", "play.book", *(inputs or ("mine.book", "a.book", "--over")), "--force")

    def test_learned_games_of_the_target_are_replayed_on_the_new_bases(self) -> None:
        self.run_bookctl("set", "mine.book", "e4=7")
        self.merge()
        self.learn_loss("play.book")
        self.play_live_loss("play.book")
        for base, expected in ((7, 5), (6, 4), (6, 4), (7, 5)):
            self.run_bookctl("set", "mine.book", f"e4={base}")
            self.merge()
            self.assertEqual(self.get_rating("play.book"), expected)
            self.assertEqual(self.get_learned_results("play.book", "", "e4"), (0, 0, 2))
        self.run_bookctl("undo", "play.book")
        self.assertEqual(self.get_rating("play.book"), 4)
        self.run_bookctl("verify", "play.book")

    def test_settings_of_the_target_stay_unless_the_first_book_has_them(self) -> None:
        self.run_bookctl("export", "a.book", "a.bin")
        self.run_bookctl("set", "mine.book", "e4=6")
        self.merge()
        self.run_bookctl("config", "play.book", "policy=bayes", "mode=wide")
        for inputs, mode in ((), "wide"), (("a.bin",), "polyglot"), ((), "tournament"):
            self.merge(*inputs)
            info = self.get_info("play.book")
            self.assertEqual((info["policy"], info["mode"]), ("bayes", mode))
        self.run_bookctl("config", "mine.book", "policy=cycle")
        self.merge()
        self.assertEqual(self.get_info("play.book")["policy"], "cycle")

    def test_learned_games_of_the_inputs_count_once(self) -> None:
        self.run_bookctl("set", "mine.book", "e4=7")
        self.write_file("lost.pgn", format_game("1. e4 c5", "0-1"))
        for round_count in range(1, 4):
            for book in ("mine.book", "a.book"):
                self.learn_loss(book, "e4 e6")
                self.run_bookctl("learn", book, "lost.pgn", "--player", "Alder")
            self.merge("mine.book", "a.book")
            self.learn_loss("play.book", "e4 e6")
            self.merge("mine.book", "a.book")
            self.assertEqual(self.get_info("play.book")["learned_games"], 3 * round_count + 1)

    def test_game_forgotten_in_the_target_stays_forgotten(self) -> None:
        self.run_bookctl("set", "mine.book", "e4=7")
        self.learn_loss("mine.book")
        self.merge()
        self.run_bookctl("forget", "play.book", "--last", 1)
        self.merge()
        self.assertEqual(self.get_rating("play.book"), 7)

    def test_merge_of_external_books_keeps_the_learned_games(self) -> None:
        self.run_bookctl("export", "a.book", "a.bin")
        self.merge("a.bin")
        self.learn_loss("play.book")
        self.merge("a.bin")
        self.assertEqual(self.get_rating("play.book"), 6)

    def test_repeated_merge_records_only_the_difference(self) -> None:
        self.run_bookctl("import", "a.book", self.write_file("more.pgn", generate_games(8000, seed=1)))
        sizes = []
        for index in range(4):
            self.run_bookctl("set", "mine.book", f"e4={index + 1}")
            self.merge()
            sizes.append(os.path.getsize("play.book"))
        self.assertLess(sizes[-1], 1.05 * sizes[0])
        self.run_bookctl("merge", "fresh.book", "mine.book", "a.book", "--over")
        self.assertEqual(self.get_fingerprint("play.book"), self.get_fingerprint("fresh.book"))

    def test_merge_removes_what_the_inputs_lack(self) -> None:
        self.run_bookctl("set", "mine.book", "e4=7")
        self.merge("a.book")
        self.merge("mine.book")
        self.assertEqual(self.get_fingerprint("play.book"), self.get_fingerprint("mine.book"))
        self.run_bookctl("undo", "play.book")
        self.assertEqual(self.get_fingerprint("play.book"), self.get_fingerprint())

    def test_undo_data_is_limited_to_four_mebibytes_and_one_change(self) -> None:
        # Each merge replaces about 1 MB of comments.
        for book, letter in (("x.book", "x"), ("y.book", "y")):
            moves = [f"{file}{rank}" for file in "abcde" for rank in (3, 4)]
            self.run_bookctl("set", book, *moves, "--comment", letter * 100_000)
        sizes = []
        for index in range(14):
            self.merge("xy"[index % 2] + ".book")
            sizes.append(os.path.getsize("play.book"))
        self.assertLess(sizes[-1], 1.05 * sizes[7])
        for _ in range(5):
            self.run_bookctl("undo", "play.book")
        result = self.try_bookctl("undo", "play.book")
        self.assertEqual(result.returncode, 1)
        self.assertIn("undo data", result.stderr)
        self.assertEqual(self.get_moves("play.book")["e4"]["comment"], "x" * 100_000)
        self.run_bookctl("verify", "play.book")


class ImportReplaceTest(ImportedBookTestCase):
    def reports_missing_counts(self, book: str = "a.book") -> bool:
        result = self.try_bookctl("import", book, "games.pgn", "--json")
        is_reported = bool(json.loads(result.stdout)["missing_counts"])
        self.assertEqual("--replace" in result.stderr, is_reported)
        return is_reported

    def test_pruned_counts_are_restored(self) -> None:
        expected = self.get_fingerprint()
        self.run_bookctl("prune", "a.book", "--plies", 4)
        self.run_bookctl("import", "a.book", "games.pgn", "--replace")
        self.assertEqual(self.get_fingerprint(), expected)

    def test_counts_are_exactly_those_of_the_files(self) -> None:
        # An import this small goes to the delta table.
        self.run_bookctl("import", "a.book", self.write_file("one.pgn", format_game()))
        self.write_file("other.pgn", generate_games(50, seed=1))
        self.run_bookctl("import", "a.book", "other.pgn", "--replace", "--plies", 6)
        self.run_bookctl("import", "b.book", "other.pgn", "--plies", 6)
        self.assertEqual(self.get_fingerprint(), self.get_fingerprint("b.book"))
        self.assertIn("400 games counted", self.run_bookctl("import", "a.book", "games.pgn"))
        self.run_bookctl("verify", "a.book")

    def test_ratings_comments_learning_and_settings_stay(self) -> None:
        self.run_bookctl("set", "a.book", "e4=6.5", "h4=ban")
        self.run_bookctl("set", "a.book", "e3", "--comment", "Slow.")
        self.run_bookctl("config", "a.book", "mode=wide")
        self.learn_loss("a.book")
        self.run_bookctl("import", "a.book", self.write_file("one.pgn", format_game("1. d4")), "--replace")
        moves = self.get_moves("a.book")
        self.assertEqual({san: move["games"] for san, move in moves.items()}, dict(e4=0, e3=0, h4=0, d4=1))
        self.assertEqual(
            (moves["e4"]["rating"], moves["e3"]["comment"], moves["h4"]["banned"]), (5.5, "Slow.", True)
        )
        self.assertIn("wide", self.run_bookctl("config", "a.book"))

    def test_input_without_games_changes_nothing(self) -> None:
        expected = self.get_fingerprint()
        self.run_bookctl("export", "a.book", "a.bin")
        for name in (self.write_file("empty.pgn", ""), "a.bin"):
            self.assertEqual(self.try_bookctl("import", "a.book", name, "--replace").returncode, 3)
        self.assertEqual(self.get_fingerprint(), expected)

    def test_plain_import_reports_removed_counts(self) -> None:
        self.run_bookctl("set", "a.book", "h4=1")
        self.run_bookctl("remove", "a.book", "h4")
        self.assertFalse(self.reports_missing_counts())
        for command in (("remove", "a.book", "e3"), ("prune", "a.book", "--min-games", 2)):
            self.run_bookctl(*command)
            self.assertTrue(self.reports_missing_counts())
            self.run_bookctl("undo", "a.book")
            self.assertFalse(self.reports_missing_counts())
        self.run_bookctl("redo", "a.book")
        self.run_bookctl("merge", "copy.book", "a.book")
        self.assertTrue(self.reports_missing_counts("copy.book"))
        self.run_bookctl("import", "a.book", "games.pgn", "--replace")
        self.assertFalse(self.reports_missing_counts())


class ImportTest(BookTestCase):
    def test_export_option_without_an_export_is_a_usage_error(self) -> None:
        pgn = self.write_file("games.pgn", generate_games(3))
        for option, value in ("--min-games", 2), ("--mode", "wide"), ("--weights", "results"):
            result = self.try_bookctl("import", "a.book", pgn, option, value)
            self.assertEqual(result.returncode, 2)
            self.assertIn("--export", result.stderr)
        self.assertFalse(Path("a.book").exists())

    def test_size_may_have_a_fraction(self) -> None:
        pgn = self.write_file("games.pgn", generate_games(3))
        for size, exit_status in (
            ("1.5G", 0),
            ("0.25GiB", 0),
            ("1.5", 2),
            ("1.2.3G", 2),
            ("99999999E", 2),
            ("", 2),
        ):
            self.assertEqual(
                self.try_bookctl("import", "a.book", pgn, "--memory", size).returncode, exit_status
            )

    def test_simultaneous_imports_of_overlapping_files_all_succeed(self) -> None:
        shared_games = generate_games(500)
        names = [self.write_file(f"{n}.pgn", shared_games + generate_games(20, seed=n)) for n in range(1, 7)]
        processes = [
            subprocess.Popen([BOOKCTL, "import", "a.book", name], stdout=subprocess.DEVNULL) for name in names
        ]
        self.assertEqual([process.wait(timeout=60) for process in processes], [0] * len(names))
        self.run_bookctl("import", "expected.book", *names)
        self.run_bookctl("diff", "a.book", "expected.book")

    def test_termination_filter_reports_an_unrecognized_tag(self) -> None:
        self.write_file("a.pgn", format_game(Termination="Zyx") + format_game(Termination="Normal", Round=2))
        result = self.try_bookctl("import", "a.book", "a.pgn", "--termination", "normal", "--json")
        self.assertEqual(json.loads(result.stdout)["unrecognized_terminations"], {"Zyx": 1})
        self.assertIn("not recognized; 1 game treated as normal", result.stderr)


class PruneTest(ImportedBookTestCase):
    def test_every_rule_keeps_bans_zeros_and_annotated_moves(self) -> None:
        self.run_bookctl("import", "a.book", self.write_file("one.pgn", format_game("1. d4 d5 2. c4 e6")))
        self.run_bookctl("add", "a.book", "--at", "d4 d5", "--line", "2.g4? (2.h4??) (2.b4?!) (2.e4)")
        self.run_bookctl("set", "a.book", "--at", "d4 d5", "a4=0", "f3=ban")
        self.run_bookctl("set", "a.book", "--at", "d4 d5", "c4", "--comment", "Main line.")
        kept = {"g4", "h4", "a4", "f3", "c4", "b4"}
        for options, expected in (
            (("--min-rating", 7.5), kept),
            (("--min-games", 2), kept | {"e4"}),
            (("--plies", 2), kept),
            (("--min-games", 2, "--unreachable"), kept),
        ):
            with self.subTest(options):
                self.run_bookctl("prune", "a.book", *options)
                self.assertEqual(set(self.get_moves("a.book", "d4 d5")), expected)
                self.assertEqual(self.get_moves("a.book", "d4 d5 c4"), {})
                self.run_bookctl("undo", "a.book")


class RedoTest(ImportedBookTestCase):
    def export_table(self, book: str = "a.book") -> str:
        self.run_bookctl("export", book, "table.jsonl")
        return Path("table.jsonl").read_text()

    def test_redo_reverses_each_undo(self) -> None:
        self.run_bookctl("set", "other.book", "d4=7")
        states = [self.export_table()]
        for command, *arguments in (
            ("set", "e4=5", "--comment", "Sharp."),
            ("learn", self.write_file("lost.pgn", format_game("1. e4 e6", "0-1")), "--player", "Alder"),
            ("prune", "--plies", "3"),
            ("forget",),
            ("merge", "other.book", "--force"),
        ):
            self.run_bookctl(command, "a.book", *arguments)
            states.append(self.export_table())
        for command, expected_states in (("undo", states[-2::-1]), ("redo", states[1:])) * 2:
            for expected in expected_states:
                self.run_bookctl(command, "a.book")
                self.assertTrue(self.export_table() == expected)
            self.assertEqual(self.try_bookctl(command, "a.book").returncode, 1)
        self.run_bookctl("verify", "a.book")

    def test_redo_restores_the_first_change_of_a_book(self) -> None:
        self.run_bookctl("merge", "copy.book", "a.book")
        for command, expected in (("undo", 0), ("redo", self.get_info("a.book")["moves"])) * 2:
            self.run_bookctl(command, "copy.book")
            self.assertEqual(self.get_info("copy.book")["moves"], expected)
        self.run_bookctl("verify", "copy.book")

    def test_live_games_apply_to_the_redone_base(self) -> None:
        self.run_bookctl("set", "a.book", "e4=7", "e3=ban")
        self.run_bookctl("set", "a.book", "e4=6")
        self.play_live_loss("a.book")
        self.run_bookctl("undo", "a.book")
        self.play_live_loss("a.book")
        self.assertEqual(self.get_rating("a.book"), 5)
        report = json.loads(self.run_bookctl("redo", "a.book", "--json"))
        self.assertEqual(report, {"redone": "set a.book e4=6", "live_games": 2})
        self.assertEqual(self.get_rating("a.book"), 4)

    def test_new_change_ends_the_redo_history(self) -> None:
        for command in ("set e4=1", "set e4=2", "undo", "set d4=3", "undo", "undo", "redo", "redo"):
            name, *arguments = command.split()
            self.run_bookctl(name, "a.book", *arguments)
        self.assertEqual(self.try_bookctl("redo", "a.book").returncode, 1)
        self.assertEqual((self.get_rating("a.book"), self.get_rating("a.book", "d4")), (1, 3))
        self.run_bookctl("undo", "a.book")
        self.run_bookctl("import", "a.book", self.write_file("one.pgn", format_game()))
        self.assertEqual(self.try_bookctl("redo", "a.book").returncode, 1)

    def test_undo_of_a_version_1_change_can_be_redone(self) -> None:
        shutil.copyfile(VERSION_1_BOOK, "old.book")
        expected = self.export_table("old.book"), self.run_bookctl("log", "old.book")
        self.assertEqual(self.try_bookctl("redo", "old.book").returncode, 1)
        self.run_bookctl("undo", "old.book")
        self.run_bookctl("redo", "old.book")
        self.assertEqual((self.export_table("old.book"), self.run_bookctl("log", "old.book")), expected)


class LiftBanTest(ImportedBookTestCase):
    def test_earlier_rating_and_learning_return(self) -> None:
        for manual_rating, expected in (("clear", (6, "games")), ("5", (4, "hand"))):
            self.run_bookctl("set", "a.book", f"e4={manual_rating}")
            self.learn_loss("a.book")
            for _ in range(2):
                self.run_bookctl("set", "a.book", "e4=ban")
            self.assertEqual(self.get_moves("a.book")["e4"]["chance"], 0)
            self.run_bookctl("set", "a.book", "e4=unban")
            move = self.get_moves("a.book")["e4"]
            self.assertEqual((move["rating"], move["source"]), expected)

    def test_ban_from_annotations_is_lifted(self) -> None:
        self.run_bookctl("add", "a.book", "--line", "1.e4?? (1.h4?? {Weak.}) (1.g4??)")
        self.run_bookctl("set", "a.book", "e4=unban", "h4=unban", "g4=unban")
        moves = self.get_moves("a.book")
        self.assertEqual((moves["e4"]["rating"], moves["h4"]["banned"], "g4" in moves), (7, False, False))

    def test_learning_of_a_lower_layers_move_returns(self) -> None:
        self.run_bookctl("set", "top.book", "--at", "d4", "d5=7")
        self.run_bookctl(
            "learn", "top.book", "--under", "a.book", "--line", "e4", "--side", "white", "--result", "0-1"
        )
        self.run_bookctl("set", "top.book", "e4=ban")
        self.run_bookctl("set", "top.book", "e4=unban")
        self.assertEqual(self.get_moves("top.book", "", "--under", "a.book")["e4"]["rating"], 6)
