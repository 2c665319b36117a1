"""Times each feature and its baseline, and prints the ratios. See scripts/bench."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import stored_games
import uci_latency
import web_latency
from timing import (
    TABLE_HEADER,
    format_duration,
    measure_interleaved,
    measure_peak_megabytes,
    measure_seconds,
    print_row,
    print_speedup,
    print_time_ratio,
    run_shell,
)

DATA_DIRECTORY = Path(os.environ["BOOK_DATA"]).resolve()
GNUCHESS_BOOK = "/usr/share/games/gnuchess/book.bin"
ECO = "/usr/share/pgn-extract/eco.pgn"
REMOVE_NEW_BOOK = "rm -f new.book"
COPY_MASTERS_BOOK = "cp masters.book new.book; sync"
TRAVERSAL_LABELS = (
    "export .pgn",
    "export .csv",
    "show --counts",
    "diff with lichess",
    "remove 1.b3",
    "prune --plies 20 --unreachable",
)
MASTERS_GAME_COUNT = 228_666


def format_import_command(file: str) -> str:
    return f"bookctl import new.book {file} --export new.bin"


def format_make_book_command(file: str) -> str:
    return f"polyglot make-book -pgn {file} -bin reference.bin -max-ply 40"


def prepare_data() -> None:
    for name in ("masters", "lichess", "engines"):
        run_shell(
            f"zstd -dc {DATA_DIRECTORY}/{name}.pgn.zst > {name}.pgn && bookctl import {name}.book {name}.pgn"
        )
    # The first 1,700 games make a book a hundredth the size of the whole.
    for name, games in (("one", 1), ("thousand", 1000), ("small", 1700), ("month", 8000), ("match", 10_000)):
        run_shell(f"awk '/^\\[Event /{{ if (++n > {games}) exit }} 1' masters.pgn > {name}.pgn")
    run_shell("bookctl import small.book small.pgn; sync")


def measure_import_megabytes(file: str, options: str = "") -> str:
    run_shell(REMOVE_NEW_BOOK)
    return f"{measure_peak_megabytes(f'{format_import_command(file)} {options}'):.0f} MB"


def bench_import_file(name: str, baseline_name: str, baseline_command: str, round_count: int) -> None:
    compressed = f"{DATA_DIRECTORY}/{name}.pgn.zst"
    commands = [
        f"{format_import_command(file)} --threads {thread_count}"
        for thread_count in (1, 2)
        for file in (f"{name}.pgn", compressed)
    ]
    baseline_seconds, zstd_seconds, *import_seconds = measure_interleaved(
        [baseline_command, f"zstd -t {compressed}", *commands], REMOVE_NEW_BOOK, round_count
    )
    for label, plain_seconds, compressed_seconds in zip(
        ("one thread", "two threads"), import_seconds[::2], import_seconds[1::2]
    ):
        print_speedup(f"import {name}, {label}", plain_seconds, baseline_name, baseline_seconds)
        print_time_ratio(
            f"import {name} from .zst, {label}", compressed_seconds, "plain import", plain_seconds
        )
    # The Karp-Flatt metric: Amdahl's law, solved for the serial fraction at two threads.
    print_row(f"import {name}, serial fraction", f"{2 * import_seconds[2] / import_seconds[0] - 1:.0%}")
    print_row(f"zstd -t {name}.pgn.zst", format_duration(zstd_seconds))
    print_row(
        f"peak memory, {name}",
        measure_import_megabytes(f"{name}.pgn", "--threads 2"),
        baseline_name,
        f"{measure_peak_megabytes(baseline_command):.0f} MB",
    )


def bench_import() -> None:
    for name, round_count in ("masters", 5), ("lichess", 15):
        bench_import_file(name, "polyglot make-book", format_make_book_command(f"{name}.pgn"), round_count)
    # polyglot ignores FEN tags, and stops at the first game that has one.
    bench_import_file("engines", "pgn-extract -r", "pgn-extract -s -r engines.pgn", 15)
    print_speedup(
        "import one game",
        measure_seconds(format_import_command("one.pgn") + " --mode fun", REMOVE_NEW_BOOK, 21),
        "polyglot make-book",
        measure_seconds(format_make_book_command("one.pgn") + " -min-game 1"),
    )
    run_shell(
        'mkdir files; awk \'/^\\[Event /{ close(f); f = "files/" ++n ".pgn" } { print > f }\' thousand.pgn'
    )
    print_speedup(
        "import 1,000 one-game files",
        measure_seconds(format_import_command("files"), REMOVE_NEW_BOOK, 21),
        "polyglot make-book, files concatenated",
        measure_seconds(format_make_book_command("thousand.pgn")),
    )
    arena = f"{DATA_DIRECTORY}/books/libra8.abk"
    print_time_ratio(
        "import libra8.abk",
        measure_seconds(format_import_command(arena), REMOVE_NEW_BOOK),
        "cksum of the file",
        measure_seconds(f"cksum {arena}"),
    )
    print_row(
        "peak memory, masters, 400 plies, `--memory 128M`",
        measure_import_megabytes("masters.pgn", "--plies 400 --memory 128M"),
    )


def bench_library() -> None:
    run_shell("bookctl export masters.book all.bin --mode fun")
    run_shell("cp masters.book probed.book; cp masters.book large.book; cp small.book small-copy.book; sync")
    report = json.loads(
        run_shell(
            "bench_library probed.book all.bin large.book small-copy.book "
            "--benchmark_repetitions=3 --benchmark_min_time=0.3 --benchmark_format=json"
        )
    )
    seconds_by_name = {
        row["run_name"].split("/")[0]: row["real_time"] * 1e-9
        for row in report["benchmarks"]
        if row.get("aggregate_name") == "median"
    }
    for api, name in (("cpp", "C++"), ("c", "C")):
        print_speedup(
            f"probe the file, {name}",
            seconds_by_name[f"file_{api}"],
            "seek and read",
            seconds_by_name["seek_and_read"],
        )
        print_speedup(
            f"probe preloaded, {name}",
            seconds_by_name[f"preloaded_{api}"],
            "std::lower_bound",
            seconds_by_name["lower_bound"],
        )
    print_time_ratio(
        "open, pick, close", seconds_by_name["open_large"], "small book", seconds_by_name["open_small"]
    )
    print_time_ratio(
        "learn one game", seconds_by_name["learn_large"], "small book", seconds_by_name["learn_small"]
    )
    print_row("memory to open, play and learn", f"{int(report['context']['resident_growth']) / 2**20:.1f} MB")
    learn_seconds = measure_seconds(
        "bookctl learn new.book match.pgn --both --side white", COPY_MASTERS_BOOK, 5
    )
    print_time_ratio(
        "learn 10,000 games",
        learn_seconds,
        "importing them into the same book",
        measure_seconds("bookctl import new.book match.pgn --keep-duplicates", COPY_MASTERS_BOOK, 5),
    )
    print_time_ratio(
        "learn 10,000 games",
        learn_seconds,
        "importing them into a new book",
        measure_seconds("bookctl import new.book match.pgn", REMOVE_NEW_BOOK),
    )


def bench_single_positions() -> None:
    """Commands whose time must be independent of the book's size."""
    set_command = "bookctl set edit.book --at e4 a6=1"
    learn_command = "bookctl learn edit.book --line e4 --side white --result 0-1"
    undo_command = "bookctl undo edit.book || true"
    cases = (
        ("show", "--at e4", "true"),
        ("pick", "--plies 20 --seed 1", "true"),
        ("tree", "--plies 2", "true"),
        ("set", "--at e4 a6=1", undo_command),
        ("undo", "", set_command),
        ("config", "mode=wide", undo_command),
        ("forget", "", learn_command),
        ("log", "", "true"),
    )

    def measure_cases(book: str) -> list[float]:
        run_shell(f"cp {book} edit.book; sync")
        return [
            measure_seconds(f"bookctl {subcommand} edit.book {arguments}", prepare, 20)
            for subcommand, arguments, prepare in cases
        ]

    for case, large, small in zip(cases, measure_cases("masters.book"), measure_cases("small.book")):
        print_time_ratio(case[0], large, "small book", small)


