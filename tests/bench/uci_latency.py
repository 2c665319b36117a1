"""Times round trips through `bookctl uci` and through polyglot's adapter, with the same engine and book."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

MIDDLEGAME_MOVES = (
    b"e2e4 d7d6 g1f3 c7c5 d2d4 c5d4 f3d4 g8f6 b1c3 b8c6 f1e2 g7g6 c1e3 f8g7 f2f3 e8g8 d1d2 d6d5 "
    b"e1c1 d5e4 d4c6 d8d2 e3d2 b7c6 f3e4 f6g4 d1f1 g7d4 c3d1 g4f6 e2f3 f6d7 d2c3 e7e5 f1e1 f8e8 "
    b"b2b3 a7a5 c3d4 e5d4"
)
REQUESTS = {
    "go nodes 1, move 3": b"position startpos moves a2a3 h7h5 a3a4 h5h4\ngo nodes 1\n",
    "go nodes 1, move 21": b"position startpos moves " + MIDDLEGAME_MOVES + b"\ngo nodes 1\n",
    "book move": b"position startpos moves e2e4 c7c5\ngo wtime 60000 btime 60000\n",
}


def send_and_wait(process: "subprocess.Popen[bytes]", request: bytes, terminator: bytes) -> bytes:
    assert process.stdin and process.stdout
    os.write(process.stdin.fileno(), request)
    response = b""
    while not (terminator in response and response.endswith(b"\n")):
        chunk = os.read(process.stdout.fileno(), 1 << 16)
        if not chunk:
            sys.exit(f"{process.args!r} exited before sending {terminator!r}")
        response += chunk
    return response


def measure_round_trip(process: "subprocess.Popen[bytes]", label: str) -> float:
    start = time.perf_counter()
    response = send_and_wait(process, REQUESTS[label], b"bestmove")
    elapsed = time.perf_counter() - start
    if (b"seldepth" in response) == (label == "book move"):
        sys.exit(f"{process.args!r} gave no {label}: {response!r}")
    return elapsed


def measure_round_trips(pgn: Path, round_count: int = 2000) -> dict[str, tuple[float, float]]:
    """Returns (bookctl, polyglot) median seconds by request. Builds books from `pgn` in the cwd."""
    subprocess.run(
        ["bookctl", "import", "uci.book", pgn, "--export", "uci.bin"], check=True, capture_output=True
    )
    commands = [
        ["bookctl", "uci", "--book", "uci.book", "--engine", "stockfish"],
        ["polyglot", "-noini", "-ec", "stockfish", "-pg", "Book=true", "-pg", "BookFile=uci.bin"],
    ]
    medians = {}
    with ExitStack() as stack:
        processes = [
            stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            for command in commands
        ]
        for process in processes:
            send_and_wait(process, b"uci\n", b"uciok")
            send_and_wait(process, b"isready\n", b"readyok")
        for label in REQUESTS:
            # Interleaved, so that both run under the same system load.
            samples = [
                [measure_round_trip(process, label) for process in processes] for _ in range(round_count)
            ]
            bookctl_median, polyglot_median = (statistics.median(times) for times in zip(*samples))
            medians[label] = bookctl_median, polyglot_median
        for process in processes:
            process.communicate(b"quit\n")
    return medians
