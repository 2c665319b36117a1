"""The steps of a distributed import: split, gather, reduce and concatenate."""

import argparse
import collections
import json
import math
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bookctl_cluster.forwarded_options import get_forwarded_arguments
from bookctl_cluster.jobs import Job, JobResult, raise_error

if TYPE_CHECKING:
    from bookctl_cluster.cluster import Cluster

MAX_PARTS = 4096
# About six million compressed games, whose fingerprints take 100 MB of memory.
INPUT_BYTES_PER_PART = 2 << 30
MAX_FILES_PER_SPLIT = 1000


def batch_files_by_size(files: Sequence[str], batch_bytes: float) -> list[list[str]]:
    batches: list[list[str]] = []
    size = math.inf
    for file in files:
        if size >= batch_bytes or len(batches[-1]) == MAX_FILES_PER_SPLIT:
            batches.append([])
            size = 0
        batches[-1].append(file)
        size += os.path.getsize(file)
    return batches


def get_output_paths(results: Sequence[JobResult]) -> list[str]:
    return [str(result.output_path) for result in results]


def remove_outputs(results: Sequence[JobResult]) -> None:
    """Removes the output directories of `results`, including the files of failed attempts."""
    for result in results:
        shutil.rmtree(result.output_path.parent, ignore_errors=True)


def parse_reports(results: Sequence[JobResult]) -> list[Any]:
    return [json.loads(result.stdout) for result in results]


def sum_field(reports: Sequence[Any], field: str) -> int:
    return sum(report[field] for report in reports)


class DistributedImport:
    def __init__(self, cluster: "Cluster", args: argparse.Namespace, work_directory: Path) -> None:
        self.cluster = cluster
        self.args = args
        self.work_directory = work_directory
        self.thread_option = f"--threads={args.threads}"

    def make_job(self, subcommand: str, output_name: str, *arguments: str) -> Job:
        return Job(
            subcommand,
            [*arguments, *get_forwarded_arguments(self.args, subcommand), "--json"],
            output_directory=self.work_directory / output_name,
        )

    def split_files(self, batches: Sequence[Sequence[str]], part_count: int) -> list[JobResult]:
        jobs = [
            self.make_job("split", f"{index}.split", *batch, f"--parts={part_count}", self.thread_option)
            for index, batch in enumerate(batches)
        ]
        splits = self.cluster.run_jobs("splitting", jobs)
        sys.stderr.writelines(split.stderr for split in splits)
        return splits

    def gather_parts(self, splits: Sequence[JobResult], part_numbers: Sequence[int]) -> list[JobResult]:
        def make_gather_job(number: int, *options: str) -> Job:
            arguments = *get_output_paths(splits), f"--part={number}", self.thread_option, *options
            return self.make_job("gather", f"{number}.book", *arguments)

        parts = self.cluster.run_jobs("counting", [make_gather_job(number) for number in part_numbers])
        # In rare cases, the counts of the other parts decide whether an unfinished game is superseded.
        options = [f"--other-part={path}" for path in get_output_paths(parts)]
        jobs_by_index = {
            index: make_gather_job(part_numbers[index], *options[:index], *options[index + 1:])
            for index, report in enumerate(parse_reports(parts))
            if report["needs_other_parts"] and len(parts) > 1
        }
        for index, part in zip(jobs_by_index, self.cluster.run_jobs("recounting", [*jobs_by_index.values()])):
            parts[index] = part
        remove_outputs(splits)
        return parts

    def reduce_parts(self, parts: Sequence[JobResult], slice_count: int) -> list[JobResult]:
        paths = get_output_paths(parts)
        jobs = [
            self.make_job("reduce", f"{number}.slice", *paths, f"--slice={number}/{slice_count}")
            for number in range(1, slice_count + 1)
        ]
        slices = self.cluster.run_jobs("reducing", jobs)
        remove_outputs(parts)
        return slices

    def build_book(self, files: Sequence[str]) -> tuple[Path, Any]:
        """Returns the book's path in the work directory, and the report that `import --json` would print."""
        size = sum(map(os.path.getsize, files))
        task_count = min(MAX_PARTS, max(self.cluster.thread_count, math.ceil(size / INPUT_BYTES_PER_PART)))
        part_count = self.args.parts or task_count

        splits = self.split_files(batch_files_by_size(files, size / part_count), part_count)
        split_reports = parse_reports(splits)
        skipped, filtered = sum_field(split_reports, "skipped"), sum_field(split_reports, "filtered")
        if sum_field(split_reports, "games") == 0:
            raise_error(f"no usable game: {filtered:,} filtered out, {skipped:,} skipped")

        game_counts = map(sum, zip(*(report["parts"] for report in split_reports)))
        parts = self.gather_parts(splits, [number for number, count in enumerate(game_counts, 1) if count])
        slices = self.reduce_parts(parts, task_count)
        last_job = self.make_job("concatenate", "all.book", *get_output_paths(slices))
        [book] = self.cluster.run_jobs("concatenating", [last_job])

        part_reports, totals = parse_reports(parts), json.loads(book.stdout)
        return book.output_path, {
            "games": sum_field(part_reports, "games"),
            "skipped": skipped,
            "duplicates": sum_field(part_reports, "duplicates"),
            "filtered": filtered,
            "positions": totals["positions"],
            "moves": totals["moves"],
            "skipped_by_cause": sum(
                (collections.Counter(report["skipped_by_cause"]) for report in split_reports),
                collections.Counter[str](),
            ),
        }
