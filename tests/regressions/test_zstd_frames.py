"""An import of zstd input with several frames, which are decoded in parallel."""

import base64
import json
import random
import subprocess

from support import BookTestCase, format_game


def compress(content: bytes) -> bytes:
    """Returns one frame that does not state its size, as pzstd writes it."""
    return subprocess.run(["zstd", "-1", "-c"], input=content, capture_output=True, check=True).stdout


def generate_frames(frame_count: int) -> list[bytes]:
    """Returns frames of more than 256 KiB, with 10 games each on average. They end within games."""
    rng = random.Random(1)
    text = "".join(
        format_game(f"1. e4 {{{base64.b64encode(rng.randbytes(30_000)).decode()}}} e5 2. Nf3", Round=index)
        for index in range(10 * frame_count)
    ).encode()
    size = len(text) // frame_count + 1
    return [compress(text[offset:offset + size]) for offset in range(0, len(text), size)]


class ZstdFramesTest(BookTestCase):
    frames = generate_frames(5)

    def count_games(self, frames: list[bytes]) -> int:
        file = self.write_file("a.pgn.zst", b"".join(frames))
        output = self.run_bookctl("import", "a.book", file, "--replace", "--strict", "--json")
        return int(json.loads(output)["games"])

    def test_games_span_frames(self) -> None:
        self.assertEqual(self.count_games(self.frames), 50)
        self.assertEqual(self.get_moves("a.book", "e4 e5")["Nf3"]["games"], 50)

    def test_skippable_frames_and_padding_are_ignored(self) -> None:
        for filler in (b"\x50\x2a\x4d\x18\x04\0\0\0abcd", compress(b""), b"\0" * 100):
            with self.subTest(filler=filler[:4]):
                self.assertEqual(self.count_games([frame + filler for frame in self.frames]), 50)

    def test_a_frame_that_exceeds_its_buffer_is_read_whole(self) -> None:
        large_games = (format_game("1. d4 {" + "x" * 900_000 + "}", Round=index) for index in range(41))
        large_frame = compress("".join(large_games).encode())
        self.assertEqual(self.count_games([*self.frames, large_frame, *self.frames]), 50 + 41)

    def test_a_damaged_frame_fails_the_import(self) -> None:
        content = b"".join(self.frames)
        offset = len(content) // 2
        changed = content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1:]
        for damaged in (changed, content[:offset], content[:-1], content + b"junk"):
            result = self.try_bookctl("import", "a.book", self.write_file("a.pgn.zst", damaged))
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("a.pgn.zst is truncated or corrupt", result.stderr)
