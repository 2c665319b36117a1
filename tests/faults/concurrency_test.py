"""32 processes probe and learn while the book is imported into and edited."""

import re

from harness import EXHAUSTIVE, SAMPLE_GAMES, TemporaryDirectoryTest, print_statistics

PROCESS_COUNT = 32
EDITS = (
    "set a.book --at 'd4 d5' c4=6",
    "add a.book --line '1. c4! e5 2. g3'",
    "remove a.book d4",
    "undo a.book",
    "prune a.book --plies 30",
    "undo a.book",
    "config a.book policy=bayes",
    "names a.book first.tsv",
)


class ConcurrencyTest(TemporaryDirectoryTest):
    def test_no_game_is_lost_and_every_probe_succeeds_within_one_second(self) -> None:
        self.make_full_book("a.book", 20)
        self.run_checked("bookctl forget a.book")
        learners = [
            self.start_process("learner a.book 1 0" + " preload" * (n % 4 == 0)) for n in range(PROCESS_COUNT)
        ]
        for learner in learners:
            assert learner.stdout
            self.assertEqual(learner.stdout.readline(), "playing\n")

        games = SAMPLE_GAMES.read_text()
        copy_count, round_count = (250, 10) if EXHAUSTIVE else (10, 2)
        for round_index in range(round_count):
            renamed = (
                re.sub(r'\[Event "', f'[Event "{round_index} {copy} ', games) for copy in range(copy_count)
            )
            (self.directory / "more.pgn").write_text("".join(renamed))
            imported_count = self.run_json("import a.book more.pgn --plies 100")["games"]
            self.assertEqual(imported_count, copy_count * games.count("[Event "))
            for edit in EDITS:
                self.run_checked(f"bookctl {edit}")

        for learner in learners:
            assert learner.stdin
            learner.stdin.write("\n")
            learner.stdin.flush()
        counters = []
        for learner in learners:
            stdout, stderr = learner.communicate()
            self.assertEqual((learner.returncode, stderr), (0, ""))
            counters.append([float(token) for token in stdout.split()])
        game_counts, probe_counts, max_latencies = zip(*counters)
        print_statistics(
            f"{sum(game_counts):.0f} games, {sum(probe_counts):.0f} probes, "
            f"max latency {max(max_latencies):.3f} s"
        )
        self.assertLess(max(max_latencies), 1)
        self.assertEqual([name for name in self.list_files() if name.startswith("a.book")], ["a.book"])
        self.run_checked("bookctl verify a.book")
        e4 = next(move for move in self.run_json("show a.book")["moves"] if move["san"] == "e4")
        self.assertEqual(e4["learned"]["wins"], sum(game_counts))
        self.assertEqual(self.run_json("forget a.book")["games"], sum(game_counts))
