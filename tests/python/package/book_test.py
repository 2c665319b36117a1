"""`libbook.Book`, compared with bookctl and python-chess."""

import random
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot
import chess.variant

import libbook
from pip_commands import SOURCE_DIRECTORY
from support import BookTestCase, format_game

SAMPLE_GAMES = SOURCE_DIRECTORY / "samples/games.pgn"
# Castling on both sides, en passant and promotions are all near.
TACTICAL_FEN = "r3k2r/1P3pp1/8/3pP3/2p5/8/1P3PpP/R3K2R w KQkq d6 0 20"


def make_board(moves: str, fen: str = chess.STARTING_FEN, chess960: bool = False) -> chess.Board:
    board = chess.Board(fen, chess960=chess960)
    for move in moves.split():
        board.push_san(move)
    return board


class ArgumentTest(BookTestCase):
    def test_invalid_setting_creates_no_file(self) -> None:
        for settings in {"mode": "wild"}, {"seed": -1}:
            with self.assertRaises(libbook.InvalidArgumentError):
                libbook.Book("my.book", create=True, **settings)
        self.assertFalse(Path("my.book").exists())

    def test_seed_none_is_random(self) -> None:
        libbook.set_ratings("my.book", "", {"e4": 7, "d4": 7})
        self.assertEqual({libbook.Book("my.book", seed=None).pick() for _ in range(64)}, {"e2e4", "d2d4"})

    def test_learning_a_position_without_its_moves_is_rejected(self) -> None:
        with self.assertRaisesRegex(libbook.InvalidArgumentError, "no moves"):
            libbook.Book("my.book", create=True).learn(make_board("e4 c5").fen(), "white", "0-1")

    def test_ratings_must_be_a_mapping(self) -> None:
        with self.assertRaisesRegex(TypeError, "mapping"):
            libbook.set_ratings("my.book", "", [("e4", 5)])


class PositionTest(BookTestCase):
    def test_uci_position_command_is_a_position(self) -> None:
        libbook.set_ratings("my.book", "e4", {"c5": 7})
        for text in "position startpos moves e2e4", f"fen {chess.STARTING_FEN} moves e2e4":
            self.assertEqual(libbook.Book("my.book").pick(text), "c7c5")

    def test_every_form_of_a_position_gives_the_same_moves(self) -> None:
        self.run_bookctl("set", "my.book", "--at", "e4 c5", "Nf3=7", "c3=5")
        book, board = libbook.Book("my.book"), make_board("e4 c5")
        for position in (
            board,
            board.copy(stack=False),
            board.fen(),
            f" {board.epd()}\n",
            "1.e4 c5",
            "1. e4 c5 1/2-1/2",
            "startpos moves e2e4 c7c5",
            f"{make_board('e4').fen()} moves c7c5",
            ["e4", "c7c5"],
            board.move_stack,
            iter([book.moves()[0], "c5"]),
        ):
            with self.subTest(position):
                self.assertEqual([move.uci for move in book.moves(position)], ["g1f3", "c2c3"])

    def test_boards_of_random_games_have_the_moves_that_python_chess_reads(self) -> None:
        rng, games = random.Random(1), []
        for index in range(60):
            board = chess.Board(TACTICAL_FEN if index % 2 else chess.STARTING_FEN)
            while len(board.move_stack) < 30 and (moves := list(board.legal_moves)):
                weights = [
                    30 if board.is_castling(move) or board.is_en_passant(move) else 1 for move in moves
                ]
                board.push(rng.choices(moves, weights)[0])
            games.append(chess.pgn.Game.from_board(board))
        pgn = "\n\n".join(map(str, games))
        for notation in "O-O ", "O-O-O", "exd6", "=N":
            self.assertIn(notation, pgn)
        libbook.import_games("my.book", self.write_file("games.pgn", pgn))
        libbook.export_book("my.book", "my.bin", mode="fun")
        reader = self.enterContext(chess.polyglot.open_reader("my.bin"))
        books = libbook.Book("my.book"), libbook.Book("my.book", preload=True), libbook.Book("my.bin")
        for game in games:
            board = game.board()
            for played_move in game.mainline_moves():
                expected = {(entry.move.uci(), board.san(entry.move)) for entry in reader.find_all(board)}
                self.assertIn(played_move.uci(), dict(expected))
                for book in books:
                    self.assertEqual({(move.uci, move.san) for move in book.moves(board)}, expected)
                board.push(played_move)
            books[0].learn(board, chess.WHITE, "1/2-1/2")  # Raises unless the whole move stack converts.

    def test_history_of_a_board_excludes_repetitions(self) -> None:
        for fen in chess.STARTING_FEN, make_board("e4 e5").fen():
            board = make_board("Nf3 Nf6 Ng1", fen)
            self.run_bookctl("set", "my.book", "--fen", board.fen(), "Ng8=7", "d5=7")
            book = libbook.Book("my.book")
            self.assertEqual(
                {move.san: move.barred for move in book.moves(board)}, {"Ng8": "repetition", "d5": None}
            )
            self.assertEqual({move.barred for move in book.moves(board.fen())}, {None})

    def test_board_with_a_null_move_or_an_edit_is_probed_but_not_learned(self) -> None:
        edited_board = make_board("e4")
        edited_board.turn, edited_board.ep_square = chess.WHITE, None
        self.run_bookctl("set", "my.book", "--fen", edited_board.fen(), "d4=7")
        book = libbook.Book("my.book")
        for board in edited_board, make_board("e4 --"):
            self.assertEqual(book.pick(board), "d2d4")
            with self.assertRaisesRegex(libbook.InvalidArgumentError, "move_stack"):
                book.learn(board, "white", "1-0")

    def test_odds_game_is_learned_from_its_own_start(self) -> None:
        fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1"
        self.run_bookctl("set", "my.book", "b3=7")
        self.run_bookctl("set", "my.book", "--fen", fen, "b3=7")
        book = libbook.Book("my.book")
        book.learn(make_board("b3 g6 e3 Bg7 e4 Ba1", fen), "white", "0-1")
        self.assertEqual((book.moves(fen)[0].learned, book.moves()[0].learned), ((0, 0, 1), (0, 0, 0)))

    def test_castling_has_the_notation_that_the_board_expects(self) -> None:
        line = "e4 e5 Nf3 Nf6 Be2 Be7 O-O"
        self.run_bookctl("set", "my.book", "--at", line, "O-O=7")
        book = libbook.Book("my.book")
        self.assertEqual(book.pick(make_board(line)), "e8g8")
        self.assertEqual(book.pick(make_board(line, chess960=True)), "e8h8")

    def test_chess960_board_is_played_and_learned(self) -> None:
        fen = "1rk1r3/pppppppp/8/8/8/8/PPPPPPPP/R3K1R1 w GAeb - 0 1"
        self.run_bookctl("add", "my.book", "--fen", fen, "--line", "1.O-O! O-O!")
        book = libbook.Book("my.book")
        board = chess.Board(fen, chess960=True)
        for expected in "e1g1", "c8e8":
            self.assertEqual(book.pick(board), expected)
            board.push_uci(expected)
        book.learn(board, "white", "1-0")
        self.assertEqual(book.moves(fen)[0].learned, (1, 0, 0))

    def test_invalid_positions_are_rejected(self) -> None:
        book = libbook.Book("my.book", create=True)
        for position, message in (
            ("1.e4 e4", "e4"),
            (["e4", "0000"], "0000"),
            ("8/8/8 w - -", "8 ranks"),
            (chess.Board(None), "king"),
            (chess.variant.AtomicBoard(), "atomic"),
        ):
            with self.subTest(position), self.assertRaisesRegex(libbook.InvalidArgumentError, message):
                book.moves(position)
        for position in None, 7, b"e4", [None]:
            with self.subTest(position), self.assertRaisesRegex(TypeError, "must be a str"):
                book.moves(position)


class BookTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_bookctl("set", "my.book", "e4=7", "d4=5", "c4=1", "g4=ban")

    def test_moves_match_bookctl_show(self) -> None:
        self.run_bookctl("import", "my.book", SAMPLE_GAMES)
        self.run_bookctl("learn", "my.book", "--line", "e4 e5", "--side", "white", "--result", "0-1")
        expected_moves = self.get_moves("my.book", "", "--mode", "normal")
        moves = libbook.Book(Path("my.book"), mode="normal").moves()
        self.assertEqual([move.san for move in moves], list(expected_moves))
        for move, expected in zip(moves, expected_moves.values()):
            for name in "uci", "rating", "base", "source", "barred", "games", "layer":
                self.assertEqual(getattr(move, name), expected[name], name)
            self.assertAlmostEqual(move.chance, expected["chance"], 5)
            self.assertEqual(move.results, (expected["wins"], expected["draws"], expected["losses"]))
            self.assertEqual(move.learned, tuple(expected["learned"].values()))

    def test_pick_follows_the_settings(self) -> None:
        def sample_moves(book: libbook.Book) -> list[str | None]:
            return [book.pick() for _ in range(200)]

        book = libbook.Book("my.book", seed=1)
        picks = sample_moves(book)
        self.assertEqual(picks, sample_moves(libbook.Book("my.book", seed=1)))
        self.assertEqual(set(picks), {"e2e4", "d2d4"})
        for name, value, expected in (
            ("mode", "wide", {"e2e4", "d2d4", "c2c4"}),
            ("min_rating", 6.5, {"e2e4"}),
            ("min-rating", None, {"e2e4", "d2d4", "c2c4"}),
        ):
            book.set(name, value)
            self.assertEqual(set(sample_moves(book)), expected)
        self.assertIsNone(book.pick("e4"))
        with self.assertRaisesRegex(libbook.InvalidArgumentError, "colour"):
            book.set("colour", "white")

    def test_allowed_restricts_the_candidates(self) -> None:
        book = libbook.Book("my.book")
        self.assertEqual(book.pick("", ["d4", chess.Move.from_uci("a2a3")]), "d2d4")
        self.assertEqual([move.chance for move in book.moves("", "d4")], [1])
        self.assertEqual((book.pick("", []), book.moves("", [])), (None, []))

    def test_learn_matches_bookctl_learn(self) -> None:
        self.run_bookctl("set", "my.book", "--at", "e4", "c5=6")
        self.run_bookctl("backup", "my.book", "expected.book")
        self.run_bookctl(
            "learn", "expected.book", "--line", "e4 c5 Nf3", "--side", "black", "--result", "1-0"
        )
        expected = self.get_moves("expected.book", "e4")
        changes = libbook.Book("my.book").learn(make_board("e4 c5 Nf3"), chess.BLACK, "1-0")
        self.assertEqual(changes, [libbook.RatingChange(1, "c5", 6, expected["c5"]["rating"])])
        self.assertEqual(self.get_moves("my.book", "e4"), expected)

    def test_details_of_a_game_reach_the_library(self) -> None:
        line = "e4 e5 a3 a6 b3 b6"

        def learn_loss(name: str, **details: int) -> list[libbook.RatingChange]:
            return libbook.Book(name, create=True, under="my.book").learn(line, "white", "0-1", **details)

        def get_chance(name: str) -> float:
            moves = libbook.Book(name, under="my.book", policy="bayes").moves()
            return next(move.chance for move in moves if move.san == "e4")

        learn_loss("a.book", elo_gap=400)
        learn_loss("b.book")
        self.assertGreater(get_chance("a.book"), get_chance("b.book"))
        self.assertEqual(learn_loss("c.book", first_ply=4), [])  # 2.a3 shows that the opening was forced.
        learn_loss("d.book", provisional=True)
        book = libbook.Book("d.book", under="my.book")
        book.learn(line, "white", "1/2-1/2")
        self.assertEqual(book.moves("", ["e4"])[0].learned, (0, 1, 0))

    def test_new_book_learns_over_a_polyglot_book(self) -> None:
        self.run_bookctl("export", "my.book", "my.bin")
        original = Path("my.bin").read_bytes()
        with libbook.Book("new.book", create=True, under=[Path("my.bin")]) as book:
            (change,) = book.learn("e4 e5", "white", "0-1")
        self.assertLess(change.after, change.before)
        self.assertEqual(Path("my.bin").read_bytes(), original)
        with self.assertRaisesRegex(libbook.InvalidArgumentError, "closed"):
            book.pick()

    def test_opening_is_the_last_named_position(self) -> None:
        names = self.write_file("a.tsv", "eco\tname\tpgn\nB20\tSicilian Defense\t1. e4 c5\n")
        self.run_bookctl("names", "my.book", names)
        book = libbook.Book("my.book")
        self.assertEqual(book.opening(make_board("e4 c5 Nf3")), ("B20", "Sicilian Defense"))
        self.assertIsNone(book.opening("d4"))


