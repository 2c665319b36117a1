"""Annotated games, as authors write them, are added and exported without loss."""

from __future__ import annotations

import io
import json
import os
import random
import re
import shutil
import unittest
from collections import defaultdict
from pathlib import Path
from typing import Any

from support import (
    RUY_LOPEZ,
    BookTestCase,
    find_external_data,
    format_game,
    generate_games,
    import_python_chess,
)

SEED_COUNT = 200 if os.environ.get("BOOK_EXHAUSTIVE") else 12
VERSION_1_BOOK = Path(__file__).resolve().parents[1] / "data/books/version-1.book"
ANNOTATED_LINE = "{Intro.} 1.e4! {[%cal Gd2d4][%csl Rf7] Main.} c5!? $14 (1...f5?! 2.exf5 $16)"


def generate_notes(rng: random.Random) -> str:
    """Returns a random annotated tree of the moves that `generate_games` plays."""

    def generate_move(ply: int, played: list[str]) -> tuple[str, str]:
        rank = "36"[ply % 2]
        moves = [["e4", "e3", "d4"], ["e6", "e5"]][ply] if ply < 2 else [file + rank for file in "abc"]
        move = rng.choice([move for move in moves if move not in played])
        mark = rng.choice(["", "", "", "", "!", "?", "!?", "!?", "?!", "??"])
        extra = rng.choice(["", "", "", " $16", " $19", " $13", " {One.}", " {Two.}", " {[%cal Ga2a4]}"])
        return move, f"{ply // 2 + 1}{'...' if ply % 2 else '.'}{move}{mark}{extra}"

    def generate_line(played: list[str], depth: int) -> str:
        parts = []
        for ply in range(len(played), rng.randint(len(played) + 1, 6)):
            move, text = generate_move(ply, played)
            parts.append(text)
            if depth < 2 and rng.random() < 0.5:
                parts.append(f"({generate_line(played, depth + 1)})")
            played = played + [move]
        return " ".join(parts)

    return "".join(format_game(generate_line([], 0), "*", Event=f"Part {rng.randrange(9)}") for _ in range(2))


class AnnotationTestCase(BookTestCase):
    def add_text(self, book: str, movetext: str, *options: str, **tags: object) -> str:
        notes = self.write_file("notes.pgn", format_game(movetext, "*", **tags))
        return self.run_bookctl("add", book, notes, "--strict", *options)

    def get_field(self, book: str, line: str, field: str = "base") -> dict[str, Any]:
        return {san: move[field] for san, move in self.get_moves(book, line).items()}

    def export_movetext(self, book: str, *options: str) -> str:
        """Returns the export on one line, without its tags and checksum."""
        self.run_bookctl("export", book, "out.pgn", "--force", *options)
        lines = Path("out.pgn").read_text().splitlines()
        return " ".join(line for line in lines if line and not re.match(r'\[\w+ "|%', line))

    def assert_reads_as(self, actual_by_expected: dict[str, list[str]]) -> None:
        """Checks that each movetext gives the same book as its key, which is standard PGN."""

        def read_movetext(movetext: str) -> str:
            Path("text.book").unlink(missing_ok=True)
            self.add_text("text.book", movetext)
            return self.export_movetext("text.book")

        for standard, movetexts in actual_by_expected.items():
            expected = read_movetext(standard)
            for movetext in movetexts:
                with self.subTest(movetext):
                    self.assertEqual(read_movetext(movetext), expected)


