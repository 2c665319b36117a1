"""Generates the seed corpus from this project's files. Usage: seeds.py BOOKCTL OUTPUT_DIRECTORY"""

import sqlite3
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/regressions"))

import ctg_writer  # noqa: E402

PGN_FIXTURES = sorted((ROOT / "tests/data/pgn").glob("*.pgn"))
PROMOTION_FEN = "r3k2r/1P6/8/3pP3/8/2N3N1/1p6/R3K2R w KQkq d6 0 20"
CHESS960_FENS = [
    "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1",
    "1r3kr1/8/8/8/8/8/8/RR2K1RR w GBgb - 0 9",
    "rk2r2r/8/8/8/8/8/8/1R3KR1 w KQeq - 0 9",
]


def serialize_pages(book: Path, operation_index: int) -> bytes:
    """Returns the pages of `book` as input for the page fuzzer. The first byte also selects its operation."""
    with closing(sqlite3.connect(book)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema ORDER BY rowid")]
        offset = -(-64 * operation_index // len(tables)) * len(tables)
        return b"".join(
            struct.pack("<BH", offset + table_index, len(page) - 4) + page[4:]
            for table_index, table in enumerate(tables)
            for (page,) in database.execute(f"SELECT page FROM {table}")
        )


def encode_arena_seed(layout: bytes, lines: list[str]) -> bytes:
    """Each line of UCI moves becomes a chain of children, and their first moves are siblings."""

    def parse_square(name: str) -> int:
        return ord(name[0]) - ord("a") + 8 * (int(name[1]) - 1)

    records: list[bytes] = []
    for index, moves in enumerate(line.split() for line in lines):
        for ply, move in enumerate(moves):
            record_index = 900 + len(records)
            child = record_index + 1 if ply + 1 < len(moves) else -1
            sibling = record_index + len(moves) if ply == 0 and index + 1 < len(lines) else -1
            header = parse_square(move), parse_square(move[2:]), 0, 1 + index + ply % 5
            records.append(struct.pack("<4B3i4x2i", *header, 9 + index, ply % 4, index, child, sibling))
    return layout + struct.pack("<8i", 1, 0, 20, 20, 1, 3, 2, 12) + b"".join(records)


def encode_ctg_seed(lines: list[str], fen: str = ctg_writer.START_FEN) -> bytes:
    """Returns one page, with the results and the recommendations of `lines` varying."""
    book = ctg_writer.CtgBook()
    for index, line in enumerate(lines):
        book.add_line(line, ["1-0", "0-1", "1/2-1/2"][index % 3], 1 + index, 0x80 >> index % 3, fen)
    return b"\1" + ctg_writer.encode_page([record.encode() for record in book.records.values()]).rstrip(b"\0")


def generate_seeds(program: str, work_directory: Path) -> Iterator[tuple[str, bytes | str]]:
    def run_bookctl(*arguments: str | Path) -> str:
        return subprocess.run(
            [program, *arguments], cwd=work_directory, check=True, capture_output=True, text=True
        ).stdout

    def export_book(book: str, name: str) -> bytes:
        run_bookctl("export", book, name, "--mode", "fun")
        return (work_directory / name).read_bytes()

    run_bookctl("import", "games.book", ROOT / "samples/games.pgn", "--plies", "30")
    run_bookctl("import", "small.book", ROOT / "tests/data/pgn/blank-lines.pgn", "--plies", "2")
    run_bookctl("add", "small.book", "--line", "1. e4! {best} c5 (1... e5?! 2. f4??) 2. Nf3")
    run_bookctl("set", "small.book", "--fen", PROMOTION_FEN, "O-O=5", "exd6=6", "bxa8=N=3")
    run_bookctl("config", "small.book", "--mode", "wide")
    for result in ("0-1", "1-0"):
        run_bookctl("learn", "small.book", "--line", "e4 c5 Nf3", "--side", "white", "--result", result)
    for operation_index in range(3):
        yield "page", serialize_pages(work_directory / "small.book", operation_index)

    for path in [*PGN_FIXTURES, ROOT / "samples/sicilian-d3.pgn"]:
        yield "pgn", path.read_bytes()
        yield from (("san", part) for part in path.read_bytes().split(b"\n\n") if part.startswith(b"1"))
    yield "pgn", export_book("small.book", "small.pgn")
    yield "pgn", (ROOT / "samples/games.pgn").read_bytes()[:2000]
    yield "san", f"{PROMOTION_FEN}\n20. exd6 e.p. O-O 21. bxa8=N bxa1=Q+ 22. Nd1"
    yield "polyglot", export_book("small.book", "small.bin")
    yield "polyglot", export_book("games.book", "games.bin")[:1600]
    yield "fen", PROMOTION_FEN
    for fen in CHESS960_FENS:
        yield from (("fen", fen), ("san", f"{fen}\nO-O"), ("uci", f"position fen {fen} moves f1g1"))
    yield from (("fen", line) for line in export_book("games.book", "games.epd").splitlines()[:20])

    lines = run_bookctl("pick", "games.book", "--mode", "fun", "--seed", "1", "--count", "6", "--plies", "16")
    yield "abk", encode_arena_seed(b"K", lines.splitlines())
    yield "abk", encode_arena_seed(b"2", ["e2e4 c7c5", "g1f3 d7d5 d2d4", "d2d4 d7d5 g1f3"])
    yield "ctg", encode_ctg_seed(lines.splitlines()[:3])
    yield "ctg", encode_ctg_seed(["e2e4! e7e5 g1f3", "e2e3?! e7e5 e3e4", "g1f3 e7e5?? e2e4 b8c6!?"])
    yield "ctg", encode_ctg_seed(["b2b8 e8e7", "b2h2!! d7d5 e5d6"], "4k3/3p4/8/4P3/8/8/1Q6/Q6K w -")
    yield "ctg", encode_ctg_seed(["b7a8q", "e1c1 e8g8 b7b8q"], PROMOTION_FEN)
    for line in lines.splitlines():
        yield "san", line
        yield "uci", f"position startpos moves {line}"
        yield "uci", f"info depth 9 multipv 2 score cp -31 upperbound nodes 2000 pv {line}"
    yield "uci", f"position fen {PROMOTION_FEN} moves e5d6 e8g8 b7a8n"
    yield "uci", "info score mate -3 string the end"
    yield "uci", "go ponder wtime 6000 btime 5000 winc 10 binc 10 movestogo 3 searchmoves e2e4 d2d4"
    yield "uci", "go infinite depth 3 nodes 10 mate 2 movetime 100"
    yield "uci", "setoption name Book File value my own.book"


def main() -> None:
    program, output_directory = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as work_directory:
        for index, (target, seed) in enumerate(generate_seeds(str(program), Path(work_directory))):
            (output_directory / target).mkdir(parents=True, exist_ok=True)
            (output_directory / target / str(index)).write_bytes(
                seed.encode() if isinstance(seed, str) else seed
            )


if __name__ == "__main__":
    main()
