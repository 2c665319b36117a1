"""The proxy declares and follows the standard UCI options, and its book moves satisfy match runners."""

import subprocess
from pathlib import Path

from support import MOCK_ENGINE, BookTestCase, Proxy, format_game

# Declares the options in OPTIONS, and logs its input.
LOGGING_ENGINE = """#!/bin/sh
while read -r line; do echo "$line" >>commands.log; case $line in
  uci) printf 'id name Mock\\n%s\\nuciok\\n' "$OPTIONS";;
  isready) echo readyok;;
  go*) echo "info depth 1 score cp 5 pv a2a3"; echo "bestmove a2a3";;
  quit) exit;;
esac; done
"""
STRENGTH_OPTIONS = """option name UCI_LimitStrength type check default false
option name UCI_Elo type spin default 1400 min 1000 max 3000"""


def set_option(proxy: Proxy, name: str, value: object) -> list[str]:
    return proxy.send_and_wait(f"setoption name {name} value {value}\nisready", "readyok")


def read_engine_input() -> list[str]:
    return Path("commands.log").read_text().splitlines()


class ProxyTestCase(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.write_script("mock-engine", LOGGING_ENGINE)
        self.run_bookctl("set", "my.book", "e4=7")


class BookMoveTest(ProxyTestCase):
    def test_score_lies_between_the_draw_and_resign_thresholds(self) -> None:
        tokens = self.start_proxy("my.book").search()[-2].split()
        self.assertEqual(tokens[:5], ["info", "depth", "0", "score", "cp"])
        self.assertTrue(50 < int(tokens[5]) < 300, tokens)
        self.assertEqual(tokens[-2:], ["pv", "e2e4"])

    def test_ponder_move_is_the_most_probable_reply_that_is_not_banned(self) -> None:
        for replies, expected in [
            (["e5=ban"], "bestmove e2e4"),
            (["a6=1"], "bestmove e2e4 ponder a7a6"),
            (["c5=7", "e6=5"], "bestmove e2e4 ponder c7c5"),
        ]:
            self.run_bookctl("set", "my.book", "--at", "e4", *replies)
            self.assertEqual(self.start_proxy("my.book").search()[-1], expected)


class OptionTest(ProxyTestCase):
    def test_analysis_bypasses_the_book_and_is_not_learned(self) -> None:
        proxy = self.start_proxy("my.book")
        self.assertIn("option name UCI_AnalyseMode type check default false", proxy.handshake)
        set_option(proxy, "UCI_AnalyseMode", "true")
        self.assertIn("bestmove a2a3", proxy.play_lost_game())
        self.assertEqual(self.get_info("my.book")["learned_games"], 0)
        set_option(proxy, "UCI_AnalyseMode", "false")
        self.assertEqual(proxy.search()[-1], "bestmove e2e4")
        self.assertNotIn("UCI_AnalyseMode", "".join(read_engine_input()))

    def test_standard_options_of_the_engine_are_declared_once_and_forwarded(self) -> None:
        for name, option_type in [
            ("UCI_AnalyseMode", "check"),
            ("UCI_Opponent", "string"),
            ("OwnBook", "check"),
        ]:
            declaration = f"option name {name} type {option_type} default false"
            proxy = self.start_proxy("my.book", OPTIONS=declaration)
            self.assertEqual([line for line in proxy.handshake if f"name {name} " in line], [declaration])
            set_option(proxy, name, "true")
            self.assertIn(f"setoption name {name} value true", read_engine_input())

    def test_startup_options_bypass_the_book(self) -> None:
        for name, value in ("UCI_AnalyseMode", "true"), ("UCI_Variant", "atomic"):
            declaration = f"option name {name} type string default <empty>"
            proxy = self.start_proxy("my.book", "--option", f"{name}={value}", OPTIONS=declaration)
            self.assertEqual(proxy.search()[-1], "bestmove a2a3")

    def test_own_book_turns_playing_and_learning_off_and_on(self) -> None:
        proxy = self.start_proxy("my.book")
        set_option(proxy, "OwnBook", "false")
        self.assertIn("bestmove a2a3", proxy.play_lost_game())
        set_option(proxy, "OwnBook", "true")
        self.assertIn("bestmove e2e4", proxy.play_lost_game())
        self.assertEqual(self.get_info("my.book")["learned_games"], 1)

    def test_combo_values_are_not_uci_keywords(self) -> None:
        for line in self.start_proxy("my.book").handshake:
            self.assertNotRegex(line, r"(default|var) (name|type|default|min|max|var)( |$)")

    def test_auto_and_default_select_the_stored_mode(self) -> None:
        self.run_bookctl("set", "my.book", "e4=2")
        proxy = self.start_proxy("my.book")
        for value in ("auto", "default"):
            set_option(proxy, "BookMode", "wide")
            self.assertEqual(proxy.search()[-1], "bestmove e2e4")
            self.assertEqual(set_option(proxy, "BookMode", value), ["readyok"])
            self.assertEqual(set_option(proxy, "BookPolicy", value), ["readyok"])
            self.assertEqual(proxy.search()[-1], "bestmove a2a3")

    def test_declared_defaults_follow_the_startup_options(self) -> None:
        for template, default, value, expected in [
            ("spin default {} min 1 max 999", "16", "64", "64"),
            ("spin min 1 max 999 default {}", "16", "64", "64"),
            ("spin default {} min 1 max 999", "16", "1000", "16"),
            ("check default {}", "false", "True", "true"),
            ("combo default {} var Very Solid var Risky", "Very Solid", "risky", "Risky"),
            ("combo default {} var Very Solid var Risky", "Risky", "wild", "Risky"),
            ("string default {}", "a min b", "/my tables", "/my tables"),
            ("string default {}", "", "x", "x"),
            ("string default {}", "x", "", "<empty>"),
        ]:
            declaration = "option name The default style type " + template
            proxy = self.start_proxy(
                "my.book", "--option", f"the default style={value}", OPTIONS=declaration.format(default)
            )
            self.assertIn(declaration.format(expected), proxy.handshake)


class EloTest(ProxyTestCase):
    def get_chance(self, book: str) -> float:
        return float(self.get_moves(book, "", "--policy", "bayes")["e4"]["chance"])

    def test_live_game_has_the_elo_gap_that_its_pgn_gives(self) -> None:
        self.run_bookctl("set", "file.book", "e4=7", "d4=7")
        pgn = self.write_file("game.pgn", format_game("1. e4 e5", "0-1", WhiteElo=1400, BlackElo=1900))
        self.run_bookctl("learn", "file.book", pgn, "--player", "Alder")
        for index, (options, opponent, has_gap) in enumerate(
            [
                (["--elo", "1400"], "GM 1900 human Some One", True),
                (["--option", "UCI_LimitStrength=true"], "none 1900 computer Birch", True),
                (["--option", "UCI_Elo=1400"], "none 1900 computer Birch", False),
                (["--elo", "1400"], "none none computer 1900", False),
            ]
        ):
            book = f"live{index}.book"
            self.run_bookctl("set", book, "e4=7", "d4=7")
            proxy = self.start_proxy(book, *options, OPTIONS=STRENGTH_OPTIONS)
            set_option(proxy, "UCI_Opponent", opponent)
            proxy.search(limit="nodes 1 searchmoves e2e4")
            set_option(proxy, "UCI_Opponent", "none 800 human The Next Opponent")
            proxy.send_and_wait("result 0-1\nisready", "readyok")
            self.assertEqual(self.get_chance(book) == self.get_chance("file.book"), has_gap, options)


class TimeMarginTest(ProxyTestCase):
    def request_move_time(self, proxy: Proxy, clock: int) -> int:
        proxy.search("h2h3 h7h6", f"wtime {clock} btime {clock}")
        return int([line for line in read_engine_input() if line.startswith("go ")][-1].split()[-1])

    def test_default_margin_leaves_time_to_search_in_bullet(self) -> None:
        proxy = self.start_proxy("my.book", "--time-budget")
        self.request_move_time(proxy, 60_000)
        for clock in (5000, 3000, 1000, 500):
            self.assertTrue(clock / 100 < self.request_move_time(proxy, clock) < clock / 20, clock)

    def test_explicit_margin_is_reserved_in_full(self) -> None:
        proxy = self.start_proxy("my.book", "--time-budget", "--time-margin", "50")
        self.assertEqual(self.request_move_time(proxy, 5000), 1)
        set_option(proxy, "BookTimeMargin", -1)
        self.assertGreater(self.request_move_time(proxy, 5000), 10)


class LauncherTest(ProxyTestCase):
    def test_launcher_rejects_an_option_that_the_engine_lacks(self) -> None:
        command = (
            "uci",
            "--engine",
            self.write_script("engine", MOCK_ENGINE),
            "--launcher",
            "booked",
            "--option",
        )
        self.assertIn('no option "Hsh"', self.try_bookctl(*command, "Hsh=3").stderr)
        self.assertFalse(Path("booked").exists())
        self.run_bookctl(*command, "Hash=3")

    def test_launcher_keeps_the_elo_and_the_automatic_margin(self) -> None:
        self.run_bookctl("uci", "--engine", "./mock-engine", "--elo", 2100, "--launcher", "booked")
        handshake = subprocess.check_output(["./booked"], input="uci\n", text=True)
        self.assertIn("BookElo type spin default 2100 ", handshake)
        self.assertIn("BookTimeMargin type spin default -1 min -1 ", handshake)
