"""Compares `bookctl-cluster check` with `bookctl check`."""

import json
import shutil
import signal

import loopback
from sandbox import ENGINE_OPTIONS, SandboxTest


class CheckTest(SandboxTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_command("bookctl import local.book games.pgn --plies 3")
        self.run_command("bookctl add local.book --line '1.f3! e5! 2.g4! Qh4#!'")
        shutil.copy(self.directory / "local.book", self.directory / "cluster.book")

    def test_report_and_book_match_local_check_when_a_worker_is_killed(self) -> None:
        # The first batch is searched until its worker is killed.
        self.inject_failure(
            search='(sleep 0.5; kill -s KILL $PPID) >/dev/null 2>&1 & exec "$real" "$@" --nodes 999999999999'
        )
        address = self.enterContext(loopback.start_scheduler(0))
        workers = [loopback.start_worker(self, address) for _ in range(2)]
        options = f"{ENGINE_OPTIONS} --loss 40 --apply"
        cluster_report = self.run_json(
            f"bookctl-cluster check cluster.book {options} --scheduler {address}", 1
        )
        local_report = self.run_json(f"bookctl check local.book {options} --threads 1", 1)

        self.assertCountEqual([worker.poll() for worker in workers], [None, -signal.SIGKILL])
        self.wait_until(lambda: not self.is_running("search"))
        self.assertIn("g4", json.dumps(cluster_report["blunders"]))
        self.assertGreater(local_report["searched"], 50)
        self.assertEqual((cluster_report["reused"], cluster_report["left"]), (local_report["searched"], 0))
        self.assertEqual(
            (cluster_report["blunders"], cluster_report["applied"]),
            (local_report["blunders"], local_report["applied"]),
        )
        self.assert_same_books("local.book", "cluster.book")

    def test_search_limits_select_the_most_probable_positions_and_the_next_run_resumes(self) -> None:
        address = self.enterContext(loopback.start_scheduler(1))
        options = f"{ENGINE_OPTIONS} --loss 9000 --limit 9000 --threads 2"
        for budget in "--positions 2", "--total-nodes 2000":
            stderr = self.run_command(
                f"bookctl-cluster check cluster.book {options} {budget} --scheduler {address}"
            )[1]
            self.assertEqual(stderr, "2 searched on the cluster\n")
        for _ in range(2):
            self.run_command(f"bookctl check local.book {options} --positions 2")
        self.assert_same_books("local.book", "cluster.book")

    def test_scores_from_another_engine_are_rejected(self) -> None:
        self.inject_failure(search='"$real" "$@" | sed s/Stockfish/Other/')
        address = self.enterContext(loopback.start_scheduler(1))
        self.assert_rejected(
            f"bookctl-cluster check cluster.book {ENGINE_OPTIONS} --positions 1 --scheduler {address}",
            3,
            "a worker's engine is Other",
        )
        self.assertEqual(self.read_records("cluster.book", "scores"), b"")