class MagazineTextTest(AnnotationTestCase):
    def test_variation_in_square_brackets(self) -> None:
        self.add_text("my.book", "1.e4 c5 2.Nf3 d6 [2...Nc6 3.d4 cxd4 4.Nxd4 +=] 3.d4 cxd4")
        self.assertEqual(set(self.get_moves("my.book", "e4 c5 Nf3")), {"d6", "Nc6"})
        self.assertEqual(self.get_field("my.book", "e4 c5 Nf3 Nc6 d4 cxd4", "nags"), {"Nxd4": [14]})

    def test_semicolon_between_variations_invents_no_move(self) -> None:
        self.add_text("my.book", "1.e4 c5 2.Nf3 d6 (2...Nc6 3.d4; 2...e6 3.d4 cxd4) 3.d4 cxd4\n4.Nxd4 Nf6")
        self.assertEqual(self.get_moves("my.book", "e4 c5 Nf3 Nc6 d4"), {})
        self.assertEqual(set(self.get_moves("my.book", "e4 c5 Nf3")), {"d6", "Nc6", "e6"})

    def test_layouts_of_variations(self) -> None:
        long_comment = "{" + "word " * 500 + "}"
        self.assert_reads_as({
            "1.e4 c5 2.Nf3 d6 (2...Nc6 3.d4 (3.Bb5) (3.c3)) (2...e6 3.d4) 3.d4": [
                "1.e4 c5 2.Nf3 d6 [2...Nc6 3.d4 (3.Bb5; 3.c3); 2...e6 3.d4] 3.d4",
                "1.e4 c5 2.Nf3 d6\n[2...Nc6 3.d4 [3.Bb5 ; 3.c3];\n2...e6 3.d4]\n\n3.d4",
                "1.e4 c5 2.Nf3 d6 (2...Nc6 3.d4; 3.Bb5; 3.c3;\n2...e6 3.d4) 3.d4",
                "1.e4 c5 2.Nf3 d6 (2…Nc6 3.d4, 3.Bb5, 3.c3, 2…e6 3.d4) 3.d4",
                "1 e4 c5 2 Nf3 d6 [Nc6 3 d4 (3 Bb5; 3 c3); e6 3 d4] 3 d4",
            ],
            "1.e4 c5 2.Nf3 (2.Nc3 Nc6) d6 3.d4": ["1.e4 c5 2.Nf3 d6 (2.Nc3 Nc6) 3.d4"],
            "1.e4 c5 2.Nf3": ["1.e4 c5 (2.Nf3)"],
            f"1.e4 c5 (1...e5 {long_comment} 2.Nf3)": [f"1.e4 c5 [1...e5 {long_comment} 2.Nf3]"],
            "1.e4 c5 (1...e5 {solid :) and old} 2.Nf3)": ["1.e4 c5 (1...e5 ; solid :) and old\n2.Nf3)"],
        })  # fmt: skip

    def test_prose_becomes_a_comment(self) -> None:
        for text in [
            "1.e4 e5 {The open game, where f7 is weak.} 2.Nf3",
            "1.e4 {White takes d5 and f5.} 1...e5 2.Nf3",
            "1.e4 {best by test} e5 2.Nf3",
            "1.e4 e5 2.Nf3 {Also good is 2.Bc4 Nf6 3.d3.} 2...Nc6 3.Bb5",
            "1.e4 e5 2.Nf3 {Now 2...f6? loses to 3.Nxe5!} 2...Nc6 3.Bb5",
            "1.e4 e5 2.Nf3 Nc6 {Worse is 2...f6 3.Nxe5.} 3.Bb5 {Also 3.Bc4 is good.} 3...a6",
            "1.e4 e5 2.Nf3 {d4 is next.} 2...Nc6",
            "1.e4 e5 {Black replies in kind; White attacks e5.} 2.Nf3",
            "1.e4 e5 2.Nf3 Nc6 3.Bb5 {White presses on e5, intending 4.Bxc6.}",
            "1.e4 e5 2.Nf3 Nc6 {Worse is 2...f6 3.Nxe5}",
            "{An introduction to the e4 openings.} 1.e4 e5",
            "1.e4 e5 ({Sharper is} 1...c5 2.Nf3 {with play against d4} +=) 2.Nf3",
            "1.e4 e5 [1...c5 {and now} 2.Nf3 {or} 2.c3] 2.Nf3",
            "1.e4 e5 [{Black holds d4}] 2.Nf3",
        ]:
            prose = text.replace("{", "").replace("}", "")
            self.assert_reads_as({text: [prose]})
            with self.subTest(f"import {prose}"):
                self.assert_same_book(format_game(prose), format_game(text))
                for book in "actual.book", "expected.book":
                    os.remove(book)

    def test_move_after_a_missing_move_is_not_entered(self) -> None:
        for movetext in [
            "1.e4 c5 2.Nf3 Nc6 3.d4 4.Nxd4",
            "1.e4 c5 2.Nf3 Nc6 3.d4\nWhite opens the game.\n4.Nxd4 Nf6",
            "1.e4 c5 2.Nf3 d6 (2...Nc6 3.d4 ; a comment that hides cxd4\n4.Nxd4)",
        ]:
            with self.subTest(movetext):
                notes = self.write_file("notes.pgn", format_game(movetext, "*"))
                self.assertRegex(self.try_bookctl("add", "my.book", notes).stderr, r"notes.pgn:\d+: ")
                self.assertEqual(self.get_moves("my.book", "e4 c5 Nf3 Nc6 d4"), {})
                self.assertEqual(self.try_bookctl("add", "my.book", notes, "--strict").returncode, 3)

    def test_numbers_after_a_fen_need_not_match_its_counter(self) -> None:
        self.add_text("my.book", "30...Ke7 31.e4 (31.e3)", FEN="4k3/8/8/8/8/8/4P3/4K3 b - - 0 1")
        self.assertEqual(self.get_info("my.book")["moves"], 3)

    def test_mark_alone_in_a_comment(self) -> None:
        self.add_text("my.book", "1. e4 e5 2. Nf3 f6 {?} (2... Nc6) 3. Nxe5")
        self.assertEqual(self.get_moves("my.book", "e4 e5 Nf3")["f6"]["chance"], 0)

    def test_symbols_are_nags(self) -> None:
        self.assert_reads_as({
            "1.e4 $6 $17": ["1.e4 {?! ∓}", "1.e4 (?!) {-/+}", "1.e4 {(?!)} -/+", "1.e4⁈∓"],
            "1.e4 $13 e5 $44 (1...c5 $142 $132) 2.Nf3 $7": ["1.e4∞ e5=/∞ (⌓1...c5⇆) 2.Nf3□"],
        })  # fmt: skip

    def test_black_move_numbered_with_one_dot(self) -> None:
        movetext, standard = "1. e4 {Open.}\n1. d5\n2. exd5\n2... Qxd5", "1. e4 {Open.} d5 2. exd5 Qxd5"
        self.assert_same_book(format_game(movetext), format_game(standard))
        self.assert_reads_as({standard: [movetext]})
        self.assertEqual(self.count_imported_games("1. e4\n1. d4\n"), 2)

    def test_text_after_a_null_move_becomes_a_comment(self) -> None:
        self.add_text("my.book", "1.e4 e5 2.Nf3 -- {The threat is} 3.Nxe5")
        self.assertEqual(self.get_field("my.book", "e4 e5", "comment"), {"Nf3": "-- The threat is 3.Nxe5"})

    def test_windows_1252_is_reported(self) -> None:
        notes = self.write_file("notes.pgn", format_game("1.e4 {déjà vu}").encode("cp1252"))
        self.assertIn("Windows-1252", self.try_bookctl("add", "my.book", notes).stderr)
        self.assertEqual(self.try_bookctl("add", "my.book", notes, "--encoding", "cp1252").stderr, "")


