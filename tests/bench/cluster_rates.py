"""Measures the rates from which docs/cluster.md estimates the time to import a year of Lichess games.

Usage: cluster_rates.py DATA, with bookctl on the PATH. Each time is the minimum CPU time,
user and system, of three runs with one thread.
"""

import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PART_COUNT = 4
RUN_COUNT = 3


def get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_command(subcommand: str, output_path: str, arguments: str) -> tuple[float, Any]:
    """Returns the minimum CPU time in microseconds, and the JSON report, of writing `output_path`."""
    times = []
    for _ in range(RUN_COUNT):
        Path(output_path).unlink(missing_ok=True)
        before = get_child_cpu_seconds()
        report = subprocess.check_output(
            ["bookctl", subcommand, output_path, *shlex.split(arguments), "--json"]
        )
        times.append(get_child_cpu_seconds() - before)
    return 1e6 * min(times), json.loads(report)


def measure_tasks(subcommand: str, arguments: str) -> tuple[float, str]:
    """Runs one task for each number, which replaces `{}`. Returns their total time and their outputs."""
    paths = {number: f"{number}.{subcommand}" for number in range(1, PART_COUNT + 1)}
    times = [measure_command(subcommand, path, arguments.format(number))[0] for number, path in paths.items()]
    return sum(times), " ".join(paths.values())


def print_lichess_rates(path: str) -> None:
    arguments = f"{path} " * 5 + "--parts 512 --threads 1"
    microseconds, report = measure_command("split", "lichess.split", arguments)
    print(
        f"split lichess: {microseconds / report['games']:.1f} µs per game, "
        f"{os.path.getsize('lichess.split') / report['games']:.0f} bytes per game"
    )
    microseconds, report = measure_command("import", "lichess.book", f"{path} --threads 1 --memory 32M")
    print(
        f"import lichess: {microseconds / report['games']:.1f} µs per game, "
        f"{report['moves'] / report['games']:.1f} moves per game"
    )


def print_masters_rates(path: str) -> None:
    split_time, report = measure_command("split", "masters.split", f"{path} --parts {PART_COUNT} --threads 1")
    game_count = report["games"]
    gather_time, parts = measure_tasks("gather", "masters.split --part {} --threads 1")
    part_bytes = sum(map(os.path.getsize, parts.split()))
    for pruning in "", "--prune-below 3":
        reduce_time, slices = measure_tasks("reduce", f"{parts} --slice {{}}/{PART_COUNT} {pruning}")
        concatenate_time, report = measure_command("concatenate", "masters.book", slices)
        times = {
            "split": split_time, "gather": gather_time, "reduce": reduce_time, "concatenate": concatenate_time
        }
        print(f"masters {pruning}".strip() + f": {report['moves']:,} moves of {game_count:,} games")
        for name, time in times.items():
            print(f"  {name}: {time / game_count:.2f} µs per game, {time / sum(times.values()):.1%}")
        book_bytes = os.path.getsize("masters.book")
        print(f"  bytes per game: parts {part_bytes / game_count:.0f}, book {book_bytes / game_count:.0f}")


if __name__ == "__main__":
    directory = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.chdir(temporary_directory)
        print_lichess_rates(shlex.quote(str(directory / "lichess.pgn.zst")))
        print_masters_rates(shlex.quote(str(directory / "masters.pgn.zst")))
