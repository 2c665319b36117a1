"""A book is one complete file between calls, and survives what users do to files."""

import glob
import json
import os
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from library_handle import BOOK_PRELOAD, LibraryHandle
from support import BookTestCase, format_game, generate_games


class BookFileTest(BookTestCase):
    def open_handle(self, path, flags=0):
        handle = LibraryHandle(path, flags)
        self.addCleanup(handle.close)
        return handle

    def setUp(self):
        super().setUp()
        self.write_file("games.pgn", generate_games(400))
        self.write_file("more.pgn", generate_games(3000, seed=1))
        self.run_bookctl("import", "live.book", "games.pgn")

    def test_book_moved_over_an_open_book_stays_intact(self):
        self.run_bookctl("import", "new.book", "more.pgn")
        expected = self.get_info("new.book")["fingerprint"]
        proxy = self.start_proxy("live.book")
        proxy.play_lost_game()
        os.rename("new.book", "live.book")
        proxy.quit()
        self.run_bookctl("verify", "live.book")
        self.assertEqual(self.get_info("live.book")["fingerprint"], expected)

    def test_backup_restored_after_sigterm_equals_the_backup(self):
        shutil.copy("live.book", "backup.book")
        self.run_bookctl("import", "live.book", "more.pgn")
        proxy = self.start_proxy("live.book")
        proxy.play_lost_game()
        proxy.process.terminate()
        proxy.process.wait()
        shutil.copy("backup.book", "live.book")
        self.run_bookctl("verify", "live.book")
        self.run_bookctl("diff", "live.book", "backup.book")

    def test_copy_of_an_idle_open_book_is_complete(self):
        proxy = self.start_proxy("live.book")
        for _ in range(3):
            proxy.play_lost_game()
        shutil.copy("live.book", "copy.book")
        self.assertEqual(self.get_info("copy.book")["learned_games"], 3)

    def test_learning_goes_to_the_rebuilt_book(self):
        proxy = self.start_proxy("live.book")
        proxy.play_lost_game()
        os.remove("live.book")
        self.run_bookctl("import", "live.book", "more.pgn")
        proxy.play_lost_game()
        proxy.quit()
        self.assertEqual(self.get_info("live.book")["learned_games"], 1)

    @unittest.skipUnless(os.geteuid() == 0, "needs root to run the proxy as another user")
    def test_reader_without_write_permission_sees_edits(self):
        self.run_bookctl("set", "small.book", "e4=7", "d4=1")
        proxy = self.start_proxy("small.book", "--no-learning", user=65534)
        self.assertIn("e2e4", proxy.play_lost_game()[-2])
        self.run_bookctl("set", "small.book", "e4=ban", "d4=7")
        self.assertIn("d2d4", proxy.play_lost_game()[-2])

    def test_host_program_may_read_the_book_file(self):
        handle = self.open_handle("live.book")
        for _ in range(3):
            self.assertTrue(handle.learn_win("e2e4 e7e6"))
            Path("live.book").read_bytes()  # Closing any descriptor releases the process's POSIX locks.
            self.run_bookctl("learn", "live.book", "--line", "e4", "--side", "white", "--result", "1-0")
        self.run_bookctl("verify", "live.book")
        self.assertEqual(self.get_info("live.book")["learned_games"], 6)

    def test_hard_links_are_one_book(self):
        os.link("live.book", "link.book")
        proxies = [self.start_proxy(name) for name in ("live.book", "link.book")]
        for proxy in proxies * 2:
            proxy.play_lost_game()
        self.run_bookctl("import", "live.book", "more.pgn")
        self.assertTrue(os.path.samefile("live.book", "link.book"))
        self.assertEqual(self.get_info("link.book")["learned_games"], 4)

    def test_session_step_does_not_apply_to_another_book(self):
        for name in ("a.book", "b.book"):
            self.run_bookctl("set", name, "e4=4")
        self.assertTrue(self.open_handle("b.book").learn_win("e2e4"))
        handle = self.open_handle("a.book")
        self.assertTrue(handle.learn_win("e2e4"))
        self.assertEqual(handle.get_ratings(), {"e2e4": 5.25})
        os.rename("b.book", "a.book")
        self.assertEqual(handle.get_ratings(), {"e2e4": 5})

    def test_preloaded_handle_returns_the_new_moves_while_it_reloads_a_large_book(self):
        handle = self.open_handle("live.book", BOOK_PRELOAD)
        self.write_file("many.pgn", generate_games(20_000, seed=2))
        self.run_bookctl("import", "live.book", "many.pgn")
        self.assertGreater(self.get_info("live.book")["moves"], 1 << 15)  # More than one probe loads.
        reference = self.open_handle("live.book")
        line = ""
        while ratings := reference.get_ratings(line):
            self.assertEqual(handle.get_ratings(line), ratings)
            line += f" {max(ratings, key=ratings.get)}"
        self.assertGreater(len(line.split()), 4)

    def test_simultaneous_imports_into_a_new_book_all_succeed(self):
        inputs = [self.write_file(f"{seed}.pgn", generate_games(50, seed)) for seed in range(8)]
        with ThreadPoolExecutor(len(inputs)) as executor:
            list(executor.map(lambda pgn: self.run_bookctl("import", "new.book", pgn), inputs))
        self.run_bookctl("import", "expected.book", *inputs)
        self.assertEqual(*(self.get_info(name)["fingerprint"] for name in ("new.book", "expected.book")))
        self.assertEqual(glob.glob("new.book*"), ["new.book"])

    def test_change_larger_than_the_memory_buffer_is_committed(self):
        text = "x" * 1_000_000
        lines = [f"1. {file}3 {{{text}}} {reply}6 {{{text}}}" for file in "abcdefgh" for reply in "abcd"]
        self.write_file("notes.pgn", "".join(format_game(line) for line in lines))
        self.run_bookctl("add", "live.book", "notes.pgn")
        self.assertGreater(os.path.getsize("live.book"), 32 << 20)
        self.run_bookctl("verify", "live.book")
        self.assertEqual(self.get_info("live.book")["comments"], 40)

    def test_backup_of_a_book_in_use_is_complete_and_as_private_as_the_book(self):
        os.chmod("live.book", 0o600)
        self.start_proxy("live.book").play_lost_game()
        report = json.loads(self.run_bookctl("backup", "live.book", "saved.book", "--json"))
        self.assertEqual(report, {"file": "saved.book", "bytes": os.path.getsize("saved.book")})
        self.assertEqual(self.get_info("saved.book"), self.get_info("live.book"))
        self.assertEqual(os.stat("saved.book").st_mode & 0o777, 0o600)

    def test_failed_backup_keeps_its_target(self):
        self.run_bookctl("set", "saved.book", "e4=7")
        os.symlink("saved.book", "link.book")
        content = Path("live.book").read_bytes()
        self.write_file("corrupt.book", content[:8192] + bytes(4096) + content[12288:])
        expected = Path("saved.book").read_bytes()
        for source, *options in (
            ("live.book",),
            ("link.book", "--force"),
            ("corrupt.book", "--force"),
            ("games.pgn", "--force"),
            ("missing.book", "--force"),
        ):
            with self.subTest(source):
                status = self.try_bookctl("backup", source, "saved.book", *options).returncode
                self.assertEqual(status, 2 if source == "link.book" else 3)
                self.assertTrue(Path("saved.book").read_bytes() == expected)
                self.assertEqual(glob.glob("saved.book*"), ["saved.book"])
