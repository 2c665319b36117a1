"""Chess960 and double Chess960 in every command, compared with python-chess."""

import json
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from library_handle import LibraryError, LibraryHandle
from support import BOOKCTL, BookTestCase, find_external_data, format_game, import_python_chess

# White can castle at once: the king on f1 and the rook on g1 swap squares.
START_FEN = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1"
# In this position, e1g1 is the king capturing its own rook.
ROOK_ON_G1_FEN = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1"
CASTLING_LINE = "e2e4 e7e5 g1f3 g8f6 f1e2 f8e7"
ENGINE_OPTIONS = "--engine", "stockfish", "--nodes", "50", "--threads", "1"
MIXED_GAMES = (
    format_game("1. e4! e5", Round=1)
    + format_game("1. O-O! O-O", Round=2, Variant="Chess960", FEN=START_FEN)
    + format_game("1. d4! d5", Round=3, Variant="fischerandom")
)


def generate_random_games(chess: Any, game_count: int) -> list[Any]:
    """Returns boards after 40 random plies that favor castling. Every second game is double Chess960."""
    rng, boards = random.Random(960), []
    for index in range(game_count):
        board = chess.Board.from_chess960_pos(rng.randrange(960))
        if index % 2:
            black_rank = chess.Board.from_chess960_pos(rng.randrange(960)).fen()[:8]
            board = chess.Board(black_rank + board.fen()[8:], chess960=True)
        while board.ply() < 40 and (moves := list(board.legal_moves)):
            castling_pieces = chess.SquareSet(board.castling_rights | board.kings)
            weights = [
                200 if board.is_castling(move) else 1 if move.from_square in castling_pieces else 10
                for move in moves
            ]
            board.push(rng.choices(moves, weights)[0])
        boards.append(board)
    return boards


class PythonChessTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.chess = import_python_chess()

    def assert_export_plays(self, book: str, games: Iterable[Any]) -> int:
        """Checks that `book` has exactly the first 40 plies of `games`, and returns the number of moves."""
        self.run_bookctl("export", book, "out.bin", "--mode", "polyglot")
        expected = set()
        with self.chess.polyglot.open_reader("out.bin") as reader:
            for game in games:
                board = game.board()
                for move in list(game.mainline_moves())[:40]:
                    key = self.chess.polyglot.zobrist_hash(board)
                    if board.is_castling(move):
                        self.assertIn(move, [entry.move for entry in reader.find_all(board)], board.fen())
                    expected.add((key, move))
                    board.push(move)
            self.assertEqual({(entry.key, entry.move) for entry in reader}, expected)
        return len(expected)

    def read_games(self, path: str) -> list[Any]:
        with open(path) as file:
            games = list(iter(lambda: self.chess.pgn.read_game(file), None))
        self.assertEqual([error for game in games for error in game.errors], [])
        return games

    def test_random_games_have_the_keys_and_moves_of_python_chess(self) -> None:
        games = [self.chess.pgn.Game.from_board(board) for board in generate_random_games(self.chess, 80)]
        for index, game in enumerate(games):
            game.headers.update(Result="1/2-1/2", FEN=game.board().fen(shredder=index % 4 > 1))
        pgn = "\n\n".join(map(str, games))
        self.assertGreater(pgn.count(" O-O"), 30)
        self.run_bookctl("import", "my.book", self.write_file("games.pgn", pgn), "--strict")
        self.assert_export_plays("my.book", games)

        self.run_bookctl("export", "my.book", "out.pgn", "--mode", "polyglot")
        self.assertEqual({game.headers["Variant"] for game in self.read_games("out.pgn")}, {"Chess960"})
        self.run_bookctl("add", "copy.book", "out.pgn", "--strict")
        self.assertEqual(self.get_info("copy.book")["moves"], self.get_info("my.book")["moves"])

    def test_tournament_games_have_the_keys_and_moves_of_python_chess(self) -> None:
        path = find_external_data("chess960.pgn.zst")
        self.run_bookctl("import", "my.book", path, "--strict", "--variant", "chess960")
        # Two games have no Variant tag.
        pgn = subprocess.check_output(["zstd", "-dc", path]).replace(b"[FEN", b'[Variant "Chess960"]\n[FEN')
        games = self.read_games(self.write_file("games.pgn", pgn))
        self.assertEqual(self.assert_export_plays("my.book", games), 30884)

    def test_expand_and_optimize_give_every_start_a_move(self) -> None:
        starts = [self.chess.Board.from_chess960_pos(index) for index in range(960)]
        for command in "expand", "optimize":
            book = f"{command}.book"
            self.run_bookctl(command, book, *ENGINE_OPTIONS, "--variant", "chess960", "--positions", 960)
            self.run_bookctl("export", book, "out.bin")
            with self.chess.polyglot.open_reader("out.bin") as reader:
                self.assertEqual([board.fen() for board in starts if not reader.get(board)], [], command)

        for book in "optimize.book", "out.bin":
            self.run_bookctl("export", book, "suite.epd", "--plies", 1, "--count", 959)
            black_ranks = {line[:8] for line in Path("suite.epd").read_text().splitlines()}
            self.assertEqual(black_ranks, {board.fen()[:8] for board in starts} - {"rnbqkbnr"})
        move_count = self.get_info("expand.book")["moves"]
        self.run_bookctl("prune", "expand.book", "--unreachable")
        self.assertEqual(self.get_info("expand.book")["moves"], move_count)

    def test_autoplay_writes_legal_games_from_different_starts(self) -> None:
        self.run_bookctl("set", "my.book", "e4=7")
        options = "--variant", "chess960", "--games", 6, "--seed", 1, "--max-plies", 40, "--pgn", "out.pgn"
        self.run_bookctl("autoplay", "my.book", *ENGINE_OPTIONS, *options)
        games = self.read_games("out.pgn")
        self.assertEqual(len({game.board().chess960_pos() for game in games} - {None}), 3)
        self.assertEqual({game.headers["Variant"] for game in games}, {"Chess960"})

    def test_python_chess_castles_through_the_proxy(self) -> None:
        self.run_bookctl("set", "my.book", "--fen", START_FEN, "O-O=7")
        self.run_bookctl("set", "my.book", "--at", CASTLING_LINE, "O-O=7")
        command = [str(BOOKCTL), "uci", "--book", "my.book", "--engine", "stockfish", "--option", "Hash=1"]
        engine = self.enterContext(self.chess.engine.SimpleEngine.popen_uci(command, timeout=60))
        for fen, line, is_chess960, expected in [
            (START_FEN, "", True, "f1g1"),
            (self.chess.STARTING_FEN, CASTLING_LINE, True, "e1h1"),
            (self.chess.STARTING_FEN, CASTLING_LINE, False, "e1g1"),
        ]:
            board = self.chess.Board(fen, chess960=is_chess960)
            for move in line.split():
                board.push_uci(move)
            result = engine.play(board, self.chess.engine.Limit(depth=2), info=self.chess.engine.INFO_ALL)
            self.assertEqual((result.move.uci(), result.info["depth"]), (expected, 0))


