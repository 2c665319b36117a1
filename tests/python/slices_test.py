"""Tests `bookctl reduce` and `bookctl concatenate`, the last steps of an import, without the driver."""

import os
import random
import shutil

from sandbox import AMBIGUOUS_GAMES, GAME_TEMPLATE, SandboxTest

IS_EXHAUSTIVE = "BOOK_EXHAUSTIVE" in os.environ
BLOCK_SIZE = 4096
MORE_GAMES = (
    '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 9"]\n\n1. e4 Kd7 1-0\n\n'
    # 4.e3 has three games only if the superseded version is counted.
    + "".join(GAME_TEMPLATE.format(*fields) for fields in ((3, "e3 *"), (3, "e3 e6 1-0"), (4, "e3 0-1")))
)


class SlicesTest(SandboxTest):
    def gather_parts(self, part_count: int, split_arguments: str = "games.pgn") -> str:
        """Returns the names of the parts' books."""
        self.run_command(f"bookctl split a.split {split_arguments} --parts {part_count}")
        for number in range(1, part_count + 1):
            (self.directory / f"{number}.book").unlink(missing_ok=True)
            self.run_command(f"bookctl gather {number}.book a.split --part {number}")
        return " ".join(f"{number}.book" for number in range(1, part_count + 1))

    def reduce_parts(self, slice_count: int, arguments: str) -> str:
        """Returns the names of the slices."""
        for number in range(1, slice_count + 1):
            (self.directory / f"{number}.slice").unlink(missing_ok=True)
            self.run_command(f"bookctl reduce {number}.slice {arguments} --slice {number}/{slice_count}")
        return " ".join(f"{number}.slice" for number in range(1, slice_count + 1))

    def test_any_number_of_parts_and_slices_gives_the_book_of_one_import(self) -> None:
        self.write_file("more.pgn", MORE_GAMES)
        for seed in range(48 if IS_EXHAUSTIVE else 4):
            rng = random.Random(seed)
            inputs = "games.pgn more.pgn" + ["", " --store-games"][seed % 2]
            pruning = ["", "--prune-below 3", "--prune-below 2"][seed // 2 % 3]
            limits = rng.choice(["--fan-in 2", "--memory 1K"])
            with self.subTest(seed=seed, pruning=pruning, limits=limits):
                parts = self.gather_parts(rng.randint(2, 5), inputs)
                slices = self.reduce_parts(rng.randint(1, 7), f"{parts} {pruning} {limits}")
                self.run_command(f"bookctl concatenate many{seed}.book {slices}")
                self.run_command(f"bookctl import one{seed}.book {inputs} {pruning}")
                if "--store-games" in inputs:
                    self.assert_same_stored_games(f"one{seed}.book", f"many{seed}.book")
                self.assert_same_imports(f"one{seed}.book", f"many{seed}.book")

    def test_slices_may_be_empty(self) -> None:
        slices = self.reduce_parts(3, self.gather_parts(1) + " --prune-below 401")
        self.assertEqual(self.run_json(f"bookctl concatenate many.book {slices}")["moves"], 0)
        self.run_command("bookctl import one.book games.pgn --prune-below 401")
        self.assert_same_imports("one.book", "many.book")

    def test_a_part_may_have_been_gathered_in_several_runs(self) -> None:
        # The second, small import writes to the second levels of the moves and of the game index.
        self.write_file("more.pgn", MORE_GAMES)
        self.gather_parts(1, "games.pgn --store-games")
        self.run_command("bookctl split b.split more.pgn --store-games")
        self.run_command("bookctl gather 1.book b.split --part 1")
        self.run_command(f"bookctl concatenate many.book {self.reduce_parts(2, '1.book')}")
        self.assert_same_stored_games("1.book", "many.book")

    def test_the_other_parts_decide_whether_an_ambiguous_game_is_superseded(self) -> None:
        self.write_file("a.pgn", AMBIGUOUS_GAMES)
        self.run_command("bookctl split a.split games.pgn a.pgn --parts 3")
        reports = [self.run_json(f"bookctl gather {n}.book a.split --part {n}") for n in (1, 2, 3)]
        [number] = [number for number, report in enumerate(reports, 1) if report["needs_other_parts"]]
        others = [f"{n}.book" for n in (1, 2, 3) if n != number]
        options = " ".join(f"--other-part {name}" for name in others)
        report = self.run_json(f"bookctl gather again.book a.split --part {number} {options}")
        self.assertEqual(
            (report["games"], report["needs_other_parts"]), (reports[number - 1]["games"] - 1, False)
        )
        slices = self.reduce_parts(1, " ".join([*others, "again.book"]))
        self.run_command(f"bookctl concatenate many.book {slices}")
        self.run_command("bookctl import one.book games.pgn a.pgn")
        self.assert_same_imports("one.book", "many.book")

    def test_a_truncated_or_corrupt_part_or_slice_is_rejected(self) -> None:
        self.reduce_parts(1, self.gather_parts(1, "games.pgn --plies 8"))
        rng = random.Random(1)
        for subcommand, name in ("reduce", "1.book"), ("concatenate", "1.slice"):
            original = (self.directory / name).read_bytes()
            lengths = [0, 50, BLOCK_SIZE, len(original) - BLOCK_SIZE, len(original) - 1]
            corrupted_files = [original[:length] for length in lengths]
            for table in "moves", "games":
                records = self.read_records(name, table)
                for start in rng.sample(range(len(records) - 16), 100 if IS_EXHAUSTIVE else 4):
                    if (offset := original.find(records[start:start + 16])) >= 0:  # It is within one page.
                        flipped_byte = bytes([original[offset] ^ 1 << rng.randrange(8)])
                        corrupted_files.append(original[:offset] + flipped_byte + original[offset + 1:])
            self.assertGreater(len(corrupted_files), 10)
            for corrupted in corrupted_files:
                (self.directory / "corrupt").write_bytes(corrupted)
                self.assert_rejected(f"bookctl {subcommand} new.book corrupt", 3, "corrupt is ")

    def test_concatenate_requires_all_slices_of_one_import_in_order(self) -> None:
        self.reduce_parts(2, self.gather_parts(2))
        self.run_command("bookctl reduce pruned.slice 1.book 2.book --slice 2/2 --prune-below 2")
        self.run_command("bookctl reduce partial.slice 1.book --slice 2/2")
        shutil.copy(self.directory / "2.slice", self.directory / "changed.slice")
        self.run_command("bookctl import changed.slice games.pgn")
        for arguments, message in (
            ("new.book 1.slice", "1.slice is slice 1/2, expected 1/1"),
            ("new.book 2.slice 1.slice", "2.slice is slice 2/2, expected 1/2"),
            ("new.book 1.slice 1.slice", "1.slice is slice 1/2, expected 2/2"),
            ("new.book 1.slice pruned.slice", "pruned differently"),
            ("new.book 1.slice partial.slice", "different parts"),
            ("new.book 1.slice changed.slice", "or has changed since"),
            ("new.book 1.book", "1.book was not written by `bookctl reduce`"),
            ("1.book 1.slice 2.slice", "1.book exists"),
        ):
            self.assert_rejected(f"bookctl concatenate {arguments}", 3, message)
        self.assert_rejected("bookctl merge new.book 1.slice 2.slice", 3, "`bookctl concatenate`")

    def test_reduce_rejects_books_that_are_not_distinct_parts(self) -> None:
        self.gather_parts(1)
        self.run_command("bookctl import stored.book games.pgn --store-games")
        self.run_command("bookctl add notes.book --line '1.e4 {Best.}'")
        for arguments, status, message in (
            ("1.book 1.book", 3, "share 400 games"),
            ("1.book stored.book", 3, "stores its games"),
            ("1.book notes.book", 3, "notes.book was not written by `bookctl gather`"),
            ("1.book --slice 1/4097", 2, "--slice"),
        ):
            self.assert_rejected(f"bookctl reduce new.slice {arguments}", status, message)
