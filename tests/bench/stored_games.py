"""Measures the import and the queries of a book with stored games, at two sizes."""

from pathlib import Path

import web_latency
from timing import (
    format_duration,
    measure_peak_megabytes,
    measure_seconds,
    print_row,
    print_speedup,
    print_time_ratio,
    run_shell,
)

REMOVE_BOOK = "rm -f games.book"
FILTERS = "--min-elo 2400 --since 2000"


def measure_book(pgn: str, label: str) -> None:
    """Reports on games.book, which was imported from `pgn`."""
    book_size, pgn_size = (Path(name).stat().st_size for name in ("games.book", pgn))
    print_row(
        f"size with stored games, {label}",
        f"{book_size / 1e6:.0f} MB",
        "the PGN",
        f"{pgn_size / 1e6:.0f} MB",
        f"{book_size / pgn_size:.2f}× the size",
    )
    for endpoint, seconds in web_latency.measure_filtered_latencies(Path("games.book")).items():
        print_row(f"web UI, filtered {endpoint} request, {label}", format_duration(seconds))
    for command in "show games.book", "games games.book", "export games.book games.bin":
        seconds = measure_seconds(f"bookctl {command} {FILTERS}", run_count=3)
        print_row(f"filtered {command.split()[0]}, {label}", format_duration(seconds))


def bench_stored_games() -> None:
    print_speedup(
        "import masters with `--store-games`",
        measure_seconds("bookctl import games.book masters.pgn --store-games", REMOVE_BOOK),
        "polyglot make-book",
        measure_seconds("polyglot make-book -pgn masters.pgn -bin reference.bin -max-ply 40", run_count=3),
    )
    measure_book("masters.pgn", "masters")


def bench_stored_games_at_scale() -> None:
    run_shell(
        "bench_distinct_games masters.pgn 5 0 > ten.pgn & bench_distinct_games masters.pgn 5 1 > half.pgn; "
        "wait; cat half.pgn >> ten.pgn; rm half.pgn; sync"
    )
    command = "bookctl import games.book ten.pgn --memory 256M"
    print_time_ratio(
        "import ten times masters with `--store-games --memory 256M`",
        measure_seconds(f"{command} --store-games", REMOVE_BOOK, 2),
        "without stored games",
        measure_seconds(command, REMOVE_BOOK, 2),
    )
    run_shell(REMOVE_BOOK)
    print_row("peak memory of that import", f"{measure_peak_megabytes(command + ' --store-games'):.0f} MB")
    measure_book("ten.pgn", "ten times masters")
    run_shell("rm ten.pgn games.book")
