"""Runs one bookctl process, on the driver's machine or on a worker.

This module is serialized with each task, so that a worker needs only Dask and bookctl. It must not import
another module of this package.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

EXIT_USAGE, EXIT_FAILURE = 2, 3
# The parent of this package is the executable ZIP archive `bookctl-cluster`.
SIBLING_BOOKCTL_PATH = str(Path(__file__).parents[1].resolve().with_name("bookctl"))


class JobError(Exception):
    """Its arguments are the text for stderr and the exit status."""


@dataclass(frozen=True)
class Job:
    """One bookctl invocation. If `output_directory` is set, the first argument is a new file in it."""

    subcommand: str
    arguments: Sequence[str]
    stdin: str = ""
    output_directory: Path | None = None


@dataclass(frozen=True)
class JobResult:
    stdout: str
    stderr: str
    output_path: Path


def raise_error(message: str, status: int = EXIT_FAILURE) -> NoReturn:
    raise JobError(f"bookctl-cluster: {message}\n", status)


def find_bookctl() -> str:
    """Returns the bookctl in the driver's directory, or else (as on a worker) the one on the PATH."""
    return shutil.which(SIBLING_BOOKCTL_PATH) or "bookctl"


def run_job(job: Job, is_cancelled: Callable[[], bool] = lambda: False) -> JobResult:
    """Runs `job`, and raises JobError if it fails.

    Safe to retry, even while an earlier attempt still runs: each attempt writes a unique file.
    """
    output_path = Path()
    if job.output_directory:
        if not job.output_directory.parent.is_dir():
            raise_error(
                f"{os.uname().nodename} cannot access {job.output_directory.parent}; "
                "all machines must share that directory"
            )
        job.output_directory.mkdir(exist_ok=True)
        output_path = job.output_directory / (uuid.uuid4().hex + job.output_directory.suffix)
    # If setpriv is available, bookctl receives SIGTERM when the worker that started it exits.
    parent_death_prefix = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []
    arguments = [
        *parent_death_prefix,
        find_bookctl(),
        job.subcommand,
        *([str(output_path)] if job.output_directory else []),
        *job.arguments,
    ]
    status, stdout, stderr = run_process(arguments, job.stdin, is_cancelled)
    if status < 0:
        raise_error(
            f"`bookctl {job.subcommand}` was killed on {os.uname().nodename}: {signal.strsignal(-status)}"
        )
    if status != 0:
        raise JobError(stderr, EXIT_USAGE if status == EXIT_USAGE else EXIT_FAILURE)
    return JobResult(stdout, stderr, output_path)


def run_process(
    arguments: Sequence[str], stdin: str, is_cancelled: Callable[[], bool]
) -> tuple[int, str, str]:
    # stdin is a file, because `communicate` stops writing to a pipe after its first timeout.
    with tempfile.TemporaryFile() as stdin_file:
        os.pwrite(stdin_file.fileno(), stdin.encode(), 0)
        with subprocess.Popen(
            arguments,
            stdin=stdin_file,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                while not is_cancelled():
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        stdout, stderr = process.communicate(timeout=0.2)
                        return process.returncode, stdout, stderr
                raise_error("cancelled")
            finally:
                process.terminate()


def run_on_worker(job: Job) -> JobResult:
    """Runs `job` and polls for cancellation, because Dask cannot stop a running task."""
    import distributed  # It takes half a second, which the driver spends only if it needs a cluster.

    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return run_job(job, lambda: task.state == "cancelled" or worker.status == distributed.Status.closing)
