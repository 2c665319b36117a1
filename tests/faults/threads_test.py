"""Exercises all multithreaded code. Under ThreadSanitizer, a data race makes the command fail."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

from harness import SAMPLE_GAMES, TemporaryDirectoryTest, format_pgn_game

ENGINE_OPTIONS = "--engine sample_engine --threads 3 --nodes 1000"


class ThreadsTest(TemporaryDirectoryTest):
    def setUp(self) -> None:
        super().setUp()
        # Several chunks, with duplicate games, so that threads contend for them.
        games = SAMPLE_GAMES.read_text()
        renamed = "".join(games.replace('[Event "', f'[Event "{copy % 3} ') for copy in range(5))
        (self.directory / "many.pgn").write_text(renamed)
        self.run_checked("bookctl add a.book --line '1. e4 c5 2. Nf3 d6 (2... Nc6 3. Bb5) 3. d4 cxd4'")

    def test_import(self) -> None:
        self.assertEqual(self.run_json("import b.book many.pgn --plies 10 --export b.bin")["games"], 1200)
        self.run_checked("bookctl import b.book many.pgn --plies 100 --keep-duplicates --memory 41M")

    def test_learning_from_a_file(self) -> None:
        self.run_checked("bookctl learn a.book many.pgn --both --side white")

    def test_an_import_that_fails(self) -> None:
        games = (self.directory / "many.pgn").read_text()
        (self.directory / "bad.pgn").write_text(games + format_pgn_game("1. e5") + games)
        result = self.run_command("bookctl import a.book bad.pgn --plies 4 --strict")
        self.assertEqual((result.returncode, len(result.stderr.splitlines())), (3, 1), result.stderr)

    def test_training(self) -> None:
        self.run_checked("bookctl train a.model many.pgn --plies 4 --positions 300")
        self.run_checked("bookctl vectors a.epd many.pgn --plies 4")

    def test_split_and_gather(self) -> None:
        self.run_checked("bookctl split games.parts many.pgn --plies 10")
        self.run_checked("bookctl gather b.book games.parts --part 1")

    def test_annotation_import_and_graph_traversal(self) -> None:
        self.run_checked(f"bookctl add a.book {SAMPLE_GAMES}")
        # A traversal uses a second thread for a level of more than 2,000 positions.
        white_moves = [f"{file}{rank}" for file in "abcdefgh" for rank in (3, 4)]
        black_moves = [f"{file}{rank}" for file in "abcdefgh" for rank in (6, 5)]
        lines = (
            format_pgn_game(f"{first} {reply} {second} Nf6")
            for first in white_moves
            for reply in black_moves
            for second in white_moves
            if second[0] != first[0]
        )
        (self.directory / "wide.pgn").write_text("".join(lines))
        self.run_checked("bookctl import wide.book wide.pgn")
        self.run_checked("bookctl show wide.book --counts")

    def test_csv_export_with_many_comments(self) -> None:
        commented = SAMPLE_GAMES.read_text().replace(" 9.", " {a comment} 9.")
        (self.directory / "commented.pgn").write_text("[Event ".join(commented.split("[Event ")[:60]))
        self.run_checked("bookctl add a.book commented.pgn")
        self.run_checked("bookctl export a.book a.csv")
        self.assertGreater((self.directory / "a.csv").read_text().count("a comment"), 20)

    def test_one_handle_in_many_threads(self) -> None:
        for preload_argument in ("", "preload"):
            self.assertEqual(self.run_checked(f"learner a.book 4 10 {preload_argument}").split()[0], "40")

    def test_engine_pools(self) -> None:
        self.run_checked(f"bookctl check a.book {ENGINE_OPTIONS} --loss 9000 --limit 9000")
        self.run_checked(f"bookctl expand a.book {ENGINE_OPTIONS} --positions 6")
        self.run_checked(f"bookctl autoplay a.book {ENGINE_OPTIONS} --games 6 --max-plies 10 --pgn games.pgn")

    def test_asynchronous_learning_in_the_uci_proxy(self) -> None:
        game = "ucinewgame\nposition startpos\ngo movetime 10\nisready\nresult 1/2-1/2\n"
        proxy = self.start_process("bookctl uci --book a.book --engine sample_engine")
        stdout, stderr = proxy.communicate("uci\n" + game * 5 + "isready\nquit\n")
        self.assertEqual((proxy.returncode, stderr), (0, ""))
        self.assertEqual(self.run_json("forget a.book")["games"], 5, stdout)

    def test_the_server(self) -> None:
        server = self.start_process("bookctl serve a.book --port 0", XDG_STATE_HOME=str(self.directory))
        assert server.stdout
        api = server.stdout.readline().strip() + "api/"

        def send_requests(number: int) -> None:
            opener = build_opener(ProxyHandler({}))
            for endpoint in ("position", "counts", "lines", "ratings"):
                opener.open(api + endpoint).close()
            # Each request edits its own move, so none conflicts with another.
            revisions = json.load(opener.open(api + "position"))["revisions"]["moves"]
            move, revision = list(revisions.items())[number]
            url = f"{api}set?move={move}&revision={revision}"
            opener.open(Request(url, b'{"rating": "3"}', {"Content-Type": "application/json"})).close()

        with ThreadPoolExecutor(4) as executor:
            list(executor.map(send_requests, range(12)))
        server.terminate()
        self.assertNotIn("Sanitizer", server.communicate()[1])

    def test_an_interrupt(self) -> None:
        importer = self.start_process("bookctl import b.book -")
        assert importer.stdin
        importer.stdin.write((self.directory / "many.pgn").read_text())
        importer.terminate()
        self.assertEqual((importer.wait(), importer.communicate()[1]), (-signal.SIGTERM, ""))
