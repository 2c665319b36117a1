#!/usr/bin/env python3
"""Plays Stockfish against itself, one side with weak lines in its book, once for each policy."""

import argparse
import collections
import json
import math
import re
import subprocess
import tempfile
from pathlib import Path

WEAK_LINES = [
    "g4",
    "f3",
    "e4 e5 Ke2",
    "e4 c5 Ba6",
    "d4 Nf6 e4",
    "d4 d5 g4",
    "e4 f5",
    "e4 b5",
    "d4 g5",
    "d4 e5",
    "Nf3 g5",
    "c4 b5",
]
MATCH_OPTIONS = (
    "--engine stockfish --option Hash=1 --nodes 600 --jitter 20 --threads 1 --seed 1 --force --json"
)
GAMES_PER_POINT = 200

# The moves, the learner's color (0 for White) and the learner's score.
Game = tuple[list[str], int, float]


def run_bookctl(program: Path, *arguments: object) -> str:
    return subprocess.check_output([str(program), *map(str, arguments)], text=True)


def read_games(pgn: Path) -> list[Game]:
    """Returns the games of `pgn` in order of completion."""
    games = []
    for text in pgn.read_text().split("[Event ")[1:]:
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', text))
        moves = re.findall(r"[A-Za-z]\S+", re.sub(r"\{.*?\}", "", text.split("\n\n")[1], flags=re.S))
        color = 1 - int(tags["Round"]) % 2
        white_score = {"1-0": 1.0, "0-1": 0.0}.get(tags["Result"], 0.5)
        games.append((moves, color, abs(color - white_score)))
    return games


def format_elo(elo: float | None, format_spec: str) -> str:
    return "undefined" if elo is None else format(elo, format_spec)


def estimate_elo(games: list[Game]) -> tuple[float, float]:
    """Returns the learner's Elo difference and the half-width of its 95% confidence interval."""
    mean = sum(score for _, _, score in games) / len(games)
    variance = sum((score - mean) ** 2 for _, _, score in games) / len(games)
    slope = 400 / (math.log(10) * mean * (1 - mean))
    return 400 * math.log10(mean / (1 - mean)), 1.96 * slope * math.sqrt(variance / len(games))


def compute_opening_entropy(games: list[Game]) -> float:
    """Returns the entropy of the first four plies, in bits."""
    counts = collections.Counter(tuple(moves[:4]) for moves, _, _ in games)
    return sum(count / len(games) * math.log2(len(games) / count) for count in counts.values())


def compute_weak_line_fraction(games: list[Game]) -> float:
    lines = [line.split() for line in WEAK_LINES]
    return sum(any(moves[: len(line)] == line for line in lines) for moves, _, _ in games) / len(games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bookctl", type=Path)
    parser.add_argument("pgn", type=Path, help="master games, for both books")
    parser.add_argument("curves", type=Path, help="the TSV file to write")
    parser.add_argument("--games", type=int, default=1000)
    arguments = parser.parse_args()
    program = arguments.bookctl.resolve()

    with tempfile.TemporaryDirectory() as name, arguments.curves.open("w") as curves:
        reference_book, weakened_book, games_path = (
            Path(name) / file for file in ("reference.book", "weakened.book", "games.pgn")
        )
        for book in reference_book, weakened_book:
            run_bookctl(program, "import", book, arguments.pgn, "--plies", 8)
        for line in WEAK_LINES:
            preceding_moves, _, move = line.rpartition(" ")
            run_bookctl(program, "set", weakened_book, "--at", preceding_moves, f"{move}=6")
        for policy in "none", "rating", "cycle", "bayes":
            files = weakened_book, "--opponent-book", reference_book, "--pgn", games_path
            options = MATCH_OPTIONS + (" --no-learn" if policy == "none" else f" --policy {policy}")
            output = run_bookctl(program, "autoplay", *files, "--games", arguments.games, *options.split())
            report = json.loads(output)
            run_bookctl(program, "forget", weakened_book)
            games = read_games(games_path)
            print(
                f"{policy:8}+{report['wins']} -{report['losses']} ={report['draws']}  "
                f"Elo {format_elo(report['elo'], '+.0f')} ± {format_elo(report['elo_margin'], '.0f')}  "
                f"weak lines {compute_weak_line_fraction(games):.1%}  "
                f"{compute_opening_entropy(games):.1f} bits  "
                f"repeated {report['repeated']}  busy {report['busy']:.1%}",
                flush=True,
            )
            for end in range(GAMES_PER_POINT, len(games) + 1, GAMES_PER_POINT):
                window = games[end - GAMES_PER_POINT:end]
                print(
                    "Stockfish match",
                    policy,
                    end,
                    *(f"{x:.2f}" for x in (*estimate_elo(window), compute_opening_entropy(window))),
                    sep="\t",
                    file=curves,
                )


if __name__ == "__main__":
    main()
