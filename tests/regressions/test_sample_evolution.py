"""Runs sample_evolve for a few generations, and plays short matches."""

import re
import subprocess
import xml.etree.ElementTree as ElementTree
import zlib
from pathlib import Path

from support import BOOKCTL, BookTestCase, format_game

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
SETTINGS = ["--population", "8", "--growth", "2", "--nodes", "60", "--plot-interval", "2"]
OUTPUT_FILES = ["checkpoint.txt", "evolved_weights.inc", "progress.svg"]


def try_evolve(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [BOOKCTL.with_name("sample_evolve"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def read_output_files(directory: str) -> list[str]:
    return [Path(directory, name).read_text() for name in OUTPUT_FILES]


class SampleEvolutionTest(BookTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_bookctl("import", "my.book", SAMPLES / "games.pgn")

    def run_evolve(self, *arguments: object) -> str:
        result = try_evolve(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def run_generations(self, directory: str, count: int, *flags: object) -> list[str]:
        self.run_evolve("run", "my.book", directory, "--generations", count, *SETTINGS, *flags)
        return read_output_files(directory)

    def play_match(self, command: str, *arguments: object) -> tuple[int, ...]:
        """Returns the first player's wins, losses and draws."""
        counts = re.search(r"\+(\d+) -(\d+) =(\d+)", self.run_evolve(command, "my.book", *arguments))
        assert counts
        return tuple(map(int, counts.groups()))

    def assert_fails(self, message: str, *arguments: object) -> None:
        result = try_evolve(*arguments)
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stderr)

    def test_seed_determines_the_result_for_any_thread_count_and_across_a_resume(self) -> None:
        expected = self.run_generations("one", 4, "--threads", 1)
        self.assertEqual(self.run_generations("two", 4, "--threads", 2), expected)
        self.assertNotEqual(self.run_generations("resumed", 3), expected)
        self.run_evolve("run", "my.book", "resumed", "--generations", 4)
        self.assertEqual(read_output_files("resumed"), expected)
        other_seed = self.run_generations("other", 4, "--seed", 2)
        self.assertNotEqual(other_seed[1].splitlines()[3:], expected[1].splitlines()[3:])

    def test_algorithm_is_the_one_that_evolved_the_shipped_weights(self) -> None:
        # The value is from the program that wrote samples/engine/evolved_weights.inc. After a change to the
        # search, the openings or the evolution, the documented command no longer reproduces that file.
        weights = self.run_generations("run", 3, "--nodes", 400, "--plot-interval", 100)[1]
        self.assertEqual(zlib.crc32(weights.encode()), 4109251078)

    def test_plot_has_a_point_for_each_measured_generation(self) -> None:
        lines = ElementTree.fromstring(self.run_generations("run", 4)[2]).findall("{*}polyline")
        # Two reference evaluators and six step sizes, at generations 0, 2 and 4.
        self.assertEqual([len(line.attrib["points"].split()) for line in lines], [3] * 8)

    def test_corrupt_checkpoint_is_rejected_and_kept(self) -> None:
        text = self.run_generations("run", 0)[0]
        header, _, body = text.split("\n", 2)
        short_body = body[:40]
        for corrupt, message in [
            (text.replace("\n409600\n", "\n409601\n", 1), "the checkpoint is corrupt"),
            (text[: len(text) // 2], "the checkpoint is corrupt"),
            ("", "line 1 must be"),
            (text.replace("checkpoint 1", "checkpoint 2"), "line 1 must be"),
            (f"{header}\n{zlib.crc32(short_body.encode()) & 0x7FFFFFFF}\n{short_body}", "line "),
        ]:
            self.write_file("run/checkpoint.txt", corrupt)
            self.assert_fails(f"run/checkpoint.txt: {message}", "run", "my.book", "run", "--generations", 1)
            self.assertEqual(Path("run/checkpoint.txt").read_text(), corrupt)

    def test_resume_rejects_other_settings_and_other_openings(self) -> None:
        expected = self.run_generations("run", 1)
        self.assert_fails("the run used --seed 1, got 2", "run", "my.book", "run", "--seed", 2)
        self.assert_fails("past --generations 0", "run", "my.book", "run", "--generations", 0)
        games = (SAMPLES / "games.pgn").read_text().split("[Event ")
        self.run_bookctl("import", "other.book", self.write_file("other.pgn", "[Event ".join(games[:50])))
        self.assert_fails("a book with other openings", "run", "other.book", "run")
        self.assertEqual(read_output_files("run"), expected)

    def test_invalid_arguments_are_named(self) -> None:
        self.assert_fails("--nodes must be an integer from 1", "run", "my.book", "run", "--nodes", "4k")
        self.assert_fails("unknown flag --node", "run", "my.book", "run", "--node", 4)
        self.assert_fails("typo/checkpoint.txt: cannot open", "match", "my.book", "typo", "material")
        self.run_bookctl("import", "short.book", self.write_file("short.pgn", format_game()))
        self.assert_fails("short.book: too few lines", "run", "short.book", "run")
        self.assertFalse(Path("run").exists())

    def test_shipped_evaluator_outscores_generation_0(self) -> None:
        self.run_generations("zero", 0)
        wins, losses, draws = self.play_match("match", "evolved", "zero", "--pairs", 8)
        self.assertEqual(wins + losses + draws, 16)
        self.assertGreater(wins, 2 * losses)

    def test_timed_matches_play_every_game(self) -> None:
        players = ["evolved:no-networks", "hand-written"]
        self.assertEqual(sum(self.play_match("match", *players, "--pairs", 2, "--microseconds", 50)), 4)
        self.assertEqual(sum(self.play_match("time-rules", "evolved", "--pairs", 2, "--nodes", 200)), 4)

    def test_engine_defaults_to_the_evolved_evaluator(self) -> None:
        def get_first_line(evaluator: str) -> str:
            option = f"setoption name Evaluator value {evaluator}\n" if evaluator else ""
            commands = f"{option}position startpos moves e2e4\ngo depth 1\n"
            engine = BOOKCTL.with_name("sample_engine")
            return subprocess.check_output([engine], input=commands, text=True).splitlines()[0]

        self.assertEqual(get_first_line(""), get_first_line("evolved"))
        self.assertNotEqual(get_first_line(""), get_first_line("hand-written"))
        self.assertIn("score cp 0 ", get_first_line("material"))
        self.assertIn("info string Evaluator must be", get_first_line("typo"))
