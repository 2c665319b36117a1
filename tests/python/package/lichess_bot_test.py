"""Plays games with the sample engine in lichess-bot's own game loop, against a mock of the Lichess API.

LICHESS_BOT_DIRECTORY names a checkout of lichess-bot. Its requirements must be importable.
"""

import contextlib
import importlib
import json
import os
import queue
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import libbook
from pip_commands import SOURCE_DIRECTORY
from support import BookTestCase

BOT_DIRECTORY = os.environ.get("LICHESS_BOT_DIRECTORY", "")
CHESS960_FEN = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1"


class MockLichess:
    """The bot plays White. The opponent makes `replies`, and the game then ends with `final_state`."""

    baseUrl = "https://lichess.invalid/"

    def __init__(self, replies: list[str], final_state: dict[str, str], variant: str) -> None:
        self.replies, self.final_state, self.variant = replies, final_state, variant
        self.moves: list[str] = []

    def make_state(self) -> dict[str, object]:
        clocks = {"wtime": 60000, "btime": 60000, "winc": 0, "binc": 0}
        return {"type": "gameState", "moves": " ".join(self.moves), "status": "started", **clocks}

    def generate_events(self) -> Iterator[dict[str, object]]:
        yield {
            "id": "game1",
            "speed": "bullet",
            "variant": {"name": self.variant},
            "initialFen": CHESS960_FEN if self.variant == "Chess960" else "startpos",
            "createdAt": 0,
            "white": {"name": "Alder", "rating": 2000},
            "black": {"name": "Birch", "rating": 2000},
            "state": self.make_state(),
        }
        for reply in self.replies:
            self.moves.append(reply)
            yield self.make_state()
        for _ in range(2):
            yield self.make_state() | self.final_state

    @contextlib.contextmanager
    def get_game_stream(self, game_id: str) -> Iterator[Any]:
        yield SimpleNamespace(
            iter_lines=lambda: (json.dumps(event).encode() for event in self.generate_events())
        )

    def make_move(self, game_id: str, result: Any) -> None:
        self.moves.append(result.move.uci())

    def chat(self, *arguments: object) -> None:
        pass


@unittest.skipUnless(BOT_DIRECTORY, "LICHESS_BOT_DIRECTORY is not set")
class LichessBotTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(
            mock.patch.object(sys, "path", [BOT_DIRECTORY, str(SOURCE_DIRECTORY / "samples"), *sys.path])
        )
        os.symlink(Path(BOT_DIRECTORY, "lib"), "lib")  # lichess-bot reads its version from here.
        self.bot = importlib.import_module("lib.lichess_bot")
        homemade = importlib.import_module("homemade")
        homemade.BookEngine = importlib.import_module("lichess_bot_engine").BookEngine

        yaml = importlib.import_module("yaml")
        config = yaml.safe_load(Path(BOT_DIRECTORY, "config.yml.default").read_text())
        options = {"path": "bot.book", "under": "old.bin", "mode": "wide"}
        config["engine"] |= {
            "dir": ".",
            "protocol": "homemade",
            "name": "BookEngine",
            "homemade_options": options,
        }
        self.config = self.bot.load_config(self.write_file("config.yml", yaml.safe_dump(config)))
        libbook.add_annotations("old.book", line="1.e4! e5! 2.Nf3!")
        libbook.export_book("old.book", "old.bin")

    def play_game(self, variant: str = "Standard", **final_state: str) -> list[str]:
        lichess = MockLichess(["e7e5", "b8c6"] if variant == "Standard" else [], final_state, variant)
        with mock.patch.object(self.bot, "thread_logging_configurer"):
            self.bot.play_game(
                lichess, "game1", queue.Queue(), {"username": "Alder"}, self.config, [], *[queue.Queue()] * 3
            )
        return lichess.moves

    def get_learned(self) -> tuple[int, int, int]:
        return libbook.Book("bot.book", under="old.bin").moves("e4 e5")[0].learned

    def test_engine_starts_without_a_game(self) -> None:
        with self.bot.engine_wrapper.create_engine(self.config):
            self.assertEqual(self.get_learned(), (0, 0, 0))

    def test_book_moves_are_played_and_each_game_is_learned_once(self) -> None:
        moves = self.play_game(status="resign", winner="black")
        self.assertEqual((moves[:4], len(moves)), (["e2e4", "e7e5", "g1f3", "b8c6"], 5))
        self.assertEqual(self.get_learned(), (0, 0, 1))
        self.play_game(status="draw")
        self.assertEqual(self.get_learned(), (0, 1, 1))

    def test_chess960_is_played_and_learned(self) -> None:
        libbook.add_annotations("bot.book", self.write_file("960.pgn", f'[FEN "{CHESS960_FEN}"]\n\n1.O-O! *'))
        self.assertEqual(self.play_game("Chess960", status="resign", winner="black"), ["f1g1"])
        self.assertEqual(libbook.Book("bot.book").moves(CHESS960_FEN)[0].learned, (0, 0, 1))

    def test_time_forfeits_aborts_and_variants_are_not_learned(self) -> None:
        self.play_game(status="outoftime", winner="black")
        self.play_game(status="aborted")
        self.assertEqual(len(self.play_game("Atomic", status="resign", winner="black")), 1)
        self.assertEqual(self.get_learned(), (0, 0, 0))
