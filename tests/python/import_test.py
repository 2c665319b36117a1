"""Compares `bookctl-cluster import` with `bookctl import`."""

import gzip
import json
import re
import shlex
import signal
import time

import loopback
from sandbox import AMBIGUOUS_GAMES, SAMPLE_GAMES, SandboxTest

ENDGAME = '[Event "{0}"]\n[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 {0}"]\n\n1. e4 Kd7 1-0\n\n'
IRREGULAR_GAMES = (
    '[Event "illegal"]\n\n1. e4 e5\n2. Ke3 *\n\n[Event "null"]\n\n1. -- e5 *\n\n'
    '[Variant "Atomic"]\n\n1. e4 *\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 1/2-1/2\n\n1. d4 d5'
)


class ImportTest(SandboxTest):
    scheduler_option: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.scheduler_option = "--scheduler " + cls.enterClassContext(loopback.start_scheduler(3))

    def setUp(self) -> None:
        """Writes three files to `in`: 518 games, of which 102 are duplicates or superseded and 2 invalid."""
        super().setUp()
        games = re.split(r"(?m)^(?=\[Event )", SAMPLE_GAMES.read_text())[1:]
        endgames = [ENDGAME.format(number) for number in range(19, 10, -1)]
        (self.directory / "in").mkdir()
        self.write_file("in/a.pgn", "".join(games[:250] + endgames))
        alternate_notation = "".join(games[-250:]).replace("O-O-O", "0-0-0")
        (self.directory / "in/b.pgn.gz").write_bytes(gzip.compress(alternate_notation.encode()))
        self.write_file("in/c.pgn", games[0] + AMBIGUOUS_GAMES + IRREGULAR_GAMES)

    def compare_imports(self, options: str, driver_options: str) -> dict[str, int]:
        """Asserts that both programs give the same book, report and diagnostics, and no other files."""
        files_before = self.list_files()
        local_stdout, local_stderr = self.run_command(
            f"bookctl import local.book '{self.directory}/in' --json {options}"
        )
        stdout, stderr = self.run_command(
            f"bookctl-cluster import cluster.book in --json {options} {driver_options}"
        )
        self.assertEqual(self.list_files(), sorted([*files_before, "local.book", "cluster.book"]))
        if "--store-games" in options:
            self.assert_same_stored_games("local.book", "cluster.book")
        self.assert_same_imports("local.book", "cluster.book")
        report: dict[str, int] = json.loads(stdout)
        self.assertLessEqual(report.items(), json.loads(local_stdout).items())
        self.assertEqual(stderr, local_stderr)
        return report

    def test_local_cluster_builds_the_same_book_when_a_worker_is_killed_in_each_step(self) -> None:
        # The file size limit kills bookctl during a write.
        kill_during_write = '(ulimit -c 0; ulimit -f 4; exec "$real" "$@"); kill -s KILL $PPID'
        self.inject_failure(
            split=kill_during_write,
            gather=kill_during_write,
            reduce='"$real" "$@"; kill -s KILL $PPID',
            concatenate=kill_during_write,
        )
        report = self.compare_imports("--prune-below 3", "--workers 2 --parts 3 --fan-in 2")
        self.assertEqual(self.list_injected_subcommands(), ["concatenate", "gather", "reduce", "split"])
        self.assertEqual((report["games"], report["duplicates"], report["skipped"]), (414, 102, 2))

    def test_killed_bookctl_is_retried_and_keep_duplicates_is_forwarded(self) -> None:
        self.inject_failure(gather='"$real" "$@"; kill -s KILL $$')
        self.assertEqual(
            self.compare_imports("--keep-duplicates --plies 7", self.scheduler_option)["games"], 516
        )
        self.assertEqual(self.list_injected_subcommands(), ["gather"])

    def test_filters_apply_and_parts_may_be_empty(self) -> None:
        report = self.compare_imports(
            "--max-length 6 --side black --memory 64M", self.scheduler_option + " --parts 40"
        )
        self.assertGreater(report["filtered"], 400)

    def test_stored_games_are_kept(self) -> None:
        self.compare_imports("--store-games", self.scheduler_option)

    def test_text_report_of_one_part_equals_the_local_report(self) -> None:
        stdout = self.run_command(
            f"bookctl-cluster import cluster.book in --parts 1 {self.scheduler_option}"
        )[0]
        self.assertCountEqual(
            stdout.replace("cluster", "local").splitlines(),
            self.run_command("bookctl import local.book in")[0].splitlines(),
        )
        self.assert_same_books("local.book", "cluster.book")

    def test_a_failure_leaves_no_file(self) -> None:
        command = f"bookctl-cluster import cluster.book in {self.scheduler_option}"
        self.assert_rejected(command + " --strict --parts 1", 3, "Ke3")
        self.assert_rejected(command + " --player nobody", 3, "no usable game: 518 filtered out")
        self.assert_rejected(command + " --since never", 2, "--since")

    def test_an_existing_book_is_rejected(self) -> None:
        self.run_command("bookctl set mine.book e4=7")
        self.assert_rejected(
            f"bookctl-cluster import mine.book in {self.scheduler_option}", 3, "mine.book exists"
        )

    def test_an_interrupted_import_leaves_no_file_and_no_process(self) -> None:
        # This task creates files until it is stopped.
        self.inject_failure(concatenate='while :; do true 2>/dev/null >"$2.$((n = (n + 1) % 50))"; done')
        files_before = self.list_files()
        driver = self.start_process(f"bookctl-cluster import cluster.book in {self.scheduler_option}")
        self.wait_until(lambda: self.list_injected_subcommands() == ["concatenate"])
        while driver.poll() is None:  # Repeated signals must not abort the cleanup.
            driver.send_signal(signal.SIGTERM)
            time.sleep(0.005)
        self.assertIn("interrupted", self.wait_for_exit(driver, 3)[1])
        self.assertEqual(self.list_files(), files_before)
        self.wait_until(lambda: not self.is_running("concatenate"))

    def test_driver_accepts_the_options_of_bookctl(self) -> None:
        def list_options(command: str) -> set[str]:
            return set(
                re.findall(r"(?m)^ {2,10}(?:-h, *)?(--[a-z-]+)", self.run_command(command + " --help")[0])
            )

        driver_options = list_options("bookctl-cluster import")
        self.assertEqual(list_options("bookctl split") - driver_options, {"--force", "--dry-run"})
        self.assertEqual(list_options("bookctl reduce") - driver_options, {"--slice"})
        self.assertEqual(
            list_options("bookctl check") - list_options("bookctl-cluster check"), {"--time", "--list"}
        )

    def test_new_option_of_bookctl_reaches_only_the_step_that_declares_it(self) -> None:
        substitution = r's/"gather":\[/&{"name":"--new-option","value_name":"N","help":"100% new"},/'
        self.inject_failure(
            options=f'"$real" options | sed {shlex.quote(substitution)}; rm "$root/options.injected"',
            gather='echo "$@" >"$root/arguments"; exit 3',
        )
        self.assertIn("100% new", self.run_command("bookctl-cluster import --help")[0])
        # The real bookctl rejects the option when the task is retried.
        self.assert_rejected(
            f"bookctl-cluster import cluster.book in --parts 1 --new-option 7 {self.scheduler_option}",
            2,
            "`bookctl gather --help`",
        )
        self.assertIn(" --new-option 7 ", (self.root / "arguments").read_text())
