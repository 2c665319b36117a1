"""Times operations whose cost must not grow with a book's history, in CPU time.

Usage: history_scale.py BOOKCTL LIBBOOK PGN, where PGN has at least 100,000 games.
"""

import ctypes
import itertools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import TABLE_HEADER, print_time_ratio

BOOK_PRELOAD = 2
BOOKCTL, LIBBOOK, PGN = (Path(argument).resolve() for argument in sys.argv[1:4])


def measure_command(*arguments: str, stdin: str = "") -> float:
    start_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([BOOKCTL, *arguments], input=stdin, text=True, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start_seconds


def measure_undo(edit_count: int) -> float:
    """Returns the time of one undo, averaged over undoing `edit_count` edits."""
    book = f"undo-{edit_count}.book"
    measure_command("add", book, "--line", "e4")
    measure_command("shell", book, stdin="".join(f"set e4={1 + i % 2}\n" for i in range(edit_count)))
    return measure_command("shell", book, stdin="undo\n" * edit_count) / edit_count


def measure_first_pick(game_count: int) -> float:
    """Returns the time of a preloaded handle's first pick after another process has learned a game."""
    book, game_indexes = f"learned-{game_count}.book", itertools.count()
    with PGN.open("rb") as source, open("games.pgn", "wb") as games:
        games.writelines(
            itertools.takewhile(
                lambda line: not line.startswith(b"[Event ") or next(game_indexes) < game_count, source
            )
        )
    measure_command("import", book, "games.pgn")
    measure_command("learn", book, "games.pgn", "--both", "--side", "white", "--all-moves")
    library = ctypes.CDLL(str(LIBBOOK))
    library.book_open.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(library.book_open(book.encode(), BOOK_PRELOAD))
    durations = []
    for _ in range(5):
        measure_command("learn", book, "--line", "e4 e5", "--side", "white", "--result", "1-0")
        start_seconds = time.process_time()
        if library.book_pick(handle, None, b"", ctypes.create_string_buffer(64)) <= 0:
            sys.exit(f"book_pick found no move in {book}")
        durations.append(time.process_time() - start_seconds)
    library.book_close(handle)
    return statistics.median(durations)


with tempfile.TemporaryDirectory() as directory:
    os.chdir(directory)
    print(TABLE_HEADER)
    print_time_ratio("each of 10,000 undos", measure_undo(10_000), "each of 1,000", measure_undo(1000))
    print_time_ratio(
        "preloaded pick after learning, 100,000 learned games",
        measure_first_pick(100_000),
        "1,000 learned games",
        measure_first_pick(1000),
    )
