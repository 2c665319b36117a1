"""Tests the bookctl subcommands that the driver calls, without the driver."""

import json

from sandbox import ENGINE_OPTIONS, SandboxTest

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


class SplitTest(SandboxTest):
    def test_parts_are_balanced_and_each_game_is_gathered_once(self) -> None:
        parts = self.run_json("bookctl split a.split games.pgn --parts 3 --plies 12")["parts"]
        self.assertEqual(sum(parts), 400)
        self.assertGreater(min(parts), 100)
        for part, games in enumerate(parts, 1):
            self.assertEqual(self.run_json(f"bookctl gather many.book a.split --part {part}")["games"], games)
        self.assertEqual(self.run_json("bookctl gather many.book a.split --part 1")["duplicates"], parts[0])
        self.run_command("bookctl import one.book games.pgn --plies 12")
        self.assert_same_books("one.book", "many.book")

    def test_a_part_may_have_many_blocks(self) -> None:
        files = "games.pgn " * 12
        self.run_command(f"bookctl split a.split {files} --parts 2")
        self.assertGreater((self.directory / "a.split").stat().st_size, 6 << 16)
        for part in 1, 2:
            self.run_command(f"bookctl gather many.book a.split --part {part} --keep-duplicates")
        self.run_command(f"bookctl import one.book {files} --keep-duplicates")
        self.assert_same_books("one.book", "many.book")

    def test_a_diagnostic_names_its_file_and_line(self) -> None:
        self.write_file("bad.pgn", "1. e4 *\n\n1. d4 d5\n2. Ke3 *\n")
        self.assertRegex(self.run_command("bookctl split a.split games.pgn bad.pgn")[1], "^bad.pgn:4: 2.Ke3 ")

    def test_every_truncation_and_every_corrupted_byte_is_rejected(self) -> None:
        self.write_file("one.pgn", "1. e4 *")
        self.run_command("bookctl split a.split one.pgn")
        original = (self.directory / "a.split").read_bytes()
        for offset in range(len(original)):
            for corrupted in (
                original[:offset],
                original[:offset] + bytes([original[offset] ^ 1]) + original[offset + 1:],
            ):
                (self.directory / "b.split").write_bytes(corrupted)
                self.assert_rejected("bookctl gather a.book b.split --part 1", 3, "b.split")

    def test_files_that_were_split_with_different_options_are_rejected(self) -> None:
        self.run_command("bookctl split a.split games.pgn --parts 2")
        for options in "--parts 3", "--parts 2 --plies 10":
            self.run_command(f"bookctl split b.split games.pgn {options}")
            self.assert_rejected(
                "bookctl gather a.book a.split b.split --part 1", 3, "different part counts or ply limits"
            )
        self.assert_rejected("bookctl gather a.book a.split --part 3", 2, "only the parts 1 to 2")
        self.assert_rejected("bookctl gather a.book a.split", 2, "--part")

    def test_split_overwrites_its_own_output_that_contains_pgn_tags(self) -> None:
        for _ in range(2):
            self.run_command("bookctl split a.split games.pgn --store-games")

    def test_split_does_not_overwrite_its_input_or_a_book_and_rejects_books_as_input(self) -> None:
        self.run_command("bookctl import a.book games.pgn --export a.bin")
        self.assert_rejected("bookctl split games.pgn games.pgn", 2, "also an input")
        self.assert_rejected("bookctl split a.book games.pgn", 3, "is a book")
        self.assert_rejected("bookctl split a.split a.bin", 3, "no games to split")


class SliceTest(SandboxTest):
    def test_slices_are_disjoint_and_merge_to_the_unsliced_result(self) -> None:
        self.run_command("bookctl import a.book games.pgn")
        self.write_file("more.pgn", "1. e4 e5 2. Ke2 1-0")
        self.run_command("bookctl import a.book more.pgn")
        self.run_command("bookctl add b.book --line '1.e4! {Best.} c5 2.b4?'")
        total_moves = self.run_json("bookctl merge one.book a.book b.book")["moves"]
        sizes = [
            self.run_json(f"bookctl merge {number}.book a.book b.book --slice {number}/3")["moves"]
            for number in (1, 2, 3)
        ]
        self.assertEqual(sum(sizes), total_moves)
        self.assertGreater(min(sizes), total_moves / 4)
        self.run_command("bookctl merge many.book 2.book 3.book 1.book")
        self.assert_same_books("one.book", "many.book")

    def test_invalid_slices_and_learned_games_are_rejected(self) -> None:
        self.run_command("bookctl set a.book e4=7")
        for options in "--slice 3/2", "--slice 0/2", "--slice 2", "--slice 1/2 --over":
            self.assert_rejected(f"bookctl merge b.book a.book {options}", 2, "--slice")
        self.run_command("bookctl learn a.book --line e4 --side white --result 0-1")
        self.assert_rejected("bookctl merge b.book a.book --slice 1/2", 2, "learned")


class ScoresTest(SandboxTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_command("bookctl set a.book e4=7")

    def write_score_line(self, **fields: object) -> None:
        line = {"fen": START_FEN, "centipawns": 20, "best": "e2e4", "nodes": 500, "engine": "A"} | fields
        self.write_file("scores.jsonl", f"\n{json.dumps(line)}\n")

    def test_positions_with_stored_scores_are_not_listed_again(self) -> None:
        self.assertEqual(
            self.run_json(f"bookctl check a.book {ENGINE_OPTIONS} --list positions.fen")["listed"], 2
        )
        self.assertEqual((self.directory / "positions.fen").read_text().splitlines()[0], START_FEN)
        self.write_file("scores.jsonl", self.run_command(f"bookctl search positions.fen {ENGINE_OPTIONS}")[0])
        self.assertEqual(self.run_json("bookctl scores a.book scores.jsonl")["stored"], 2)
        self.assertEqual(
            self.run_json(f"bookctl check a.book {ENGINE_OPTIONS} --list positions.fen")["listed"], 0
        )

    def test_score_is_replaced_only_for_more_nodes_or_another_engine(self) -> None:
        for nodes, engine, stored in (500, "A", 1), (500, "A", 0), (9, "A", 0), (501, "A", 1), (9, "B", 1):
            self.write_score_line(nodes=nodes, engine=engine)
            self.assertEqual(self.run_json("bookctl scores a.book scores.jsonl")["stored"], stored)

    def test_invalid_line_is_rejected_with_its_line_number(self) -> None:
        invalid_fields = ("best", "e2e5"), ("best", None), ("centipawns", 2**32), ("nodes", -1), ("fen", "x")
        for field, value in invalid_fields:
            self.write_score_line(**{field: value})
            self.assert_rejected("bookctl scores a.book scores.jsonl", 3, "scores.jsonl:2: ")
        self.assertEqual(self.read_records("a.book", "scores"), b"")
        self.write_file("positions.fen", f"{START_FEN}\nno position\n")
        self.assert_rejected(f"bookctl search positions.fen {ENGINE_OPTIONS}", 3, "positions.fen:2: ")
