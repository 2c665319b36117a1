"""`bookctl-cluster check`: list the positions, search them on the workers, and report."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bookctl_cluster.forwarded_options import get_forwarded_arguments
from bookctl_cluster.jobs import EXIT_FAILURE, Job, find_bookctl, raise_error, run_job

if TYPE_CHECKING:
    from bookctl_cluster.cluster import Cluster

# About one minute of engine time, which bounds the work lost when a worker dies.
NODES_PER_BATCH = 50_000_000


def search_positions(cluster: "Cluster", args: argparse.Namespace, fens: Sequence[str], listing: Any) -> None:
    # At least four batches per worker thread balance the load.
    size = max(
        args.threads,
        min(len(fens) // (4 * cluster.thread_count), args.threads * NODES_PER_BATCH // listing["nodes"]),
    )
    arguments = ["-", "--threads", str(args.threads), *get_forwarded_arguments(args, "search")]
    arguments += ["--nodes", str(listing["nodes"])]
    jobs = [
        Job("search", arguments, "".join(fens[start:start + size])) for start in range(0, len(fens), size)
    ]
    for _, result in cluster.iterate_results("searching", jobs):
        if (engine := json.loads(result.stdout.partition("\n")[0])["engine"]) != listing["engine"]:
            raise_error(f"a worker's engine is {engine}, but this machine's is {listing['engine']}")
        run_job(Job("scores", [str(args.book), "-"], result.stdout))


def list_positions(check_arguments: Sequence[str]) -> tuple[list[str], Any]:
    """Returns the FENs that `check` would search next, and its JSON report."""
    with tempfile.TemporaryDirectory() as directory:
        fen_path = Path(directory, "positions.fen")
        listing = run_job(Job("check", [*check_arguments, "--list", str(fen_path), "--json"]))
        return fen_path.read_text().splitlines(keepends=True), json.loads(listing.stdout)


def run_check(args: argparse.Namespace) -> int:
    arguments = [str(args.book), *get_forwarded_arguments(args, "check")]
    fens, listing = list_positions(arguments)
    # From here on, `check` lists only the positions that confirm its findings. The last value applies.
    arguments += ["--positions", "0"]
    searched_count = 0
    if fens:
        from bookctl_cluster.cluster import connect_cluster

        with connect_cluster(args) as cluster:
            while fens:
                search_positions(cluster, args, fens, listing)
                searched_count += len(fens)
                fens, listing = list_positions(arguments)
    print(f"{searched_count:,} searched on the cluster", file=sys.stderr)
    # All scores are in the book now, so this check only runs minimax and reports.
    arguments += ["--threads", "1", *(["--json"] if args.json else [])]
    status = subprocess.call([find_bookctl(), "check", *arguments])
    return status if status >= 0 else EXIT_FAILURE