class ProseTest(AnnotationTestCase):
    def assert_exports(self, expected_by_pgn: dict[str, str], encoding: str = "utf-8") -> None:
        """Checks the exported movetext, without its result, of each whole file."""
        for pgn, expected in expected_by_pgn.items():
            with self.subTest(pgn, encoding=encoding):
                Path("text.book").unlink(missing_ok=True)
                notes = self.write_file("in.pgn", pgn.encode(encoding))
                self.run_bookctl("add", "text.book", notes, "--strict")
                self.assertEqual(self.export_movetext("text.book"), f"{expected} *")

    def test_score_in_prose_does_not_end_the_game(self) -> None:
        for prose in [
            "Fischer won 1-0 here.", "Fischer won 1-0.", "1-0 was the score.", "It was 1-0; then 1/2-1/2.",
            "Fischer-Tal 1-0 (34)", "a *very* good move", "Fischer won 1-0\nhere.",
        ]:  # fmt: skip
            comment = " ".join(prose.split())
            self.assert_exports({f"1.e4 {prose} 1...e5 2.Nf3 *": f"1. e4 {{{comment}}} 1... e5 2. Nf3"})
        actual = format_game("1.e4 Fischer won 1-0 here. 1...e5 2.Nf3", "0-1")
        self.assert_same_book(actual, format_game("1.e4 e5 2.Nf3", "0-1"))

    def test_result_after_prose_ends_the_game_in_every_chunk(self) -> None:
        actual = "1.e4 Tal won 1-0 here. 1...e5 0-1\n1.d4 d5 and White won 1-0\n1.c4 c5 2.g3 0-1\n"
        expected = "1.e4 e5 0-1\n1.d4 d5 1-0\n1.c4 c5 2.g3 0-1\n"
        padding = " " * 4000
        self.assert_same_book((actual + padding) * 600, expected * 600)

    def test_final_prose_adds_no_move(self) -> None:
        self.assert_exports({
            f"1.e4 e5{separator}{prose} 1-0": f"1. e4 e5 {{{prose}}}"
            for separator in (" ", "\n\n")
            for prose in [
                "d4 is the key square.", "Black resigned in view of 2.Qh5.", "Now 2.Nf3 is best.",
                "Black resigned because of 2.Qh5 g6 3.Qxe5+", "Black resigned. 2.Qh5 would follow.",
                "Black resigned in view of 2.Qh5, and if 2...g6 3.Qxe5+.",
            ]
        })  # fmt: skip
        self.assert_exports({
            "1.e4\n\ne5 is the key square. *": "1. e4 {e5 is the key square.}",
            "1.e4 e5 (1...c5 d4 is next) *": "1. e4 e5 (1... c5 {d4 is next})",
            "1.e4 e5 and White won. 1-0": "1. e4 e5 {and White won.}",
            "1.e4 e5 the open game 2.Nf3 1-0": "1. e4 e5 {the open game} 2. Nf3",
        })  # fmt: skip

    def test_prefix_symbols(self) -> None:
        for symbol, nag in {">=": 142, "≥": 142, "¹": 142, "<=": 143, "‹": 143, "\u0394": 140}.items():
            self.assert_exports({f"1.e4 e5 ({symbol}1...c5) *": f"1. e4 e5 (1... c5 ${nag})"})
        self.assert_exports({
            "1.e4 e5 (1...c5 \u03942.Nf3) *": "1. e4 e5 (1... c5 2. Nf3 $140)",
            "1.e4 Δεν με *": "1. e4 {Δεν με}",
        })  # fmt: skip

    def test_chessbase_symbols(self) -> None:
        nags = dict(zip("™÷²³\u00b5‰ƒ\u201a©„", [7, 13, 14, 15, 17, 32, 36, 40, 44, 132]))
        expected_by_pgn = {f"1.e4{symbol} e5 *": f"1. e4 ${nag} e5" for symbol, nag in nags.items()}
        expected_by_pgn["1.¤f3 e5 2.¦g1 ¥c5 3.e3 £e7 4.¢e2 *"] = "1. Nf3 e5 2. Rg1 Bc5 3. e3 Qe7 4. Ke2"
        expected_by_pgn["1.e4 Das „Beste“ *"] = "1. e4 {Das „Beste“}"
        for encoding in "utf-8", "cp1252":
            self.assert_exports(expected_by_pgn, encoding)

    def test_game_references_are_comments(self) -> None:
        self.assert_exports({
            f"1.e4 e5 [1...c5 {reference}] 2.Nf3 *": f"1. e4 e5 (1... c5 {{{reference}}}) 2. Nf3"
            for reference in [
                "Carlsen-Anand, Sochi (6) 2014", "1-0 (34)", "(2850)", "- 45/123", "+0.25",
                "1-0 (34) Carlsen (2850)-Anand (2790), Sochi (rapid) 2014",
            ]
        })  # fmt: skip
        self.assert_exports({"1.e4 e5 - 45/123 2.Nf3 *": "1. e4 e5 {- 45/123} 2. Nf3"})

    def test_comments_outside_the_movetext(self) -> None:
        self.assert_exports({
            "{Intro} 1.e4 *": "{Intro} 1. e4",
            "1.e4 e5 1-0 {Black resigned}": "1. e4 e5 {Black resigned}",
            "1.e4 e5 1-0\n\n{Black resigned}\n": "1. e4 e5 {Black resigned}",
            "1.e4 e5 1-0 in view of 2.Qh5.": "1. e4 e5 {in view of 2.Qh5.}",
            "1.e4 e5 1-0 (34)": "1. e4 e5 {(34)}",
            "1.e4 e5 1-0.<br>": "1. e4 e5",
            "1.e4 * {End}\n{Intro}\n1.d4 *": "{Intro} 1. e4 {End} (1. d4)",
        })  # fmt: skip

    def test_annotations_after_a_null_move(self) -> None:
        pgn = "1.e4 -- 2.d4 $1 $16 {threat [%cal Gd4d5]} *"
        self.assert_exports({pgn: "1. e4 {[%cal Gd4d5] -- 2.d4! ± threat}"})

    def test_labeled_alternatives_without_brackets(self) -> None:
        movetext = "1.e4 Now: a) 1...e5 2.Nf3; b) 1...c5 2.c3; c) 1...e6"
        expected = "1. e4 {Now: a)} 1... e5 (1... e6 {c)}) (1... c5 {b)} 2. c3) 2. Nf3"
        self.assert_exports({
            f"{movetext} *": expected,
            movetext: expected,
            f"{movetext}\n\n2...Nc6 *": f"{expected} Nc6",
            "1.e4 e5 ; b) 1...c5\n*": "1. e4 e5 {b) 1...c5}",
        })  # fmt: skip
        self.assert_same_book(format_game(movetext, "0-1"), format_game("1.e4 e5 2.Nf3", "0-1"))

    def test_commands_of_other_programs_are_removed(self) -> None:
        self.assert_exports({"1.e4 {[%eval 0.2] Best. [%clk 0:01:00]} *": "1. e4 {Best.}"})


