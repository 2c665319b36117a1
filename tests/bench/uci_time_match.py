#!/usr/bin/env python3
"""Plays Stockfish with the time budget against Stockfish with its own time management, under xboard.

Both sides open from the same book, without learning, and allow the same delay for each move.
"""

import argparse
import math
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
STOCKFISH_MOVE_OVERHEAD = "10"


def play_match(bookctl: Path, games: int, seconds: int, directory: str) -> str:
    def run_command(*arguments: str | Path) -> None:
        subprocess.run(arguments, cwd=directory, check=True, stdout=subprocess.DEVNULL)

    run_command(bookctl, "import", "match.book", ROOT / "samples/games.pgn")
    proxy_command = [str(bookctl), "uci", "--book", "match.book", "--engine", "stockfish", "--no-learning"]
    run_command(*proxy_command, "--name", "Own", "--seed", "1", "--launcher", "own")
    run_command(
        *proxy_command,
        "--name",
        "Budget",
        "--seed",
        "2",
        "--launcher",
        "budget",
        "--time-budget",
        "--time-margin",
        STOCKFISH_MOVE_OVERHEAD,
    )
    run_command(
        ROOT / "tests/support/xboard_match.sh",
        "./budget",
        "./own",
        str(games),
        "match.pgn",
        "-mps",
        "40",
        "-tc",
        f"{seconds // 60}:{seconds % 60:02}",
        "-adjudicateLossThreshold",
        "-600",
        "-adjudicateDrawMoves",
        "80",
    )
    return Path(directory, "match.pgn").read_text()


def compute_elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)


def print_report(pgn: str) -> None:
    scores: list[float] = []
    time_forfeit_scores: list[float] = []
    for game in pgn.split("[Event ")[1:]:
        tags = dict(re.findall(r'^\[(\w+) "(.*)"\]$', game, re.MULTILINE))
        white_score = POINTS[tags["Result"]]
        scores.append(white_score if tags["White"] == "Budget" else 1 - white_score)
        if re.search(r"on\s+time|flag", game, re.IGNORECASE):
            time_forfeit_scores.append(scores[-1])
    mean = statistics.mean(scores)
    margin = 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
    print(f"budget against own time management: +{scores.count(1)} -{scores.count(0)} ={scores.count(0.5)}")
    print(
        f"{compute_elo(mean):+.0f} Elo, 95% interval "
        f"{compute_elo(mean - margin):+.0f} to {compute_elo(mean + margin):+.0f}"
    )
    print(f"lost on time: budget {time_forfeit_scores.count(0)}, own {time_forfeit_scores.count(1)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bookctl", type=Path, default=ROOT / "build/bin/bookctl")
    parser.add_argument("--games", type=int, default=70)
    parser.add_argument("--seconds", type=int, default=3, help="for each 40 moves")
    parser.add_argument("--pgn", type=Path, help="write the games to this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        pgn = play_match(arguments.bookctl.resolve(), arguments.games, arguments.seconds, directory)
    if arguments.pgn:
        arguments.pgn.write_text(pgn)
    print_report(pgn)


if __name__ == "__main__":
    main()
