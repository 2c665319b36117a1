"""Snapshot tests of bookctl's exit statuses, output and exported bytes.

Each file in transcripts/ is one test. Its lines that start with `$ ` are bash commands, which run in order
in an empty temporary directory that has links to `samples` and to tests/data (`data`). A command is followed
by its expected stdout, its stderr (prefix `2> `) and, unless it is 0, its exit status (`[exit N]`).

BOOKCTL is the path of the binary. BOOK_UPDATE_SNAPSHOTS=1 rewrites the transcripts with the actual output,
so a new case needs only its `$ ` line.
"""

import difflib
import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

TEST_DIRECTORY = Path(__file__).resolve().parent
SOURCE_DIRECTORY = TEST_DIRECTORY.parents[1]
SEARCH_PATH = os.environ["PATH"] + ":/usr/games"
PROMPT = "$ "
COMMAND_TIMEOUT_SECONDS = 120
# Evaluations differ between engine versions, so the transcripts that use Stockfish require this one.
STOCKFISH_VERSION = "Stockfish 15.1"

# (pattern, replacement) for output that differs between runs.
MASKS = [
    (r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?", "<time>"),
    (r'"(time|seconds|busy|bytes)":[\d.e+-]+', r'"\1":<masked>'),
    (r"(?m)^(bytes +)[\d,]+$", r"\1<masked>"),
    (r"\b\d+(\.\d+)? s\b", "<duration>"),
    (r"busy \d+%", "busy <masked>"),
    (r"127\.0\.0\.1:\d+", "127.0.0.1:<port>"),
    (r"/[0-9a-f]{32}/", "/<secret>/"),
]


@functools.cache
def has_required_stockfish() -> bool:
    path = shutil.which("stockfish", path=SEARCH_PATH)
    if path is None:
        return False
    banner = subprocess.run([path, "quit"], capture_output=True, text=True, check=True).stdout
    return banner.startswith(STOCKFISH_VERSION + " ")


def mask_output(text: str, directory: Path) -> str:
    text = text.replace(str(directory), "<directory>")
    for pattern, replacement in MASKS:
        text = re.sub(pattern, replacement, text)
    return text


def format_stream(data: bytes, prefix: str) -> str:
    """Returns the bytes `data` as transcript lines that start with `prefix`. Line endings stay visible."""
    text = data.decode(errors="backslashreplace").replace("\r", "\\r")
    if text and not text.endswith("\n"):
        text += "[no newline]\n"
    return "".join(f"{prefix}{line}\n" for line in text.split("\n")[:-1])


def run_command(command: str, directory: Path) -> str:
    """Runs `command` with bash in `directory` and returns its section of the transcript."""
    environment = os.environ | {
        "PATH": f"{directory / 'bin'}:{SEARCH_PATH}",
        "HOME": str(directory),
        "TZ": "UTC",
        "LC_ALL": "C",
    }
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=COMMAND_TIMEOUT_SECONDS,
    )
    output = format_stream(result.stdout, "") + format_stream(result.stderr, "2> ")
    status = f"[exit {result.returncode}]\n" if result.returncode != 0 else ""
    return f"{PROMPT}{command}\n{mask_output(output, directory)}{status}"


def run_commands(commands: list[str]) -> str:
    """Runs `commands` in a new temporary directory and returns their transcript."""
    with tempfile.TemporaryDirectory(prefix="snapshot-") as name:
        directory = Path(name).resolve()
        (directory / "bin").mkdir()
        (directory / "bin/bookctl").symlink_to(Path(os.environ["BOOKCTL"]).resolve(strict=True))
        (directory / "samples").symlink_to(SOURCE_DIRECTORY / "samples")
        (directory / "data").symlink_to(SOURCE_DIRECTORY / "tests/data")
        return "\n".join(run_command(command, directory) for command in commands)


def read_commands(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").split("\n")
    return [line.removeprefix(PROMPT) for line in lines if line.startswith(PROMPT)]


class SnapshotTest(unittest.TestCase):
    """Has a method test_NAME for each transcripts/NAME.txt."""

    def check_transcript(self, path: Path) -> None:
        commands = read_commands(path)
        self.assertTrue(commands, f"{path} has no commands")
        if any("--engine stockfish" in command for command in commands) and not has_required_stockfish():
            self.skipTest(f"{STOCKFISH_VERSION} is not installed")
        actual = run_commands(commands)
        if os.environ.get("BOOK_UPDATE_SNAPSHOTS") == "1":
            path.write_text(actual, encoding="utf-8")
        expected = path.read_text(encoding="utf-8")
        if actual != expected:
            diff = difflib.unified_diff(
                expected.splitlines(keepends=True), actual.splitlines(keepends=True), str(path), "actual"
            )
            self.fail("output differs; BOOK_UPDATE_SNAPSHOTS=1 accepts it\n" + "".join(diff))


def make_test_method(path: Path) -> Callable[[SnapshotTest], None]:
    return lambda test: test.check_transcript(path)


for transcript_path in sorted(TEST_DIRECTORY.glob("transcripts/*.txt")):
    setattr(SnapshotTest, f"test_{transcript_path.stem}", make_test_method(transcript_path))

if __name__ == "__main__":
    unittest.main()
