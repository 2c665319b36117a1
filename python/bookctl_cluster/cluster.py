"""Starts or connects to a Dask cluster, and runs jobs on it.

Importing Dask takes half a second, so the commands import this module only once their arguments are valid.
"""

import argparse
import contextlib
import logging
import os
import sys
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

import cloudpickle  # type: ignore
import dask.config
import distributed
from dask.system import CPU_COUNT

import bookctl_cluster.jobs
from bookctl_cluster.jobs import Job, JobResult, raise_error, run_job, run_on_worker

MAX_RETRIES = 2

cloudpickle.register_pickle_by_value(bookctl_cluster.jobs)


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        # Submit a task before counting threads: an adaptive cluster has no worker until then.
        version = Job("--version", [])
        if (worker_version := self.run_jobs("connecting", [version])[0].stdout) != run_job(version).stdout:
            raise_error(f"the workers run a different bookctl version: {worker_version.strip()}")
        self.thread_count: int = max(1, sum(client.nthreads().values()))

    def submit_job(self, label: str, job: Job) -> Any:
        # Dask prefers pickle, which refers to the module `jobs` by name. A closure forces cloudpickle.
        key = f"{label}-{uuid.uuid4().hex}"
        return self.client.submit(lambda: run_on_worker(job), key=key, retries=MAX_RETRIES)

    def iterate_results(self, label: str, jobs: Sequence[Job]) -> Iterator[tuple[int, JobResult]]:
        """Yields (index, result) in completion order. The job is released, so its inputs may be deleted."""
        futures = [self.submit_job(label, job) for job in jobs]
        index_by_key = {future.key: index for index, future in enumerate(futures)}
        try:
            show_progress(f"{label} 0/{len(jobs)}")
            completed = distributed.as_completed(futures)  # type: ignore[no-untyped-call]
            for count, future in enumerate(completed, 1):
                result = future.result()
                future.release()
                show_progress(f"{label} {count}/{len(jobs)}")
                yield index_by_key[future.key], result
        except distributed.KilledWorker:
            raise_error("several workers died on the same task; they may be out of memory")
        finally:
            show_progress("")
            for future in futures:
                future.release()

    def run_jobs(self, label: str, jobs: Sequence[Job]) -> list[JobResult]:
        return [result for _, result in sorted(self.iterate_results(label, jobs))]


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)


def make_local_worker(**options: Any) -> distributed.Worker:
    """Runs in the worker's own process."""
    os.setpgid(0, 0)  # Only the driver receives Ctrl-C.
    logging.disable()
    # The extensions of Dask 2022 log errors in a worker that is closed while it starts.
    return distributed.Worker(**options, extensions={})


@contextlib.contextmanager
def start_local_cluster(workers: int) -> Iterator[Any]:
    # Any client of a scheduler can run code, so TLS excludes the other users of this machine. Dask's
    # LocalCluster would have each worker serve HTTP on all interfaces.
    security = distributed.Security.temporary()  # type: ignore[no-untyped-call]
    loopback_options = {
        "host": "127.0.0.1",
        "port": 0,
        "protocol": "tls://",
        "security": security,
        "dashboard": False,
        "dashboard_address": "127.0.0.1:0",
    }
    settings = {
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
    }
    with tempfile.TemporaryDirectory() as directory, dask.config.set(settings):
        worker_options = {
            **loopback_options,
            "nthreads": 1,
            "memory_limit": 0,
            "local_directory": directory,
            "worker_class": make_local_worker,
        }
        worker = {"cls": distributed.Nanny, "options": worker_options}
        with distributed.SpecCluster(  # type: ignore[no-untyped-call]
            scheduler={"cls": distributed.Scheduler, "options": loopback_options},
            workers=dict.fromkeys(range(workers), worker),
            security=security,
        ) as cluster:
            yield cluster


@contextlib.contextmanager
def connect_cluster(args: argparse.Namespace) -> Iterator[Cluster]:
    workers = args.workers or max(1, CPU_COUNT // args.threads)
    context = contextlib.nullcontext(args.scheduler) if args.scheduler else start_local_cluster(workers)
    with context as scheduler:
        with distributed.Client(scheduler) as client:  # type: ignore[no-untyped-call]
            yield Cluster(client)
