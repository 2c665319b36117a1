"""Base class of the cluster tests, which run real processes on real files."""

import contextlib
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM_DIRECTORY = Path(os.environ["BOOK_PROGRAM_DIR"])
SAMPLE_GAMES = Path(__file__).resolve().parents[2] / "samples" / "games.pgn"
ENGINE_OPTIONS = "--engine /usr/games/stockfish --option Hash=1 --nodes 1000"
# The second game has the signature of a continuation of the first. Only the third, which has other tags and
# is in another of 3 parts, shows that the book has a second game with the move 4.d3.
GAME_TEMPLATE = '[Round "{}"]\n[White "Alder"]\n[Black "Birch"]\n\n1. a3 a6 2. b3 b6 3. c3 c6 4. {}\n\n'
AMBIGUOUS_GAMES = "".join(
    GAME_TEMPLATE.format(*fields) for fields in ((1, "d3 *"), (1, "h3 h6 1-0"), (2, "d3 d6 0-1"))
)


class SandboxTest(unittest.TestCase):
    """Runs commands in a temporary directory, with BOOK_PROGRAM_DIR on the PATH."""

    maxDiff = None

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.directory = self.root / "my games"
        self.directory.mkdir()
        self.environment = os.environ | {"PATH": f"{self.root}:{PROGRAM_DIRECTORY}:{os.environ['PATH']}"}
        shutil.copy(SAMPLE_GAMES, self.directory)

    def start_process(self, command: str) -> "subprocess.Popen[str]":
        process = self.enterContext(
            subprocess.Popen(
                shlex.split(command),
                cwd=self.directory,
                env=self.environment,
                text=True,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        )
        self.addCleanup(process.kill)
        return process

    def wait_for_exit(self, process: "subprocess.Popen[str]", expected_status: int = 0) -> tuple[str, str]:
        stdout, stderr = process.communicate(timeout=120)
        self.assertEqual(process.returncode, expected_status, f"{process.args!r}\n{stdout}{stderr}")
        return stdout, stderr

    def run_command(self, command: str, expected_status: int = 0) -> tuple[str, str]:
        """Returns the stdout and stderr of `command`, which must exit with `expected_status`."""
        return self.wait_for_exit(self.start_process(command), expected_status)

    def run_json(self, command: str, expected_status: int = 0) -> Any:
        return json.loads(self.run_command(command + " --json", expected_status)[0])

    def assert_rejected(self, command: str, expected_status: int, expected_message: str) -> None:
        files_before = self.list_files()
        stderr = self.run_command(command, expected_status)[1]
        self.assertIn(expected_message, stderr)
        self.assertNotIn("Traceback", stderr)
        self.assertEqual(self.list_files(), files_before)

    def write_file(self, name: str, text: str) -> None:
        (self.directory / name).write_text(text)

    def list_files(self) -> list[str]:
        return sorted(os.listdir(self.directory))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def inject_failure(self, **scripts_by_subcommand: str) -> None:
        """Replaces the driver's first call of each subcommand with a shell script; `$real` is bookctl."""
        shutil.copy(PROGRAM_DIRECTORY / "bookctl-cluster", self.root)
        cases = "".join(
            f'{subcommand}) if ln -s $$ "$root/{subcommand}.injected" 2>/dev/null; '
            f"then {script}; exit; fi ;;\n"
            for subcommand, script in scripts_by_subcommand.items()
        )
        wrapper = self.root / "bookctl"
        wrapper.write_text(f"""#!/bin/sh
            real={shlex.quote(str(PROGRAM_DIRECTORY / "bookctl"))} root={shlex.quote(str(self.root))}
            case $* in *--dry-run*) exec "$real" "$@" ;; esac
            case $1 in {cases} esac
            exec "$real" "$@"
            """)
        wrapper.chmod(0o755)

    def list_injected_subcommands(self) -> list[str]:
        return sorted(path.stem for path in self.root.iterdir() if path.suffix == ".injected")

    def is_running(self, subcommand: str) -> bool:
        """Returns whether the script injected for `subcommand` is still running."""
        pid = os.readlink(self.root / f"{subcommand}.injected")
        try:
            return ") Z " not in Path("/proc", pid, "stat").read_text()
        except OSError:
            return False

    def read_records(self, book: str, table: str) -> bytes:
        """Returns the concatenated records of `table`, independent of its page boundaries."""
        with contextlib.closing(sqlite3.connect(self.directory / book)) as database:
            rows = database.execute(f"SELECT page FROM {table} ORDER BY first_key")
            return b"".join(page[20:] for (page,) in rows)

    def assert_same_books(self, first: str, second: str) -> None:
        for table in "moves", "games", "starts", "scores", "comments", "settings":
            self.assertTrue(
                self.read_records(first, table) == self.read_records(second, table), f"{table} differ"
            )
        self.run_command(f"bookctl verify {second}")

    def assert_same_imports(self, first: str, second: str) -> None:
        """Also compares the metadata and then imports games.pgn into both and compares the reports."""
        self.assert_same_books(first, second)
        reports = []
        for book in first, second:
            info = self.run_json(f"bookctl info {book}")
            del info["bytes"]
            reports.append((info, self.run_json(f"bookctl import {book} games.pgn")))
        self.assertEqual(*reports)

    def assert_same_stored_games(self, first: str, second: str) -> None:
        """Compares the games and, through a filtered export, their index. The game ids may differ."""
        outputs = []
        for book in first, second:
            games = sorted(self.run_command(f"bookctl games {book} --pgn --limit 0")[0].split("[Event "))
            self.run_command(f"bookctl export {book} '{self.root}/moves.csv' --min-length 30")
            outputs.append((games, (self.root / "moves.csv").read_text()))
        self.assertGreater(len(outputs[0][0]), 400)
        self.assertTrue(outputs[0] == outputs[1], "the stored games differ")