class VariantFilterTest(BookTestCase):
    def test_import_counts_both_variants_unless_filtered(self) -> None:
        pgn = MIXED_GAMES + format_game("1. c4", Variant="Atomic") + format_game("1. O-O", FEN=START_FEN)
        for options, expected in ((), 4), (("--variant", "standard"), 1), (("--variant", "chess960"), 3):
            self.assertEqual(self.count_imported_games(pgn, *options), expected, options)
        errors = self.try_bookctl("import", "my.book", "count.pgn").stderr
        self.assertIn('the variant "Atomic" is neither standard chess nor Chess960', errors)

    def test_usual_names_of_chess960_are_accepted(self) -> None:
        names = "Chess 960", "Fischer Random", "wild/fr", "Freestyle Chess", "Chess9LX", "Schach960"
        pgn = "".join(format_game("1. O-O", Round=name, Variant=name, FEN=START_FEN) for name in names)
        self.assertEqual(self.count_imported_games(pgn, "--variant", "chess960"), len(names))

    def test_add_and_learn_are_filtered(self) -> None:
        self.write_file("games.pgn", MIXED_GAMES)
        self.run_bookctl("add", "my.book", "games.pgn", "--variant", "chess960")
        self.assertEqual(list(self.get_moves("my.book")), ["d4"])
        self.run_bookctl("add", "my.book", "games.pgn")
        self.run_bookctl("learn", "my.book", "games.pgn", "--player", "Alder", "--variant", "chess960")
        self.assertEqual(self.get_moves("my.book", "", "--fen", START_FEN)["O-O"]["learned"]["wins"], 1)
        self.assertEqual(self.get_learned_results("my.book", "", "e4"), (0, 0, 0))

    def test_names_and_suites_are_filtered(self) -> None:
        self.write_file("games.pgn", MIXED_GAMES.replace("[Round", "[Opening"))
        self.run_bookctl("set", "my.book", "e4=7")
        for variant, expected in ("standard", 1), ("chess960", 2):
            options = "games.pgn", "--variant", variant, "--json"
            self.assertEqual(json.loads(self.run_bookctl("names", "my.book", *options))["names"], expected)
            report = self.run_bookctl("autoplay", *ENGINE_OPTIONS, "--max-plies", 6, "--suite", *options)
            self.assertEqual(json.loads(report)["games"], 2 * expected)

    def test_suite_of_a_standard_book_has_no_chess960_lines_by_default(self) -> None:
        self.run_bookctl("import", "my.book", self.write_file("games.pgn", MIXED_GAMES))
        for options, expected in ((), "rnbqkbnr"), (("--variant", "chess960"), "bqnbrkrn"):
            self.run_bookctl("export", "my.book", "suite.epd", "--plies", 1, "--mode", "polyglot", *options)
            self.assertEqual({line[:8] for line in Path("suite.epd").read_text().splitlines()}, {expected})

    def test_show_and_tree_name_a_root_if_the_standard_start_has_no_move(self) -> None:
        self.run_bookctl("set", "my.book", "--fen", START_FEN, "O-O=7")
        for command in "show", "tree":
            self.assertIn(f'--fen "{START_FEN}"', self.try_bookctl(command, "my.book").stderr)

    def test_stale_rights_in_a_standard_game_are_dropped(self) -> None:
        fen = "1r2k2r/8/8/8/8/8/8/1R2K2R w {} - 0 1"
        stale_game, clean_game = (format_game("1. O-O", FEN=fen.format(rights)) for rights in ("KQkq", "Kk"))
        self.assert_same_book(stale_game, clean_game)