def bench_editing() -> None:
    bench_single_positions()
    print_time_ratio(
        "--version",
        measure_seconds("bookctl --version", run_count=99),
        "true",
        measure_seconds("true", run_count=99),
    )
    bin_book = f"{DATA_DIRECTORY}/books/performance.bin"
    merge_book_seconds = measure_seconds(
        f"polyglot merge-book -in1 {bin_book} -in2 {GNUCHESS_BOOK} -out reference.bin"
    )
    for output in ("new.book", "new.bin"):
        print_speedup(
            f"merge two .bin into a {output[3:]}",
            measure_seconds(f"bookctl merge {output} {bin_book} {GNUCHESS_BOOK}", f"rm -f {output}"),
            "polyglot merge-book",
            merge_book_seconds,
        )
    print_speedup(
        "export a .bin as PGN",
        measure_seconds(f"bookctl export {bin_book} out.pgn"),
        "polyglot dump-book, once per color",
        sum(
            measure_seconds(
                f"polyglot dump-book -bin {bin_book} -color {side} -out reference.txt", run_count=3
            )
            for side in ("white", "black")
        ),
    )
    print_speedup(
        "info on a .bin",
        measure_seconds(f"bookctl info {bin_book}"),
        "polyglot info-book",
        measure_seconds(f"polyglot info-book -bin {bin_book}", run_count=3),
    )

    run_shell(
        f"bookctl export lichess.book variations.pgn; cat {DATA_DIRECTORY}/annotated/*.pgn > repertoires.pgn"
    )
    run_shell("for i in $(seq 20); do cat repertoires.pgn; done > annotated.pgn")
    for label, command, file, prepare in (
        ("add the repertoires", "add new.book", "repertoires.pgn", REMOVE_NEW_BOOK),
        ("add 20 copies of the repertoires", "add new.book", "annotated.pgn", REMOVE_NEW_BOOK),
        ("add lichess as variations", "add new.book", "variations.pgn", REMOVE_NEW_BOOK),
        ("novelty, lichess in masters", "novelty masters.book --summary", "lichess.pgn", "true"),
        ("names from eco.pgn", "names new.book", ECO, "cp small.book new.book"),
    ):
        print_speedup(
            label,
            measure_seconds(f"bookctl {command} {file}", prepare, 5),
            "pgn-extract -r",
            measure_seconds(f"pgn-extract -s -r {file}", run_count=3),
        )


