"""Applies a seeded random sequence of file operations to a book that library handles, a UCI proxy and a
server have open, and compares all of them with a model after each step."""

import glob
import json
import os
import random
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from library_handle import BOOK_PRELOAD, LibraryHandle
from support import BOOKCTL, BookTestCase

FIRST_MOVES = ("e2e4", "d2d4", "c2c4", "g1f3")
LOWER_LINE = "h2h4"  # Only the lower layer has a reply to it.
REPLIES = ("e7e5", "d7d5", "c7c5")
ROUND_COUNT = 100 if "BOOK_EXHAUSTIVE" in os.environ else 5


@dataclass(frozen=True)
class BookModel:
    move: str  # The only playable move in the starting position.
    game_count: int = 0


class FileOperationsTest(BookTestCase):
    def setUp(self):
        super().setUp()
        self.rng = random.Random(1)
        self.model = self.build_book("live.book")
        self.backup_model = self.model
        shutil.copy("live.book", "backup.book")
        self.replace_lower_layer()
        self.handles = [LibraryHandle("live.book", flags, "lower.book") for flags in (0, BOOK_PRELOAD)]
        for handle in self.handles:
            self.addCleanup(handle.close)
        self.proxy = self.start_proxy("live.book")
        server = subprocess.Popen(
            [BOOKCTL, "serve", "live.book", "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"XDG_STATE_HOME": os.getcwd()},
        )
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.kill)
        self.server_url = server.stdout.readline().strip()

    def request_json(self, endpoint, body=None):
        data = body and json.dumps(body).encode()
        request = Request(f"{self.server_url}api/{endpoint}", data, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)

    def build_book(self, path):
        """All these books have the same size and the same change counter."""
        move = self.rng.choice(FIRST_MOVES)
        self.run_bookctl("set", path, *(f"{other}={7 if other == move else 0}" for other in FIRST_MOVES))
        return BookModel(move)

    def check_file(self, path, model):
        self.assertEqual(self.get_info(path)["learned_games"], model.game_count)
        moves = self.get_moves(path).values()
        self.assertEqual([move["uci"] for move in moves if move["chance"] > 0], [model.move])

    def check_engines(self):
        for handle in self.handles:
            self.assertEqual(list(handle.get_ratings()), [self.model.move])
            self.assertEqual(list(handle.get_ratings(LOWER_LINE)), [self.reply])
        self.assertEqual(self.start_proxy_game(), self.model.move)

    def check_server(self):
        moves = self.request_json("position")["moves"]
        self.assertEqual([move["uci"] for move in moves if move["chance"] > 0], [self.model.move])

    def start_proxy_game(self):
        self.proxy.send_and_wait("ucinewgame\nisready", "readyok")
        return self.proxy.search()[-1].split()[1]

    def try_learn_in_proxy(self):
        self.start_proxy_game()
        output = self.proxy.send_and_wait("result 1-0\nisready", "readyok")
        while not any("learned 1-0" in line or "not learned" in line for line in output):
            output = self.proxy.send_and_wait("isready", "readyok")
        return any("learned 1-0" in line for line in output)

    def count_game(self, is_learned):
        self.assertTrue(is_learned)
        self.model = replace(self.model, game_count=self.model.game_count + 1)

    def learn_in_library(self):
        self.count_game(self.rng.choice(self.handles).learn_win(self.model.move))

    def learn_in_proxy(self):
        self.count_game(self.try_learn_in_proxy())

    def edit_in_server(self):
        move = self.rng.choice(FIRST_MOVES)
        for edited_move, rating in ((self.model.move, "0"), (move, "7")):
            revision = self.request_json("position")["revisions"]["moves"][edited_move]
            self.request_json(f"set?move={edited_move}&revision={revision}", {"rating": rating})
        self.model = replace(self.model, move=move)

    def move_over(self):
        self.model = self.build_book("new.book")
        os.replace("new.book", "live.book")

    def copy_over(self):
        self.model = self.build_book("new.book")
        shutil.copy("new.book", "live.book")
        os.remove("new.book")

    def rebuild(self):
        os.remove("live.book")
        self.model = self.build_book("live.book")

    def rename_away_and_back(self):
        self.check_engines()
        os.rename("live.book", "renamed.book")
        self.check_engines()
        self.assertFalse(self.rng.choice(self.handles).learn_win(self.model.move))
        self.assertFalse(self.try_learn_in_proxy())
        self.check_file("renamed.book", self.model)
        os.rename("renamed.book", "live.book")

    def learn_through_hard_link(self):
        os.link(os.path.realpath("live.book"), "link.book")
        self.run_bookctl("learn", "link.book", f"--line={self.model.move}", "--side=white", "--result=1-0")
        self.count_game(True)
        self.learn_in_library()
        self.check_file("link.book", self.model)
        os.remove("link.book")

    def retarget_symlink(self):
        target = f"target-{self.rng.getrandbits(32)}.book"
        self.model = self.build_book(target)
        os.symlink(target, "new.book")
        os.replace("new.book", "live.book")

    def copy_to_backup(self):
        Path("backup.book").write_bytes(Path("live.book").read_bytes())
        self.backup_model = self.model

    def run_backup_command(self):
        self.run_bookctl("backup", "live.book", "backup.book", "--force")
        self.backup_model = self.model

    def restore_backup(self):
        shutil.copy2("backup.book", "live.book")  # Also restores the modification time.
        self.model = self.backup_model

    def kill_proxy(self):
        self.proxy.process.kill()
        self.proxy.process.wait()
        self.proxy = self.start_proxy("live.book")

    def replace_lower_layer(self):
        self.reply = self.rng.choice(REPLIES)
        self.run_bookctl("set", "new.book", "--at", LOWER_LINE, f"{self.reply}=7")
        self.rng.choice((shutil.copy, os.replace))("new.book", "lower.book")
        Path("new.book").unlink(missing_ok=True)

    def test_engines_follow_the_path_and_lose_no_game(self):
        steps = [
            *(self.learn_in_library, self.learn_in_proxy) * 3,
            self.edit_in_server,
            self.move_over,
            self.copy_over,
            self.rebuild,
            self.rename_away_and_back,
            self.learn_through_hard_link,
            self.retarget_symlink,
            self.copy_to_backup,
            self.run_backup_command,
            self.restore_backup,
            self.kill_proxy,
            self.replace_lower_layer,
        ] * ROUND_COUNT
        self.rng.shuffle(steps)
        for step_index, step in enumerate(steps):
            try:
                step()
                # Skipping some checks lets an engine miss a state, or learn before it has probed.
                if self.rng.random() < 0.7:
                    self.check_engines()
                    self.check_server()
                self.check_file("live.book", self.model)
                self.run_bookctl("verify", "live.book")
                self.assertEqual(glob.glob("*.book?*"), [])
            except AssertionError as error:
                error.add_note(f"in step {step_index}, {step.__name__}")
                raise