class ErrorTest(BookTestCase):
    def test_classes_have_the_codes_of_the_library_in_order(self) -> None:
        header = (SOURCE_DIRECTORY / "libbook/include/book/error.hpp").read_text()
        codes = [line.split(",")[0].strip() for line in header.splitlines() if "///<" in line]
        self.assertEqual([error_class.code for error_class in libbook.errors.ERROR_CLASSES], codes)

    def test_failures_raise_the_class_of_their_code(self) -> None:
        libbook.import_games("my.book", SAMPLE_GAMES)
        self.write_file("truncated.book", Path("my.book").read_bytes()[:9000])
        self.write_file("games.pgn", format_game())
        for error_class, builtin_class, function in (
            (libbook.NotFoundError, FileNotFoundError, lambda: libbook.Book("missing-\udcff.book")),
            (libbook.NotFoundError, FileNotFoundError, lambda: libbook.import_games("a.book", "missing.pgn")),
            (libbook.NotABookError, Exception, lambda: libbook.Book("games.pgn")),
            (libbook.DamagedError, Exception, lambda: libbook.Book("truncated.book", preload=True)),
            (libbook.BadInputError, ValueError, lambda: libbook.import_games("a.book", "mock-engine")),
            (
                libbook.AlreadyExistsError,
                FileExistsError,
                lambda: libbook.export_book("my.book", "games.pgn"),
            ),
            (
                libbook.InvalidArgumentError,
                ValueError,
                lambda: libbook.Book("my.book").learn("e4", "red", "1-0"),
            ),
            (libbook.InvalidArgumentError, ValueError, lambda: libbook.Book("my.book", busy_timeout=-1)),
            (
                libbook.ReadOnlyError,
                PermissionError,
                lambda: libbook.Book("my.book", read_only=True).learn("e4", "white", "1-0"),
            ),
        ):
            with self.subTest(error_class), self.assertRaises(error_class) as context:
                function()
            self.assertIsInstance(context.exception, builtin_class)
            self.assertIsInstance(context.exception, libbook.Error)