def bench_memory_limit(label: str, command: str, prepare: str) -> None:
    """Prints the peak memory of `command`, and its time and peak memory with `--memory 64M`."""
    run_shell(prepare)
    print_row(f"{label}, peak memory", f"{measure_peak_megabytes(command):.0f} MB")
    run_shell(prepare)
    start = time.perf_counter()
    peak_megabytes = measure_peak_megabytes(f"{command} --memory 64M")
    duration = format_duration(time.perf_counter() - start)
    print_row(f"{label}, `--memory 64M`", f"{duration}, {peak_megabytes:.0f} MB")


def bench_blunders_tab() -> None:
    """Times the worst case: an evaluation outside the played lines forces a visit to all of them."""
    run_shell(COPY_MASTERS_BOOK)
    run_shell(
        "bookctl export new.book out.epd --plies 40 --count 1 --mode wide "
        "--max-advantage 9999 --engine stockfish --nodes 1000"
    )
    with web_latency.serve_book(Path("new.book")) as url:
        print_row("web UI, Blunders tab", format_duration(web_latency.measure_request(url, "blunders", "")))


def bench_whole_book() -> None:
    import_seconds = measure_seconds(format_import_command("masters.pgn"), REMOVE_NEW_BOOK, 5)
    for label, command, prepare in (
        ("info", "info masters.book", "true"),
        ("verify", "verify masters.book", "true"),
        ("export .bin", "export masters.book out.bin", "true"),
        ("export 1,000 openings", "export masters.book out.epd --plies 12", "true"),
        ("export of too long openings", "export masters.book out.epd --plies 200 --mode wide", "true"),
        ("tree up to its limit", "tree masters.book --plies 40 --all --min-chance 0", "true"),
        ("export .pgn", "export masters.book out.pgn", "true"),
        ("export .csv", "export masters.book out.csv", "true"),
        ("show --counts", "show masters.book --counts", "true"),
        ("diff with lichess", "diff masters.book lichess.book", "true"),
        ("merge with lichess", "merge new.book masters.book lichess.book", REMOVE_NEW_BOOK),
        ("remove 1.b3", "remove new.book b3", COPY_MASTERS_BOOK),
        ("prune --min-games 2", "prune new.book --min-games 2", COPY_MASTERS_BOOK),
        ("prune --plies 20 --unreachable", "prune new.book --plies 20 --unreachable", COPY_MASTERS_BOOK),
    ):
        seconds = measure_seconds(f"bookctl {command}", prepare, 3, allow_exit_1=True)
        print_time_ratio(label, seconds, "import masters", import_seconds)
        if label in TRAVERSAL_LABELS:
            bench_memory_limit(label, f"bookctl {command}", prepare)
    bench_blunders_tab()


