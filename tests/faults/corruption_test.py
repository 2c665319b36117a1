"""Flips bits, overwrites blocks and truncates a book. Commands must fail or give unchanged output."""

import json
import random
from collections import Counter

from harness import TemporaryDirectoryTest, print_statistics, sample_cases
from reference_reader import read_tables

BLOCK_SIZE = 4096
MAX_POSITIONS_PER_BLOCK = BLOCK_SIZE // 14
READ_COMMANDS = (
    "show x.book --json",
    "show x.book --at 'e4 c5' --json",
    "tree x.book --plies 12 --all --json",
)
OTHER_TABLES = ("learning", "comments", "scores", "names", "starts", "games", "lessons", "settings")


class CorruptionTest(TemporaryDirectoryTest):
    def setUp(self) -> None:
        super().setUp()
        self.make_full_book("x.book", 60)
        # A record that spans blocks.
        self.run_checked(f"bookctl set x.book d4 --comment {'long' * 3000}")
        self.book, self.salvaged_path = self.directory / "x.book", self.directory / "salvaged.book"
        self.original_bytes = self.book.read_bytes()
        self.tables = read_tables(self.book)
        self.assertTrue(all(self.tables.values()))
        self.expected_outputs = [self.run_checked(f"bookctl {command}") for command in READ_COMMANDS]
        self.outcomes: Counter[str] = Counter()

    def tearDown(self) -> None:
        print_statistics(f"{self.id()}: {dict(self.outcomes)}")

    def flip_bit(self, bit: int) -> bytes:
        corrupted = bytearray(self.original_bytes)
        corrupted[bit // 8] ^= 1 << bit % 8
        return bytes(corrupted)

    def check_corrupted_book(self, corrupted: bytes) -> int:
        """Checks reads and salvage of a book with the bytes `corrupted`. Returns the lost position count."""
        self.restore_files({"x.book": corrupted})
        error_count = 0
        for command, expected_output in zip(READ_COMMANDS, self.expected_outputs):
            result = self.run_command(f"bookctl {command}")
            error_count += result.returncode != 0
            self.assertIn(result.returncode, (0, 3), result.stderr)
            self.assertTrue(
                result.stdout == expected_output if result.returncode == 0 else "book" in result.stderr,
                command,
            )

        result = self.run_command("bookctl verify x.book --salvage salvaged.book --json")
        self.assertTrue(self.book.read_bytes() == corrupted, "the corrupted book was modified")
        if result.returncode == 3:
            self.assertIn("no intact page", result.stderr)
            self.assertFalse(self.salvaged_path.exists())
            self.outcomes["unrecoverable"] += 1
            return len(self.tables["moves"] | self.tables["recent"])
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.outcomes["detected" if result.returncode else "harmless"] += 1
        if result.returncode == 0:
            self.assertTrue(
                error_count == 0 and read_tables(self.book) == self.tables,
                "verify did not detect the corruption",
            )
            self.run_checked("bookctl set x.book e4=3")
        return self.check_salvaged_book(json.loads(result.stdout)["salvaged"])

    def check_salvaged_book(self, salvage_report: dict[str, dict[str, float]]) -> int:
        self.run_checked("bookctl verify salvaged.book")
        salvaged = read_tables(self.salvaged_path)
        compacted, recent = self.tables["moves"], self.tables["recent"]
        moves = compacted | recent
        outdated = compacted.items() if salvage_report["recent"]["lost"] else set()
        self.assertTrue(
            salvaged["moves"].items() <= moves.items() | outdated, "salvage wrote moves that were not stored"
        )
        if salvage_report["moves"]["lost"] == salvage_report["recent"]["lost"] == 0:
            self.assertTrue(salvaged["moves"] == moves, "salvage did not report lost moves")
        for name in OTHER_TABLES:
            self.assertTrue(
                salvaged[name].items() <= self.tables[name].items(),
                f"salvage wrote unknown records to {name}",
            )
            self.assertEqual(salvage_report[name]["records"], len(salvaged[name]))
            self.assertEqual(salvage_report[name]["lost"] == 0, salvaged[name] == self.tables[name], name)
        return len(moves) - len(salvaged["moves"])

    def test_flipped_bit_loses_at_most_one_block(self) -> None:
        # Every bit of the header, and one bit of each byte of SQLite's schema and page pointers.
        rng = random.Random(1)
        schema_offset = self.original_bytes.index(b"table") - 16
        header_offsets = [
            block + offset
            for block in range(BLOCK_SIZE, len(self.original_bytes), BLOCK_SIZE)
            for offset in range(20)
        ]
        nonzero_offsets = [offset for offset, byte in enumerate(self.original_bytes) if byte != 0]
        offsets = [*range(schema_offset, BLOCK_SIZE), *header_offsets, *rng.sample(nonzero_offsets, 1000)]
        bits = [*range(8 * 136), *(8 * offset + rng.randrange(8) for offset in offsets)]
        for bit in sample_cases(bits, 100, "flips"):
            with self.subTest(byte=bit // 8, bit=bit % 8):
                self.assertLessEqual(self.check_corrupted_book(self.flip_bit(bit)), MAX_POSITIONS_PER_BLOCK)
        self.assertGreater(self.outcomes["detected"], 0)

    def test_pages_of_one_table_are_not_read_as_another(self) -> None:
        # Flipping this schema bit gives the table `learning` the root page of `starts`.
        offset = self.original_bytes.index(b"learning\x03CREATE") + len(b"learning")
        self.assertEqual(self.check_corrupted_book(self.flip_bit(8 * offset + 2)), 0)

    def test_header_that_prevents_writing_is_detected(self) -> None:
        self.assertEqual(self.check_corrupted_book(self.flip_bit(8 * 18 + 1)), 0)
        self.assertEqual(self.outcomes, {"detected": 1})

    def test_zeroed_first_block_loses_no_position(self) -> None:
        self.assertEqual(self.check_corrupted_book(bytes(BLOCK_SIZE) + self.original_bytes[BLOCK_SIZE:]), 0)
        self.run_checked("bookctl learn salvaged.book --line 'e4 c5' --side white --result 1-0")
        self.assertEqual(len(read_tables(self.salvaged_path)["lessons"]), 2)

    def test_overwritten_block_loses_only_its_own_positions(self) -> None:
        rng = random.Random(2)
        block_offsets = range(0, len(self.original_bytes), BLOCK_SIZE)
        cases = [
            (offset, replacement)
            for offset in block_offsets
            for replacement in (
                bytes(BLOCK_SIZE),
                rng.randbytes(BLOCK_SIZE),
                self.original_bytes[rng.choice(block_offsets):][:BLOCK_SIZE],
            )
        ]
        for offset, replacement in sample_cases(cases, 20, "blocks"):
            with self.subTest(block=offset // BLOCK_SIZE, replacement=replacement[:8]):
                corrupted = (
                    self.original_bytes[:offset] + replacement + self.original_bytes[offset + BLOCK_SIZE:]
                )
                self.assertLessEqual(self.check_corrupted_book(corrupted), MAX_POSITIONS_PER_BLOCK)

    def test_truncation_is_detected_and_the_remainder_is_salvaged(self) -> None:
        sizes = sorted(
            sample_cases(
                [1, 50, *range(512, len(self.original_bytes), 512), len(self.original_bytes) - 1], 20, "cuts"
            )
        )
        losses = []
        for size in sizes:
            with self.subTest(size=size):
                losses.append(self.check_corrupted_book(self.original_bytes[:size]))
        self.assertEqual(losses, sorted(losses, reverse=True))
        self.assertEqual(
            self.check_corrupted_book(self.original_bytes[:-BLOCK_SIZE]), 0, "the last block contains no move"
        )

    def test_salvage_overwrites_no_file(self) -> None:
        before = self.read_files()
        self.assertIn("exists", self.run_command("bookctl verify x.book --salvage x.book").stderr)
        self.assertEqual(self.run_command("bookctl verify first.pgn --salvage salvaged.book").returncode, 3)
        self.assertEqual(self.read_files(), before)

    def test_salvage_of_a_book_in_use_loses_nothing(self) -> None:
        self.start_process("learner x.book 1 0")
        self.wait_until(lambda: self.book.read_bytes() != self.original_bytes)
        salvage_report = self.run_json("verify x.book --salvage salvaged.book")["salvaged"]
        self.assertEqual({table["lost"] for table in salvage_report.values()}, {0})
        self.run_checked("bookctl verify salvaged.book")

    def test_salvage_applies_a_version_1_wal_or_is_rejected(self) -> None:
        self.copy_version_1_book("x.book")
        self.run_checked("bookctl verify x.book --salvage salvaged.book")
        self.assertEqual(read_tables(self.salvaged_path)["learning"], read_tables(self.book)["learning"])
        self.salvaged_path.unlink()
        self.book.write_bytes(bytes(100) + self.book.read_bytes()[100:])
        self.assertIn("x.book-wal", self.run_command("bookctl verify x.book --salvage salvaged.book").stderr)
        self.assertFalse(self.salvaged_path.exists())