class EngineTest(BookTestCase):
    def test_engine_without_the_option_is_reported(self) -> None:
        result = self.try_bookctl("expand", "my.book", "--engine", "./mock-engine", "--fen", START_FEN)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("Mock has no option UCI_Chess960", result.stderr)

    def test_standard_roots_are_checked_without_the_option(self) -> None:
        self.run_bookctl("set", "my.book", "--fen", START_FEN, "O-O=7")
        self.run_bookctl("check", "my.book", "--engine", "./mock-engine", "--variant", "standard")
        result = self.try_bookctl("check", "my.book", "--engine", "./mock-engine")
        self.assertIn("UCI_Chess960", result.stderr)

    def test_check_switches_between_the_variants_of_a_book(self) -> None:
        self.run_bookctl("add", "my.book", self.write_file("games.pgn", MIXED_GAMES))
        engine = self.write_script("logged-engine", "#!/bin/sh\ntee commands.log | stockfish\n")
        options = *ENGINE_OPTIONS[2:], "--loss", 500, "--limit", 500
        self.run_bookctl("check", "my.book", "--engine", engine, *options)
        is_chess960, searches = False, set()
        for line in Path("commands.log").read_text().splitlines():
            if line.startswith("setoption name UCI_Chess960"):
                is_chess960 = line.endswith("true")
            elif line.startswith("position"):
                searches.add((line.startswith("position fen bqnb"), is_chess960))
        self.assertEqual(searches, {(False, False), (True, True)})

    def test_proxy_plays_and_learns_only_under_uci_chess960(self) -> None:
        self.run_bookctl("set", "my.book", "--fen", START_FEN, "O-O=7")
        proxy = self.start_proxy("my.book")
        search = f"position fen {START_FEN}\ngo nodes 1"
        self.assertEqual(proxy.send_and_wait(search, "bestmove")[-1], "bestmove a2a3")
        output = proxy.send_and_wait(f"setoption name UCI_Chess960 value true\n{search}", "bestmove")
        self.assertEqual(output[-1], "bestmove f1g1")
        proxy.send_and_wait("result 0-1\nisready", "readyok")
        self.assertEqual(self.get_moves("my.book", "", "--fen", START_FEN)["O-O"]["learned"]["losses"], 1)


class LibraryTest(BookTestCase):
    def open_handle(self, path: str) -> LibraryHandle:
        handle = LibraryHandle(path)
        self.addCleanup(handle.close)
        return handle

    def test_variant_selects_the_notation_of_castling(self) -> None:
        self.run_bookctl("set", "my.book", "--at", CASTLING_LINE, "O-O=7")
        handle = self.open_handle("my.book")
        for variant, expected in ("chess960", "e1h1"), ("standard", "e1g1"):
            picked = self.run_bookctl("pick", "my.book", "--at", CASTLING_LINE, "--variant", variant)
            self.assertEqual(picked, f"{expected}\n")
            handle.call("book_set", b"variant", variant.encode())
            self.assertEqual(list(handle.get_moves(CASTLING_LINE)), [expected])
        with self.assertRaisesRegex(LibraryError, "is not a variant"):
            handle.call("book_set", b"variant", b"atomic")

    def test_castling_with_a_rook_on_g1_is_no_king_step(self) -> None:
        self.run_bookctl("set", "my.book", "--fen", ROOK_ON_G1_FEN, "O-O=7")
        self.run_bookctl("export", "my.book", "my.bin")
        for path in "my.book", "my.bin":
            self.assertEqual(list(self.open_handle(path).get_moves(fen=ROOK_ON_G1_FEN)), ["e1g1"])
            self.assertEqual(list(self.get_moves(path, "", "--fen", ROOK_ON_G1_FEN)), ["O-O"])
