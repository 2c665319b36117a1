"""Test harness of the fault suites: temporary directory, process execution and case sampling."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
PROGRAM_DIRECTORY = Path(os.environ.get("BOOK_PROGRAM_DIR", ROOT / "build/bin"))
SAMPLE_GAMES = ROOT / "samples/games.pgn"
FIXTURE_DIRECTORY = ROOT / "tests/data/books"
EXHAUSTIVE = "BOOK_EXHAUSTIVE" in os.environ
SANITIZED = bool(os.environ.get("BOOK_SANITIZE"))

# Sanitizers exit with 99, which is distinct from bookctl's exit statuses.
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{PROGRAM_DIRECTORY}:{os.environ['PATH']}",
    "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0",
    "UBSAN_OPTIONS": "exitcode=99",
    "TSAN_OPTIONS": f"exitcode=99:atexit_sleep_ms=0:suppressions={ROOT}/tests/faults/uninstrumented.supp",
}

Item = TypeVar("Item")


def sample_cases(items: Sequence[Item], count: int, seed: str) -> Sequence[Item]:
    """Returns `count` items chosen by `seed`: a tenth of that under sanitizers, and all if EXHAUSTIVE."""
    if EXHAUSTIVE:
        return items
    return random.Random(seed).sample(items, min(len(items), -(-count // 10) if SANITIZED else count))


def print_statistics(message: str) -> None:
    print(message, file=sys.stderr)


def format_pgn_game(moves: str, result: str = "1-0", event: object = "Test") -> str:
    return f'[Event "{event}"]\n[White "Alpha"]\n[Black "Beta"]\n[Result "{result}"]\n\n{moves} {result}\n\n'


def read_sample_games() -> list[str]:
    return ["[Event " + game for game in SAMPLE_GAMES.read_text().split("[Event ")[1:]]


class TemporaryDirectoryTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="bookctl-test-")
        self.addCleanup(temporary.cleanup)
        self.directory = Path(temporary.name).resolve() / "work"
        self.directory.mkdir()

    def run_command(self, command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            shlex.split(command),
            cwd=self.directory,
            env=ENVIRONMENT | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )

    def start_process(self, command: str, **variables: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            shlex.split(command),
            cwd=self.directory,
            env=ENVIRONMENT | variables,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_checked(self, command: str) -> str:
        result = self.run_command(command)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout

    def run_json(self, arguments: str) -> Any:
        return json.loads(self.run_checked(f"bookctl {arguments} --json"))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "timed out after 60 s waiting for the condition")
            time.sleep(0.002)

    def get_staged_size(self) -> int:
        with suppress(FileNotFoundError):
            return sum(path.stat().st_size for path in self.directory.glob("*.staged-*"))
        return 0

    def list_files(self) -> list[str]:
        return sorted(os.listdir(self.directory))

    def read_files(self) -> dict[str, bytes]:
        return {name: (self.directory / name).read_bytes() for name in self.list_files()}

    def restore_files(self, files: dict[str, bytes]) -> None:
        for name in self.list_files():
            (self.directory / name).unlink()
        for name, content in files.items():
            (self.directory / name).write_bytes(content)

    def copy_version_1_book(self, name: str) -> Path:
        """Creates the book `name` in format version 1, with every kind of record and a leftover WAL."""
        for suffix in ("", "-wal"):
            shutil.copy(FIXTURE_DIRECTORY / f"version-1-full.book{suffix}", self.directory / (name + suffix))
        return self.directory / name

    def make_full_book(self, name: str, game_count: int) -> None:
        """Creates the book `name` from `game_count` sample games, with records in every table."""
        (self.directory / "first.pgn").write_text("".join(read_sample_games()[:game_count]))
        (self.directory / "one.pgn").write_text(read_sample_games()[-1])
        (self.directory / "first.tsv").write_text("eco\tname\tpgn\nB20\tSicilian Defence\t1. e4 c5\n")
        for arguments in (
            "import {} first.pgn --plies 12",
            "import {} one.pgn --plies 8",
            "add {} --line '1. e4! {{The main line.}} c5! (1... e5?! 2. f4??) 2. Nf3! d6! 3. d4!'",
            "set {} --fen '4k3/8/8/8/8/8/4P3/4K3 w - - 0 1' Kd2=6 e4=ban",
            "names {} first.tsv",
            "config {} mode=normal",
            "check {} --engine sample_engine --nodes 1000 --positions 3 --threads 1 --loss 9000 --limit 9000",
            "learn {} --line 'e4 c5 Nf3 d6 d4' --side white --result 0-1",
            "set {} d4=6.5",
        ):
            self.run_checked("bookctl " + arguments.format(name))
