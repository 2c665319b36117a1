"""`check` and `expand` obtain a score from an engine that answers without one."""

import json
from pathlib import Path
from typing import Any

from support import BookTestCase

# CASES is a list of shell `case` items for "FEN NODES OWN_BOOK". Other positions score 10 centipawns.
ENGINE = """#!/bin/sh
own_book=true
while read -r line; do case $line in
  uci) echo "id name Mock"; echo "option name OwnBook type check default true"; echo uciok;;
  "setoption name OwnBook"*) own_book=${line##* };;
  isready) echo readyok;;
  "position startpos") fen=start;;
  position*) fen=${line#position fen };;
  go*) case "$fen ${line##* } $own_book" in
         CASES
         *" b "*) echo "info depth 5 score cp 10 pv a7a6"; echo "bestmove a7a6";;
         *) echo "info depth 5 score cp 10 pv a2a3"; echo "bestmove a2a3";;
       esac;;
  quit) exit;;
esac; done
"""
ONLY_MOVE = '*5p1Q/*" b "*) echo "bestmove g7g6";;'


class UnscoredSearchTest(BookTestCase):
    def get_engine_options(self, cases: str) -> list[str]:
        return ["--engine", self.write_script("engine", ENGINE.replace("CASES", cases)), "--threads", "1"]

    def expand_position(self, cases: str, *options: str) -> tuple[str, int]:
        """Returns the move that `expand` adds to a new book, and its score."""
        Path("new.book").unlink(missing_ok=True)
        report: Any = json.loads(
            self.run_bookctl(
                "expand", "new.book", *self.get_engine_options(cases), "--positions", 1, "--json", *options
            )
        )
        return report["added"][0]["uci"], report["added"][0]["score"]

    def test_check_continues_after_an_only_move(self) -> None:
        self.run_bookctl("add", "line.book", "--line", "1.e4 f5 2.Qh5+ g6")
        self.run_bookctl("check", "line.book", *self.get_engine_options(ONLY_MOVE))
        self.assertIsNotNone(self.get_moves("line.book")["e4"]["score"])

    def test_only_move_gets_the_score_of_the_next_position(self) -> None:
        self.assertEqual(self.expand_position(ONLY_MOVE, "--at", "e4 f5 Qh5+"), ("g7g6", -10))

    def test_own_book_is_turned_off_unless_it_is_a_startup_option(self) -> None:
        cases = 'start*true) echo "info depth 0 score cp 0"; echo "bestmove g2g4";;'
        self.assertEqual(self.expand_position(cases), ("a2a3", 10))
        self.assertEqual(self.expand_position(cases, "--option", "ownbook=true"), ("g2g4", 0))

    def test_book_that_cannot_be_turned_off_is_followed_to_its_end(self) -> None:
        cases = 'start*) echo "bestmove e2e4";; */8/8/4P3/*" b "*) echo "bestmove e7e5";;'
        self.assertEqual(self.expand_position(cases), ("e2e4", 10))

    def test_low_node_limit_is_raised(self) -> None:
        for move in ("h2h4", "0000", "(none)"):
            cases = f'"start "?" "* | "start "??" "*) echo "info depth 1 nodes 1"; echo "bestmove {move}";;'
            self.assertEqual(self.expand_position(cases, "--nodes", "1"), ("a2a3", 10))

    def test_tablebase_moves_are_followed_to_mate(self) -> None:
        cases = """7k/8/5K2/*) echo "bestmove f6g6";; 7k/8/6K1/*) echo "bestmove h8g8";;
                   6k1/8/6K1/*) echo "bestmove a1a8";;"""
        fen, mate_in_two = "7k/8/5K2/8/8/8/8/R7 w - - 0 1", 32000 - 2
        self.assertEqual(self.expand_position(cases, "--fen", fen), ("f6g6", mate_in_two))

    def test_move_that_draws_scores_zero(self) -> None:
        for fen, move in [
            ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7"),
            ("7k/8/8/8/8/8/r7/K7 w - - 0 1", "a1a2"),
        ]:
            self.assertEqual(self.expand_position(f'*) echo "bestmove {move}";;', "--fen", fen), (move, 0))

    def test_incomplete_info_lines_are_used(self) -> None:
        for info in ("score cp 7", "score cp 7 lowerbound pv d2d4", "multipv 0 score cp 7 pv d2d4"):
            cases = f'start*) echo "info {info}"; echo "bestmove d2d4";;'
            self.assertEqual(self.expand_position(cases), ("d2d4", 7))

    def test_engine_that_never_answers_with_a_score_fails(self) -> None:
        result = self.try_bookctl("expand", "new.book", *self.get_engine_options('*) echo "bestmove 0000";;'))
        self.assertEqual(result.returncode, 3)
        self.assertIn("reported no score", result.stderr)
