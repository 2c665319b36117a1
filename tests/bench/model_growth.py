#!/usr/bin/env python3
"""Measures whether `optimize --model` keeps held-out games in book for longer than `optimize` alone.

Requires python-chess. See docs/optimize.md for the method.
"""

import argparse
import itertools
import math
import random
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot

MAX_PLIES = 30

# The key of the position before each move, and the move.
Game = list[tuple[int, chess.Move]]


def read_games(path: Path, game_count: int) -> list[Game]:
    games: list[Game] = []
    with path.open(errors="replace") as file:
        while len(games) < game_count and (game := chess.pgn.read_game(file)):
            if "FEN" in game.headers:
                continue
            board = chess.Board()
            games.append([])
            for move in itertools.islice(game.mainline_moves(), MAX_PLIES):
                games[-1].append((chess.polyglot.zobrist_hash(board), move))
                board.push(move)
    return games


def count_replayed_moves(book: chess.polyglot.MemoryMappedReader, game: Game) -> float:
    """Returns the number of a side's positions before the first without a book move, as a mean of both."""
    sides = game[::2], game[1::2]
    return statistics.fmean(
        len(list(itertools.takewhile(lambda ply: book.get(ply[0]) is not None, plies))) for plies in sides
    )


def count_played_moves(
    book: chess.polyglot.MemoryMappedReader, replies: Mapping[int, Sequence[chess.Move]], seed: int
) -> float:
    """Plays the book with each color against `replies`, and returns its mean number of moves."""
    move_count = 0
    for color in chess.COLORS:
        board, rng = chess.Board(), random.Random(seed)
        while board.ply() < MAX_PLIES:
            if board.turn == color and (entries := list(book.find_all(board))):
                board.push(rng.choices(entries, [entry.weight for entry in entries])[0].move)
                move_count += 1
            elif board.turn != color and (moves := replies.get(chess.polyglot.zobrist_hash(board))):
                board.push(rng.choice(moves))
            else:
                break
    return move_count / 2


def format_mean(values: Sequence[float]) -> str:
    """Returns the mean of `values` and its standard error."""
    return f"{statistics.fmean(values):.3f} ± {statistics.stdev(values) / math.sqrt(len(values)):.3f}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("book_games", type=Path, help="uncompressed PGN, divided among the runs' books")
    parser.add_argument("held_out_games", type=Path, help="uncompressed PGN that the model has not seen")
    parser.add_argument("--runs", type=int, default=5, help="the number of books, at least 2")
    parser.add_argument("--book-size", type=int, default=500, help="the number of games in each book")
    parser.add_argument("--held-out-size", type=int, default=5000)
    parser.add_argument("--lines", type=int, default=1000, help="the number of played lines for each color")
    parser.add_argument("--searches", type=int, default=3000)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--engine", default="stockfish")
    parser.add_argument("--bookctl", default="build/bin/bookctl")
    return parser.parse_args()


def export_books(arguments: argparse.Namespace, pgn: str, directory: Path) -> dict[str, Path]:
    """Returns Polyglot files of the games in `pgn`: as imported, and optimized without and with the model."""
    total_nodes = arguments.searches * arguments.nodes
    budget = ["--engine", arguments.engine, "--threads", 1, "--nodes", arguments.nodes]
    budget += ["--total-nodes", total_nodes]
    (directory / "games.pgn").write_text(pgn)
    paths = {}
    variants = {"import": [], "optimize": budget, "model": [*budget, "--model", arguments.model]}
    for name, options in variants.items():
        book, paths[name] = directory / f"{name}.book", directory / f"{name}.bin"
        commands = [["import", book, directory / "games.pgn"], ["export", book, paths[name]]]
        if options:
            commands.insert(1, ["optimize", book, *options])
        for command in commands:
            subprocess.run([arguments.bookctl, *map(str, command)], check=True, capture_output=True)
    return paths


def main() -> None:
    arguments = parse_arguments()
    games = read_games(arguments.held_out_games, arguments.held_out_size)
    replies = defaultdict(list)
    for key, move in itertools.chain.from_iterable(games):
        replies[key].append(move)
    results: dict[str, dict[str, list[float]]] = {"replayed": defaultdict(list), "played": defaultdict(list)}
    with arguments.book_games.open(errors="replace") as file:
        for _ in range(arguments.runs):
            pgn = "\n\n".join(str(chess.pgn.read_game(file)) for _ in range(arguments.book_size))
            with tempfile.TemporaryDirectory() as directory:
                for name, path in export_books(arguments, pgn, Path(directory)).items():
                    with chess.polyglot.open_reader(path) as book:
                        replayed = [count_replayed_moves(book, game) for game in games]
                        played = [count_played_moves(book, replies, seed) for seed in range(arguments.lines)]
                    results["replayed"][name].append(statistics.fmean(replayed))
                    results["played"][name].append(statistics.fmean(played))
    for metric, means in results.items():
        gains = [with_model - without for with_model, without in zip(means["model"], means["optimize"])]
        columns = [f"{name} {format_mean(values)}" for name, values in means.items()]
        print(f"{metric} book moves per side: {'; '.join(columns)}; gain from the model {format_mean(gains)}")


if __name__ == "__main__":
    main()