class PieceLettersTest(AnnotationTestCase):
    def test_piece_letters_option(self) -> None:
        german = format_game("1. e4 e5 2. Sf3 Sc6 3. Lb5 a6")
        self.assert_same_book(german, format_game(RUY_LOPEZ), "--piece-letters", "de")

    def test_every_piece_in_each_alphabet(self) -> None:
        english = "1.e4 d5 2.exd5 Nf6 3.Bb5+ c6 4.dxc6 Qb6 5.cxb7+ Kd8 6.bxa8=Q Rg8 7.Nf3 Nbd7 8.O-O"
        self.add_text("english.book", english)
        letters_by_language = {
            "German": "K D T L S", "fr": "R D T F C", "es": "R D T A C", "nl": "K D T L P", "hu": "K V B F H",
            "pl": "K H W G S", "ro": "R D T N C", "et": "K L V O R", "tr": "Ş V K F A", "ru": "Кр Ф Л С К",
            "russian": "Kp Ф Л C K", "uk": "Кр Ф Т С К", "bg": "Ц Д Т О К", "el": "Ρ Β Π Α Ι",
        }  # fmt: skip
        for language, letters in letters_by_language.items():
            with self.subTest(language):
                translated = english.translate(str.maketrans(dict(zip("KQRBN", letters.split()))))
                self.add_text(f"{language}.book", translated, "--piece-letters", language)
                self.run_bookctl("diff", "english.book", f"{language}.book")

    def test_comments_are_not_translated(self) -> None:
        self.run_bookctl("add", "my.book", "--line", "1.Sf3 {Dann Sc3.}", "--piece-letters", "de")
        self.assertEqual(self.get_field("my.book", "", "comment"), {"Nf3": "Dann Sc3."})

    def test_error_names_the_option(self) -> None:
        games = self.write_file("games.pgn", format_game("1. e4 e5 2. Sf3"))
        for command in f"import {games}", f"add {games}", f"add {games} --strict", "add --line=1.Sf3":
            name, *arguments = command.split()
            self.assertIn("--piece-letters", self.try_bookctl(name, "my.book", *arguments).stderr)
        self.assertIn("de, el", self.try_bookctl("add", "my.book", games, "--piece-letters", "xx").stderr)