def bench_engines() -> None:
    run_shell(COPY_MASTERS_BOOK)
    for subcommand, limits in (("check", "--time 3"), ("expand", "--time 3"), ("autoplay", "--games 24")):
        report = run_shell(
            f"bookctl {subcommand} new.book --engine stockfish --nodes 20000 {limits} --json; :"
        )
        print_row(f"{subcommand}, engines busy", f"{json.loads(report)['busy']:.1%}")


def bench_interfaces() -> None:
    for label, (bookctl_seconds, polyglot_seconds) in uci_latency.measure_round_trips(
        Path("masters.pgn")
    ).items():
        print_speedup(f"UCI, {label}", bookctl_seconds, "polyglot's adapter", polyglot_seconds)
    latencies = web_latency.measure_latencies(Path("small.book"), Path("masters.book"))
    print_time_ratio("web UI, position request", latencies.large, "small book", latencies.small)
    print_time_ratio(
        "web UI, position request while counting positions",
        latencies.during_counts,
        "small book",
        latencies.small,
    )


def bench_scale() -> None:
    run_shell(
        "bench_distinct_games masters.pgn 10 > ten.pgn & bench_distinct_games masters.pgn 1 1 > once.pgn; "
        "bench_distinct_games month.pgn 1 2 > more.pgn; wait; sync"
    )
    limited_import = "bookctl import ten.book ten.pgn --memory 256M"
    rebuild_seconds = measure_seconds(limited_import, "rm -f ten.book", 2)
    print_time_ratio(
        "import ten times masters, `--memory 256M`, per game",
        rebuild_seconds / (10 * MASTERS_GAME_COUNT),
        "one tenth as many games",
        measure_seconds("bookctl import new.book once.pgn", REMOVE_NEW_BOOK, 5) / MASTERS_GAME_COUNT,
    )
    print_speedup(
        "import 8,000 more games",
        measure_seconds("bookctl import new.book more.pgn", "cp ten.book new.book; sync", 3),
        "rebuilding the book",
        rebuild_seconds,
    )
    run_shell("rm ten.book")
    print_row("peak memory of that import", f"{measure_peak_megabytes(limited_import):.0f} MB")
    for command in (
        "merge all.book ten.book lichess.book",
        "export ten.book out.bin",
        "verify ten.book",
        "diff ten.book new.book",
    ):
        print_row(
            f"peak memory of {command.split()[0]} on that book",
            f"{measure_peak_megabytes('bookctl ' + command):.0f} MB",
        )
    run_shell("rm ten.* all.book")


def main() -> None:
    benchmarks = {
        "import": bench_import,
        "library": bench_library,
        "workbench": bench_editing,
        "whole-book": bench_whole_book,
        "engines": bench_engines,
        "interfaces": bench_interfaces,
        "scale": bench_scale,
        "games": stored_games.bench_stored_games,
        "games-scale": stored_games.bench_stored_games_at_scale,
    }
    selected = sys.argv[1:] or list(benchmarks)
    if not set(selected) <= set(benchmarks):
        sys.exit(f"choose among: {' '.join(benchmarks)}")
    if not (DATA_DIRECTORY / "masters.pgn.zst").exists():
        sys.exit(
            f"{DATA_DIRECTORY} lacks the benchmark data; docs/benchmarks.md says what BOOK_DATA must contain"
        )
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        prepare_data()
        print(TABLE_HEADER)
        for name in selected:
            benchmarks[name]()


if __name__ == "__main__":
    main()
