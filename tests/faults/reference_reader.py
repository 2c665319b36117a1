"""An independent book reader, written from docs/file-format.md, that serves as the test oracle."""

import shutil
import sqlite3
import struct
import subprocess
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

Tables = dict[str, dict[int, bytes]]
BLOCK_SIZE = 4096
LOG_SELECTOR_OFFSET = 80
LOG_SLOT_OFFSETS = {0x55: 72, 0xAA: 76}
# By format version. A digit is a field of that many bytes, `v` a varint, `t` a text, `m` a list of moves,
# `c` a list of credited moves and `o` an optional last varint.
LEARNED_GAME_LAYOUTS = {1: "vv8v11vtmc", 2: "vv8v11vtmcvv111"}
LOG_LAYOUTS = {1: "v1vtt", 2: "v1vtt1vo"}


def read_varint(data: bytes, offset: int) -> tuple[int, int]:
    """Returns the LEB128 integer at `offset` in `data`, and the offset after it."""
    value = shift = 0
    while True:
        value |= (data[offset] & 0x7F) << shift
        shift += 7
        offset += 1
        if data[offset - 1] < 0x80:
            return value, offset


def apply_commit_log(content: bytes) -> bytes:
    """Returns the SQLite database in a book file whose bytes are `content`."""
    if content[LOG_SELECTOR_OFFSET] == 0:
        return content
    (index_block,) = struct.unpack_from(">I", content, LOG_SLOT_OFFSETS[content[LOG_SELECTOR_OFFSET]])
    checksum, entry_count, block_count = struct.unpack_from("<III", content, index_block * BLOCK_SIZE)
    index = content[index_block * BLOCK_SIZE + 4:][:8 + 8 * entry_count]
    if checksum != zlib.crc32(index):
        raise ValueError("the index of the commit log fails its checksum")
    locations = dict(struct.iter_unpack("<II", index[8:]))
    offsets = (locations.get(block, block) * BLOCK_SIZE for block in range(block_count))
    return b"".join(content[offset:offset + BLOCK_SIZE] for offset in offsets)


def read_tables(book: Path) -> Tables:
    """Returns the records of `book`, which is not modified."""
    with tempfile.TemporaryDirectory() as directory:
        copy, content = Path(directory) / "copy", apply_commit_log(book.read_bytes())
        copy.write_bytes(content)
        if content[18:20] == b"\2\2" and Path(f"{book}-wal").exists():  # Format version 1.
            shutil.copy(f"{book}-wal", f"{copy}-wal")
        return read_database(copy, book)


def read_database(file: Path, book: Path) -> Tables:
    tables: Tables = {}
    with closing(sqlite3.connect(file)) as database:
        for (name,) in database.execute("SELECT lower(name) FROM sqlite_schema").fetchall():
            records = tables[name] = {}
            expected_first_key = 0
            for (page,) in database.execute(f"SELECT page FROM {name} ORDER BY first_key"):
                checksum, first_key, last_key = struct.unpack_from("<IQQ", page)
                if checksum != zlib.crc32(name.encode() + page[4:]) or first_key != expected_first_key:
                    raise ValueError(f"{book}: corrupt page in table {name} at key {expected_first_key:x}")
                expected_first_key, offset = last_key + 1, 20
                while offset < len(page):
                    length, start = read_varint(page, offset + 8)
                    key = int.from_bytes(page[offset:offset + 8], "little")
                    records[key] = page[start:start + length]
                    offset = start + length
            if expected_first_key != 1 << 64:
                raise ValueError(f"{book}: the last page of table {name} is missing")
    return tables


def read_format_version(book: Path) -> int:
    return int.from_bytes(apply_commit_log(book.read_bytes())[60:64], "big")


def split_record(record: bytes, layout: str) -> list[bytes]:
    """Returns the encoded fields of `record`, which must match `layout`: see `LEARNED_GAME_LAYOUTS`."""
    fields, offset = [], 0
    for kind in layout:
        if kind == "o" and offset == len(record):
            break
        if kind.isdigit():
            end = offset + int(kind)
        else:
            count, end = read_varint(record, offset)
            for _ in range(count if kind == "c" else 0):
                end = read_varint(record, end)[1] + 2
            end += count * {"t": 1, "m": 2}.get(kind, 0)
        fields.append(record[offset:end])
        offset = end
    if offset != len(record):
        raise ValueError(f"the record {record.hex()} does not have the layout {layout}")
    return fields


def read_varints(data: bytes, offset: int, count: int) -> tuple[list[int], int]:
    values = []
    for _ in range(count):
        value, offset = read_varint(data, offset)
        values.append(value)
    return values, offset


def read_game_attributes(tables: Tables) -> dict[int, tuple[object, ...]]:
    """Returns each stored game by its id: two flag bytes, five numbers and three strings."""
    games: dict[int, tuple[object, ...]] = {}
    for block_number, value in tables["game_attributes"].items():
        data = subprocess.check_output(["zstd", "-dc"], input=value[read_varint(value, 0)[1]:])
        strings, (string_count, offset) = [], read_varint(data, 0)
        for _ in range(string_count):
            length, start = read_varint(data, offset)
            strings.append(data[start:(offset := start + length)].decode())
        row_count, offset = read_varint(data, offset)
        for row_index in range(row_count):
            flags = data[offset:offset + 2]
            numbers, offset = read_varints(data, offset + 2, 8)
            games[256 * block_number + row_index] = (*flags, *numbers[:5], *(strings[i] for i in numbers[5:]))
    return games


def find_game_ids(tables: Tables, position_key: int, move: int) -> list[int]:
    """Returns the ids that the game index lists for a move."""
    move_key, ids = position_key ^ (move * 0x9E3779B97F4A7C15 % 2**64) >> 16, []
    data = b"".join(tables["game_index"].get((move_key >> 51) + level, b"") for level in (0, 8192))
    offset = prefix = 0
    while offset < len(data):
        is_match = data[offset:offset + 5] == move_key.to_bytes(8, "little")[1:6]
        head, offset = read_varint(data, offset + 5)
        prefix, offset = read_varint(data, offset) if head & 4 else (prefix, offset)
        length, offset = read_varint(data, offset) if head & 1 else (0, offset)
        list_ids, end = [head >> 3], offset + length
        while offset < end:
            zigzag, offset = read_varint(data, offset)
            list_ids.append(list_ids[-1] + (zigzag >> 1 ^ -(zigzag & 1)))
        ids += list_ids if is_match and prefix == move_key >> 48 & 7 else []
    return ids


def strip_timestamps(tables: Tables, version: int) -> Tables:
    """Returns `tables` without timestamps and undo values (which copy them), as these vary by run."""
    result = dict(tables, undo=dict.fromkeys(tables["undo"], b""))
    for name, layouts, time_indexes in (
        ("log", LOG_LAYOUTS, (0,)),
        ("lessons", LEARNED_GAME_LAYOUTS, (0, 1, 10)),
    ):
        result[name] = {
            key: b"".join(
                field
                for index, field in enumerate(split_record(value, layouts[version]))
                if index not in time_indexes
            )
            for key, value in tables[name].items()
        }
    return result