class StorageTest(AnnotationTestCase):
    def assert_has_annotations(self, book: str) -> None:
        position = json.loads(self.run_bookctl("show", book, "--json"))
        self.assertEqual(position["annotation"]["comment"], "Intro.")
        e4 = self.get_moves(book)["e4"]
        self.assertEqual(
            [e4[field] for field in ("nags", "arrows", "highlights", "chapters")],
            [[1], ["Gd2d4"], ["Rf7"], ["Sicilian"]],
        )
        self.assertIn("Main.", e4["comment"])
        self.assertEqual(self.get_moves(book, "e4 f5")["exf5"]["symbols"], "±")

    def test_show_prints_annotations(self) -> None:
        self.add_text("my.book", ANNOTATED_LINE, ChapterName="Sicilian")
        self.assert_has_annotations("my.book")
        output = self.run_bookctl("show", "my.book")
        self.assertRegex(output, r"Intro\.\n[^$]*e4 +! .*Gd2d4 Rf7 +Sicilian +Main")
        self.assertRegex(self.run_bookctl("show", "my.book", "--at", "e4"), r"Gd2d4 Rf7\n[^$]*c5 +!\? \+=")

    def test_annotations_survive_other_commands(self) -> None:
        shutil.copyfile(VERSION_1_BOOK, "my.book")
        self.add_text("my.book", ANNOTATED_LINE, ChapterName="Sicilian")
        self.run_bookctl("add", "other.book", "--line", "1.e4 {Other.}")
        games = self.write_file("games.pgn", generate_games(40))
        for commands in [
            ["undo my.book", "redo my.book"],
            ["prune my.book --min-rating 7.5 --plies 1"],
            [f"import my.book {games} --replace"],
            ["verify my.book --salvage copy.book"],
            ["merge copy.book other.book my.book --force"],
        ]:
            with self.subTest(commands[0]):
                for command in commands:
                    self.run_bookctl(*command.split())
                self.assert_has_annotations("copy.book" if "copy.book" in command else "my.book")
        self.assertRegex(self.get_moves("copy.book")["e4"]["comment"], r"^Other\. .*Main\.")

    def test_move_lists_its_first_chapter_and_those_that_comment_on_it(self) -> None:
        chapters = {"A": "1.e4 e5", "B": "1.e4 c5", "C": "1.e4 {Again.} c6"}
        pgn = "".join(format_game(line, "*", ChapterTitle=title) for title, line in chapters.items())
        self.run_bookctl("add", "my.book", self.write_file("notes.pgn", pgn + format_game("1.d4")))
        self.assertEqual(self.get_field("my.book", "", "chapters"), {"e4": ["A", "C"], "d4": []})
        self.assertEqual(self.get_field("my.book", "e4", "chapters"), {"e5": ["A"], "c5": ["B"], "c6": ["C"]})

    def test_distinct_comments_are_joined_once(self) -> None:
        comments = [f"Comment {index % 2000}" for index in range(4000)]
        notes = self.write_file("notes.pgn", "".join(f"1.e4 {{{comment}}} *\n" for comment in comments))
        for _ in range(2):
            self.run_bookctl("add", "my.book", notes)
            self.assertEqual(self.get_moves("my.book")["e4"]["comment"], " ".join(comments[:2000]))


