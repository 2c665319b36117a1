"""Writes ChessBase .ctg files for tests, independently of the reader. Moves are not validated."""

from __future__ import annotations

import itertools
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

PAGE_SIZE = 4096
GREEN, RED = 0x80, 0x40
NAGS = {"": 0, "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
PIECE_BITS = {"P": "11", "R": "1011", "B": "1010", "N": "1001", "Q": "10001", "K": "10000"}
# For each byte: the piece, its ordinal from 1, and the files and the ranks that it moves, modulo 8.
MOVE_TABLE = """
P511 N267 -    Q220 P201 Q101 P471 -    Q240 B266 K107 -    P171 B133 R230 N167
-    -    B177 K101 P811 B155 -    -    P701 -    Q206 B171 -    B277 -    -
-    R270 B262 Q266 P871 -    B117 P371 Q155 Q160 N216 -    -    P611 B111 Q110
N276 Q130 B255 -    N112 -    N121 Q104 Q244 Q150 B166 Q235 B135 -    -    -
-    Q255 Q117 -    K117 Q133 -    -    -    -    P802 Q135 N212 Q201 -    -
R106 -    R160 -    B271 P301 -    -    -    -    -    -    P711 -    -    P502
-    Q166 P202 Q217 -    -    B153 K111 -    R207 B144 K120 -    -    R150 Q277
-    -    B217 -    Q120 -    -    -    -    B226 R103 R206 P311 R201 Q153 R110
Q126 R101 P671 -    -    N172 R170 R105 -    -    N116 P111 K177 -    Q262 Q170
-    -    Q211 -    Q103 -    P211 K170 R130 R104 Q106 P302 -    Q102 -    B244
Q203 -    Q122 P801 -    R205 -    -    -    R220 -    Q226 -    R240 Q233 -
Q204 P602 B126 -    -    R250 -    Q105 -    B233 -    P501 Q250 Q202 K110 -
-    B122 B222 B162 R210 R204 Q205 P771 P702 Q207 B253 P601 B235 R120 -    P401
-    P271 N221 N261 -    -    -    Q171 R260 Q162 N176 P102 -    -    P571 K171
N227 R107 -    R203 -    Q140 P402 Q144 R102 N127 -    P411 P101 Q177 Q271 R140
Q270 Q111 -    N272 R202 B211 K160 N161 Q210 Q260 Q230 Q222 -    Q107 Q253 -
"""
MOVE_CODES = {name: code for code, name in enumerate(MOVE_TABLE.split())}
START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq"

Square = tuple[int, int]  # The file and the rank, which sort in the order of the format.


def parse_squares(move: str) -> tuple[Square, Square]:
    return (ord(move[0]) - ord("a"), int(move[1]) - 1), (ord(move[2]) - ord("a"), int(move[3]) - 1)


class Board:
    def __init__(self, fen: str = START_FEN) -> None:
        placement, side, castling = fen.split()[:3]
        rows = ["".join("." * int(c) if c.isdigit() else c for c in row) for row in placement.split("/")]
        self.pieces = {(x, 7 - y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c != "."}
        self.is_white_to_move = side == "w"
        self.castling = set(castling) - {"-"}
        self.en_passant_file: int | None = None

    def play_move(self, move: str) -> None:
        source, target = parse_squares(move)
        piece = self.pieces.pop(source)
        if piece in "Pp" and source[0] != target[0] and target not in self.pieces:
            del self.pieces[target[0], source[1]]
        if piece in "Kk" and abs(source[0] - target[0]) == 2:
            rook = self.pieces.pop((7 if target[0] == 6 else 0, source[1]))
            self.pieces[(source[0] + target[0]) // 2, source[1]] = rook
        self.pieces[target] = {"P": "Q", "p": "q"}[piece] if len(move) > 4 else piece
        for name, rights in {"e1": "KQ", "h1": "K", "a1": "Q", "e8": "kq", "h8": "k", "a8": "q"}.items():
            if name in move:
                self.castling -= set(rights)
        neighbors = [self.pieces.get((target[0] + step, target[1])) for step in (-1, 1)]
        is_double_push = piece in "Pp" and abs(source[1] - target[1]) == 2
        self.en_passant_file = target[0] if is_double_push and piece.swapcase() in neighbors else None
        self.is_white_to_move = not self.is_white_to_move

    def normalize_square(self, square: Square) -> Square:
        king = "K" if self.is_white_to_move else "k"
        is_mirrored = not self.castling and any(x < 4 and c == king for (x, _), c in self.pieces.items())
        return 7 - square[0] if is_mirrored else square[0], square[1] if king == "K" else 7 - square[1]

    def normalize_letter(self, letter: str) -> str:
        return letter if self.is_white_to_move else letter.swapcase()

    def encode_position(self) -> bytes:
        codes = {
            self.normalize_square(square): PIECE_BITS[c.upper()] + "01"[self.normalize_letter(c).islower()]
            for square, c in self.pieces.items()
        }
        bits = "".join(codes.get((x, y), "0") for x in range(8) for y in range(8))
        flags, suffix = 0, ""
        if self.en_passant_file is not None:
            flags, suffix = 0x20, f"{self.normalize_square((self.en_passant_file, 0))[0]:03b}"
        if self.castling:
            flags |= 0x40
            suffix += "".join("01"[self.normalize_letter(right) in self.castling] for right in "kqKQ")
        suffix = suffix or "0"
        bits += "0" * (-len(bits + suffix) % 8) + suffix
        return bytes([flags | len(bits) // 8 + 1]) + int(bits, 2).to_bytes(len(bits) // 8, "big")

    def encode_move(self, move: str) -> int:
        piece = self.pieces[parse_squares(move)[0]]
        source, target = map(self.normalize_square, parse_squares(move))
        ordinal = sum(c == piece and self.normalize_square(s) <= source for s, c in self.pieces.items())
        files, ranks = (target[0] - source[0]) % 8, (target[1] - source[1]) % 8
        return MOVE_CODES[f"{piece.upper()}{ordinal}{files}{ranks}"]


@dataclass
class Record:
    position: bytes
    nags_by_move_code: dict[int, int] = field(default_factory=dict)
    outcomes: Counter[str] = field(default_factory=Counter)  # For the side to move.
    recommendation: int = 0

    def encode(self) -> bytes:
        moves = bytes(itertools.chain(*self.nags_by_move_code.items()))
        counts = [sum(self.outcomes.values()), *(self.outcomes[name] for name in ("win", "loss", "draw"))]
        statistics = b"".join(count.to_bytes(3, "big") for count in counts).ljust(30, b"\0")
        statistics += bytes([self.recommendation, 0, 0])
        return self.position + bytes([len(moves) + 1]) + moves + statistics


def encode_page(records: list[bytes], stale_bytes: bytes = b"") -> bytes:
    content = b"".join(records)
    header = struct.pack(">HH", len(records), len(content) + 4)
    return (header + content + stale_bytes).ljust(PAGE_SIZE, b"\0")


def encode_pages(records: Iterable[bytes]) -> Iterator[bytes]:
    """Fills pages to about three quarters, as in real files."""
    page_records: list[bytes] = []
    size = 0
    for record in records:
        page_records.append(record)
        size += len(record)
        if size > PAGE_SIZE * 3 // 4:
            yield encode_page(page_records)
            page_records, size = [], 0
    yield encode_page(page_records)


def encode_header(page_count: int) -> bytes:
    header = bytes.fromhex("0020 1000 0001 0001 0000 1000 7fff 7fff") + struct.pack(">Ii", page_count, -1)
    return header.ljust(PAGE_SIZE, b"\0")


def encode_file(pages: Iterable[bytes]) -> bytes:
    content = b"".join(pages)
    return encode_header(len(content) // PAGE_SIZE) + content


class CtgBook:
    def __init__(self) -> None:
        self.records: dict[bytes, Record] = {}

    def get_record(self, board: Board) -> Record:
        position = board.encode_position()
        return self.records.setdefault(position, Record(position))

    def add_line(
        self, line: str, result: str = "1/2-1/2", count: int = 1, color: int = 0, fen: str = START_FEN
    ) -> Record:
        """Counts `line`, in UCI notation with optional marks. Returns its last record, with `color`."""
        board = Board(fen)
        for token in [*line.split(), ""]:
            record = self.get_record(board)
            winning_result = "1-0" if board.is_white_to_move else "0-1"
            outcomes = {winning_result: "win", winning_result[::-1]: "loss", "1/2-1/2": "draw"}
            record.outcomes[outcomes.get(result, "unknown")] += count
            if move := token.rstrip("!?"):
                code, nag = board.encode_move(move), NAGS[token.removeprefix(move)]
                record.nags_by_move_code[code] = nag or record.nags_by_move_code.get(code, 0)
                board.play_move(move)
        record.recommendation |= color
        return record

    def encode(self) -> bytes:
        return encode_file(encode_pages(record.encode() for record in self.records.values()))


def generate_pawn_records(file_count: int) -> Iterator[bytes]:
    """Yields a large book quickly: every position in which both sides have made only single steps with the
    pawns of the first `file_count` files, at most two with each. About one move in eight transposes."""

    def encode_half(steps: tuple[int, ...], letter: str) -> int:
        """Returns the bits that `steps` changes in the starting position, whose length stays the same."""
        board = Board()
        for x, step in enumerate(steps):
            home_rank, rank = (1, 1 + step) if letter == "P" else (6, 6 - step)
            board.pieces[x, rank] = board.pieces.pop((x, home_rank))
        return int.from_bytes(board.encode_position(), "big") ^ start_bits

    start_position = Board().encode_position()
    start_bits = int.from_bytes(start_position, "big")
    all_steps = list(itertools.product(range(3), repeat=file_count))
    opponent_bits: dict[int, list[int]] = {}
    for steps in all_steps:
        opponent_bits.setdefault(sum(steps), []).append(encode_half(steps, "p") ^ start_bits)
    for index, steps in enumerate(all_steps):
        last_file = max((x for x, step in enumerate(steps) if step), default=0)
        files = [x for x, step in enumerate(steps) if step < 2 and (x >= last_file or x == index % 31)]
        moves = {MOVE_CODES[f"P{x + 1}01"]: (index + x) % 7 // 6 for x in files}
        outcomes = Counter(win=index % 5, draw=1 + index % 3, loss=index % 2)
        suffix = Record(b"", moves, outcomes, GREEN * (index % 4 == 0)).encode()
        own_bits = encode_half(steps, "P")
        for bits in opponent_bits[sum(steps)] + opponent_bits.get(sum(steps) + 1, []):
            yield (own_bits ^ bits).to_bytes(len(start_position), "big") + suffix
