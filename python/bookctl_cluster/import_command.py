"""`bookctl-cluster import`: check the arguments, run the steps in a work directory, and report."""

import argparse
import json
import os
import shutil
import time
import uuid
from pathlib import Path

from bookctl_cluster.forwarded_options import get_forwarded_arguments
from bookctl_cluster.import_steps import DistributedImport
from bookctl_cluster.jobs import EXIT_USAGE, Job, raise_error, run_job

# Far longer than a cancelled task takes to exit.
CLEANUP_TIMEOUT_SECONDS = 10
# The first line of the text report of `bookctl import`.
IMPORT_REPORT = "{games:,} games counted, {duplicates:,} repeated, {filtered:,} filtered, {skipped:,} skipped"


def remove_work_directory(work_directory: Path) -> None:
    """Retries, because cancelled tasks may still add files. No task recreates the removed directory."""
    deadline = time.monotonic() + CLEANUP_TIMEOUT_SECONDS
    while work_directory.exists() and time.monotonic() < deadline:
        shutil.rmtree(work_directory, ignore_errors=True)
        time.sleep(0.01)


def require_absent(book: Path) -> None:
    if os.path.lexists(book):
        raise_error(f"{book} exists; import into a new book, and combine the two with `bookctl merge`")


def publish_book(staged_path: Path, book: Path) -> None:
    require_absent(book)
    staged_path.rename(book)
    directory_fd = os.open(book.parent, os.O_RDONLY)
    try:
        os.fsync(directory_fd)
    finally:
        os.close(directory_fd)


def run_import(args: argparse.Namespace) -> int:
    require_absent(args.book)
    if "-" in args.files:
        raise_error("workers cannot read stdin; name a file", EXIT_USAGE)
    paths = [str(Path(path).absolute()) for path in (args.book, *args.files)]
    listing = run_job(
        Job("split", [*paths, *get_forwarded_arguments(args, "split"), "--dry-run", "--json"])
    )
    from bookctl_cluster.cluster import connect_cluster

    work_directory = args.book.absolute().with_name(f"{args.book.name}.work-{uuid.uuid4().hex[:8]}")
    work_directory.mkdir()
    try:
        with connect_cluster(args) as cluster:
            steps = DistributedImport(cluster, args, work_directory)
            staged_path, report = steps.build_book(json.loads(listing.stdout)["files"])
            publish_book(staged_path, args.book)
    finally:
        remove_work_directory(work_directory)
    if args.json:
        print(json.dumps(report, separators=(",", ":")))
    else:
        print(IMPORT_REPORT.format_map(report))
        for cause, count in report["skipped_by_cause"].items():
            print(f"  {cause}: {count:,}")
        print(f"{args.book}: {report['moves']:,} moves in {report['positions']:,} positions")
    return 0