class ExportTest(AnnotationTestCase):
    def test_export_keeps_marks_evaluations_arrows_and_chapter(self) -> None:
        self.add_text("my.book", ANNOTATED_LINE, Event="Chapter 1: Sicilian", White="?", Black="?")
        self.assertEqual(
            self.export_movetext("my.book"),
            "{[%chapter Chapter 1: Sicilian] Intro.} "
            "1. e4 $1 {[%csl Rf7][%cal Gd2d4][%chapter Chapter 1: Sicilian] Main.} "
            "1... c5 $5 $14 (1... f5 $6 2. exf5 $16) *",
        )

    def test_annotations_beyond_the_size_limit_of_a_comment_are_read_back(self) -> None:
        cases = {
            "joined comments": "".join(f"1.e4 {{{index} {'word ' * 100}}} *\n" for index in range(2500)),
            "one word that grows when it is escaped": "1.e4 ;" + "{é{" * 100_000 + "\n*",
            "a last part that looks like a NAG": "1.e4 {" + "x" * (2**17 - 2) + " +-} *",
            "chapters": "".join(
                format_game("1.e4 {Note.} e5", "*", ChapterName=f"{index} {'title ' * 100}end")
                for index in range(2000)
            ),
        }
        for index, (name, pgn) in enumerate(cases.items()):
            with self.subTest(name):
                self.run_bookctl("add", f"{index}.book", self.write_file("notes.pgn", pgn), "--strict")
                self.run_bookctl("export", f"{index}.book", f"{index}.pgn")
                self.run_bookctl("add", f"{index}-copy.book", f"{index}.pgn", "--strict")
                for line in "", "e4":
                    actual, expected = (self.get_moves(f"{index}{end}.book", line) for end in ("-copy", ""))
                    self.assertTrue(actual == expected, f"the moves after '{line}' differ")

    def test_rating_is_written_only_where_it_is_not_implied(self) -> None:
        self.run_bookctl("add", "my.book", "--line", "1.e4 (1.d4) (1.c4!) (1.g4 d5 -+)")
        self.run_bookctl("set", "my.book", "c4=6")
        expected = "1. e4 (1. c4 $1 {[%rating 6]}) (1. d4) (1. g4 d5 $19) *"
        self.assertEqual(self.export_movetext("my.book"), expected)

    def test_exported_lines_fit_the_pgn_limit(self) -> None:
        comment = " ".join(f"{number} % [a )" for number in range(100, 200))
        self.run_bookctl("set", "my.book", "e4=7", "--comment", comment)
        arrows = ",".join(f"G{file}{rank}e8" for file in "abcdfgh" for rank in range(1, 9))
        self.run_bookctl("add", "my.book", "--line", f"1.d4 {{[%cal {arrows}]}}")
        self.run_bookctl("set", "my.book", "c4", "--comment", "?")
        self.run_bookctl("export", "my.book", "out.pgn")
        lines = Path("out.pgn").read_text().splitlines()
        self.assertLessEqual(max(map(len, lines)), 100)
        self.assertEqual([line for line in lines[:-1] if line.startswith("%")], [])
        self.run_bookctl("add", "copy.book", "out.pgn")
        self.assertEqual(self.get_field("copy.book", "", "comment"), {"e4": comment, "d4": "", "c4": "?"})
        self.assertEqual(len(self.get_moves("copy.book")["d4"]["arrows"]), 56)

    def test_export_of_one_branch(self) -> None:
        movetext = "1.e4! (1.Nf3 c5 2.c4) c5 (1...e5) 2.Nf3 (2.c3 {Alapin}) d6"
        self.run_bookctl("add", "my.book", "--line", movetext)
        expected = "1. e4 $1 c5 2. Nf3 (2. c3 {Alapin}) 2... d6 *"
        self.assertEqual(self.export_movetext("my.book", "--at", "e4 c5"), expected)

    def test_export_then_add_gives_the_same_book(self) -> None:
        for seed in range(SEED_COUNT):
            with self.subTest(seed=seed):
                rng, book, copy = random.Random(seed), f"{seed}.book", f"copy-{seed}.book"
                if seed % 2:
                    self.run_bookctl("import", book, self.write_file("games.pgn", generate_games(9, seed)))
                for options in [], rng.choice([[], ["--side", "black"]]):
                    self.run_bookctl("add", book, self.write_file("notes.pgn", generate_notes(rng)), *options)
                expected = self.export_movetext(book)
                self.run_bookctl("add", copy, "out.pgn", "--strict")
                self.run_bookctl("diff", book, copy)
                self.assertEqual(self.export_movetext(copy), expected)


