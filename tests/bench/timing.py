"""Times commands, and prints each comparison as a row of one Markdown table."""

import json
import statistics
import subprocess
import sys
from pathlib import Path

TABLE_HEADER = "| Operation | Result | Baseline | Baseline result | Ratio |\n|---|---|---|---|---|"


def run_shell(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout


def measure_seconds(
    command: str, prepare: str = "true", run_count: int = 9, allow_exit_1: bool = False, warmup_count: int = 1
) -> float:
    """Returns the median wall time of `command` with a warm cache. `prepare` precedes each run."""
    subprocess.run(
        [
            "hyperfine",
            "--shell=none",
            f"--warmup={warmup_count}",
            f"--runs={run_count}",
            "--export-json=time.json",
            f"--prepare=sh -c '{prepare}'",
            *["--ignore-failure"] * allow_exit_1,
            command,
        ],
        check=True,
        capture_output=True,
    )
    result = json.loads(Path("time.json").read_text())["results"][0]
    if max(result["exit_codes"]) > 1:
        sys.exit(f"failed: {command}")
    return float(result["median"])


def measure_interleaved(commands: list[str], prepare: str, round_count: int) -> list[float]:
    """Returns the median wall time of each command. They run in turn, so that a change in the machine's speed
    affects all of them."""
    rounds = [
        [measure_seconds(command, prepare, 1, warmup_count=0) for command in commands]
        for _ in range(round_count)
    ]
    return [statistics.median(times) for times in zip(*rounds)]


def measure_peak_megabytes(command: str) -> float:
    """Returns the peak resident memory of `command`."""
    run_shell(f"/usr/bin/time -f %M -o peak.txt {command} || [ $? = 1 ]")
    return int(Path("peak.txt").read_text().split()[-1]) / 1024


def format_duration(duration: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if duration >= size:
            return f"{duration / size:.3g} {unit}"
    return f"{duration * 1e9:.3g} ns"


def print_row(
    label: str, measured: str, baseline_name: str = "", baseline: str = "", ratio: str = ""
) -> None:
    print(f"| {label} | {measured} | {baseline_name} | {baseline} | {ratio} |", flush=True)


def print_speedup(label: str, measured: float, baseline_name: str, baseline: float) -> None:
    ratio = f"{baseline / measured:.1f}× as fast"
    print_row(label, format_duration(measured), baseline_name, format_duration(baseline), ratio)


def print_time_ratio(label: str, measured: float, baseline_name: str, baseline: float) -> None:
    ratio = f"{measured / baseline:.2f}× the time"
    print_row(label, format_duration(measured), baseline_name, format_duration(baseline), ratio)
