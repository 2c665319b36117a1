"""Loopback Dask clusters that the driver connects to with --scheduler."""

import contextlib
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import distributed

from sandbox import SandboxTest


@contextlib.contextmanager
def start_scheduler(thread_count: int) -> Iterator[str]:
    """Yields the scheduler's address. `thread_count` > 0 adds an in-process worker, which starts fast."""
    with (
        tempfile.TemporaryDirectory() as directory,
        distributed.LocalCluster(  # type: ignore[no-untyped-call]
            host="127.0.0.1",
            protocol="tcp://",
            processes=False,
            n_workers=min(thread_count, 1),
            threads_per_worker=max(thread_count, 1),
            dashboard_address="127.0.0.1:0",
            local_directory=directory,
            worker_dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster.scheduler_address


def start_worker(sandbox: SandboxTest, address: str) -> "subprocess.Popen[str]":
    """Starts a worker process without a nanny, so that it is not restarted when killed."""
    return sandbox.start_process(
        f"{sys.executable} -m distributed.cli.dask_worker {address} --host 127.0.0.1 --no-nanny "
        f"--nthreads 1 --dashboard-address 127.0.0.1:0 --local-directory '{sandbox.root}'"
    )