class RoundTripTest(AnnotationTestCase):
    def read_content(self, path: Path) -> dict[Any, dict[str, Any]]:
        """Returns the annotations that python-chess reads, by position and move."""
        chess = import_python_chess()

        class ContentVisitor(chess.pgn.GameBuilder):  # type: ignore[misc, name-defined]
            def visit_move(self, board: Any, move: Any) -> None:
                super().visit_move(board, move)
                nodes.append(((board.epd(), move.uci()), self.variation_stack[-1]))

        nodes: list[tuple[Any, Any]] = []
        # python-chess ends a game at two empty lines, which Chess Forge writes after the tags.
        with io.StringIO(re.sub(r"\n\s*\n", "\n\n", path.read_text(encoding="utf-8-sig"))) as file:
            while (game := chess.pgn.read_game(file, Visitor=ContentVisitor)) is not None:
                self.assertEqual(game.errors, [])
                if re.sub(r"\[%.*?\]", "", game.comment, flags=re.DOTALL).strip() or game.arrows():
                    nodes.append(((game.board().epd(), None), game))
        content: dict[Any, Any] = defaultdict(lambda: {"nags": set(), "arrows": set(), "texts": []})
        for key, node in nodes:
            if "[%skip]" in node.comment:
                continue
            content[key]["nags"] |= node.nags
            node.comment = " ".join(node.comment.split())  # python-chess misses a wrapped `[%cal`.
            content[key]["arrows"] |= {arrow.pgn() for arrow in node.arrows()}
            text = re.sub(r"\[%.*?\]", " ", f"{node.starting_comment} {node.comment}", flags=re.DOTALL)
            content[key]["texts"].append(" ".join(text.split()))
        return content

    def test_real_repertoires_survive_add_and_export(self) -> None:
        paths = sorted(find_external_data("annotated").glob("*.pgn"))
        self.assertEqual(len(paths), 3)
        for path in paths:
            with self.subTest(path.name):
                self.run_bookctl("add", f"{path.stem}.book", path, "--strict")
                self.run_bookctl("export", f"{path.stem}.book", "out.pgn")
                expected, actual = self.read_content(path), self.read_content(Path("out.pgn"))
                self.assertEqual(actual.keys() ^ expected.keys(), set())
                for key, annotation in expected.items():
                    self.assertEqual(actual[key]["nags"], annotation["nags"], key)
                    self.assertEqual(actual[key]["arrows"], annotation["arrows"], key)
                    for text in annotation["texts"]:
                        self.assertIn(text, " ".join(actual[key]["texts"]), key)
                self.run_bookctl("add", f"{path.stem}-copy.book", "out.pgn", "--strict")
                self.run_bookctl("diff", f"{path.stem}.book", f"{path.stem}-copy.book")


