"""Traversals of a whole book: `--memory`, and the bounds of `tree` and of suites."""

import hashlib
import json
import os
import random
import shutil
import subprocess
import zlib
from pathlib import Path

from support import BOOKCTL, BookTestCase, format_game

SEED_COUNT = 20 if os.environ.get("BOOK_EXHAUSTIVE") else 2
# Each command runs on a fresh copy of a.book.
TRAVERSALS = (
    "export copy.book out.pgn",
    "export copy.book out.csv",
    "show copy.book --counts",
    "prune copy.book --plies 12 --unreachable",
    "remove copy.book a3 b3",
    "diff copy.book b.book",
)


def generate_pawn_games(game_count: int, seed: int, files: str = "abcdefgh") -> str:
    """Returns games in which each pawn of `files` advances twice, in random order. Many lines transpose."""
    rng, games = random.Random(seed), []
    for index in range(game_count):
        sides = []
        for ranks in ("34", "65"):
            order = "".join(rng.sample(files * 2, 2 * len(files)))
            sides.append([file + ranks[order.index(file) < step] for step, file in enumerate(order)])
        movetext = " ".join(f"{white} {black}" for white, black in zip(*sides))
        games.append(format_game(movetext, rng.choice(["1-0", "0-1", "1/2-1/2"]), Round=index))
    return "".join(games)


class WholeBookTest(BookTestCase):
    def import_games(self, book: str, pgn: str, *options: object) -> None:
        Path(book).unlink(missing_ok=True)
        self.run_bookctl("import", book, self.write_file("games.pgn", pgn), *options)

    def run_traversal(self, command: str, *options: str) -> tuple[str, int]:
        """Returns a digest of all results of `command`, and its peak resident memory in KiB."""
        shutil.copy("a.book", "copy.book")
        result = subprocess.run(
            ["time", "-qf", "%M", "-o", "peak.txt", BOOKCTL, *command.split(), *options],
            capture_output=True,
        )
        self.assertEqual((result.returncode, result.stderr), (int(command.startswith("diff")), b""))
        digest = hashlib.sha1(result.stdout)
        for path in Path().glob("out.*"):
            digest.update(path.read_bytes())
            path.unlink()
        if command.startswith(("prune", "remove")):
            digest.update(self.get_info("copy.book")["fingerprint"].encode())
        return digest.hexdigest(), int(Path("peak.txt").read_text())

    def test_results_do_not_depend_on_the_memory_limit(self) -> None:
        other_traversals = (
            "export copy.book out.jsonl",
            "export copy.book out.abk --mode wide --max-size 64K",
            "export copy.book out.pgn --at a3",
            "diff copy.book b.book --all --json",
        )
        for seed in range(SEED_COUNT):
            rng = random.Random(seed)
            self.import_games("b.book", generate_pawn_games(30, seed + 100, "abcde"))
            self.import_games("a.book", generate_pawn_games(200, seed, "abcde"))
            self.run_bookctl("set", "a.book", "--at", "a3 a6", "b3=6", "--comment", "A comment")
            if seed % 2 == 1:  # Leaves missing moves and unreachable positions.
                self.run_bookctl("prune", "a.book", "--min-games", 2)
            for command in TRAVERSALS + other_traversals:
                expected, _ = self.run_traversal(command)
                for limit in (f"{rng.randint(1, 20)}K", f"{rng.randint(50, 2000)}K"):
                    with self.subTest(seed=seed, command=command, limit=limit):
                        self.assertEqual(self.run_traversal(command, "--memory", limit)[0], expected)

    def test_peak_memory_is_within_the_limit(self) -> None:
        limit_kilobytes = 40 << 10
        self.import_games("a.book", generate_pawn_games(40_000, 0))
        self.import_games("b.book", generate_pawn_games(10, 1))
        for command in TRAVERSALS:
            with self.subTest(command=command):
                digest, peak_kilobytes = self.run_traversal(command, "--memory", f"{limit_kilobytes}K")
                self.assertLess(peak_kilobytes, limit_kilobytes)
                if command.endswith(".pgn"):  # It has many games, which the default writes in parallel.
                    expected, default_peak_kilobytes = self.run_traversal(command)
                    self.assertEqual(digest, expected)
                    self.assertGreater(default_peak_kilobytes, limit_kilobytes)

    def test_replacing_a_large_export_does_not_hold_it_in_memory(self) -> None:
        self.import_games("a.book", format_game())
        self.run_bookctl("export", "a.book", "out.pgn")
        content = Path("out.pgn").read_bytes().rpartition(b"% bookctl")[0] + b" " * (48 << 20) + b"\n"
        self.write_file("out.pgn", content + b"%% bookctl checksum %08x\n" % zlib.crc32(content))
        self.assertLess(self.run_traversal("export copy.book out.pgn")[1], 40 << 10)

    def test_an_unusable_temporary_directory_is_named(self) -> None:
        self.import_games("a.book", generate_pawn_games(20, 0))
        result = subprocess.run(
            [BOOKCTL, "show", "a.book", "--counts", "--memory", "1K"],
            env=os.environ | {"TMPDIR": "missing-directory"},
            capture_output=True,
            text=True,
        )
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("missing-directory", result.stderr)

    def test_tree_reports_that_its_limit_ended_it(self) -> None:
        self.import_games("a.book", generate_pawn_games(5, 0))
        tree = ("tree", "a.book", "--plies", 40, "--all")
        whole = json.loads(self.run_bookctl(*tree, "--json"))
        move_count = len(whole["nodes"])
        self.assertFalse(whole["truncated"])
        self.assertEqual(json.loads(self.run_bookctl(*tree, "--json", "--limit", move_count)), whole)
        result = self.try_bookctl(*tree, "--json", "--limit", 7)
        self.assertEqual(json.loads(result.stdout), whole | {"nodes": whole["nodes"][:7], "truncated": True})
        self.assertIn("Stopped after 7 moves. Raise --limit", result.stderr)

    def test_diff_json_is_complete_without_differences(self) -> None:
        self.import_games("a.book", format_game())
        self.assertEqual(
            json.loads(self.run_bookctl("diff", "a.book", "a.book", "--json")),
            {"only_a": 0, "only_b": 0, "rated_differently": 0, "differences": []},
        )