class RatingTest(AnnotationTestCase):
    def test_order_of_add_and_import_does_not_matter(self) -> None:
        games = self.write_file("games.pgn", generate_games(40))
        self.run_bookctl("import", "first.book", games)
        for book in ("first.book", "second.book"):
            self.add_text(book, "1.d3 d5 2.Nd2")
        self.assertEqual(self.get_field("second.book", "")["d3"], 7)
        self.run_bookctl("import", "second.book", games)
        self.run_bookctl("diff", "first.book", "second.book")
        self.assertEqual(self.get_field("second.book", "")["d3"], 2)

    def test_imports_commute_with_any_annotations(self) -> None:
        for seed in range(SEED_COUNT):
            rng = random.Random(seed)
            games = [generate_games(rng.choice([2, 9, 40]), 2 * seed + i) for i in range(2)]
            imports = [["import", self.write_file(f"games-{i}.pgn", pgn)] for i, pgn in enumerate(games)]
            additions = [
                ["add", self.write_file(f"notes-{i}.pgn", generate_notes(rng))]
                + rng.choice([[], [], ["--side", "white"], ["--side", "black"]])
                + rng.choice([[], [], ["--replace"]])
                for i in range(3)
            ]
            interleaved = list(additions)
            for command in imports:
                interleaved.insert(rng.randint(1, len(interleaved)), command)
            results = []
            for book, commands in (f"a{seed}.book", imports + additions), (f"b{seed}.book", interleaved):
                for name, *arguments in commands:
                    self.run_bookctl(name, book, *arguments)
                results.append((self.get_info(book)["fingerprint"], self.export_movetext(book)))
            self.assertEqual(results[0], results[1], f"seed {seed}")

    def test_interesting_mark_does_not_lower_a_main_line(self) -> None:
        self.run_bookctl("import", "my.book", self.write_file("games.pgn", generate_games(40)))
        expected = self.get_moves("my.book")["e4"]["rating"]
        self.add_text("my.book", "1.e4!? (1.h4!?)")
        ratings = self.get_field("my.book", "", "rating")
        self.assertEqual((ratings["e4"], ratings["h4"]), (expected, 3))

    def test_interesting_mark_does_not_lower_an_annotated_move(self) -> None:
        for options in [], ["--side", "white"]:
            self.add_text("my.book", "1.e4!? (1.d4) (1.c4!) (1.b3?!)", "--replace", *options)
            self.add_text("my.book", "1.Nf3?? (1.e4!?) (1.d4!?) (1.c4!?) (1.b3!?)", *options)
            self.assertEqual(self.get_field("my.book", ""), {"e4": 7, "d4": 5, "c4": 7, "b3": 3, "Nf3": 0})
            os.remove("my.book")

    def test_replacing_one_side_keeps_the_other_repertoire(self) -> None:
        self.add_text("my.book", "1.e4 {Ours.} c5?! {Theirs.} 2.c3", "--side", "white", "--replace")
        expected = [self.get_moves("my.book", line) for line in ("", "e4 c5")]
        movetext = "1.e4?! {Weak.} (1.d4! Nf6) c5 {Sharp.} 2.Nf3 d6"
        self.add_text("my.book", movetext, "--side", "black", "--replace")
        self.assertEqual(self.get_field("my.book", ""), {"e4": 7, "d4": 0})
        self.assertEqual(self.get_field("my.book", "e4"), {"c5": 7})
        self.add_text("my.book", "1.c4 e5", "--side", "black", "--replace")
        self.assertEqual(self.get_moves("my.book")["e4"], expected[0]["e4"])
        self.assertEqual(set(self.get_moves("my.book")), {"e4", "c4"})
        self.assertEqual(self.get_field("my.book", "e4", "comment"), {"c5": "Theirs."})
        self.assertEqual(self.get_moves("my.book", "e4 c5"), expected[1])

    def test_replacing_one_side_keeps_lines_that_were_added_without_a_side(self) -> None:
        self.add_text("my.book", "1.e4 c5 2.c3")
        self.add_text("my.book", "1.e4 e6", "--side", "black", "--replace")
        self.assertEqual(self.get_field("my.book", "e4"), {"e6": 7, "c5": 0})
        self.add_text("my.book", "1.d4 d5", "--side", "black", "--replace")
        self.assertEqual(self.get_field("my.book", ""), {"e4": 7, "d4": 0})
        self.assertEqual(self.get_field("my.book", "e4 c5"), {"c3": 7})


if __name__ == "__main__":
    unittest.main()
