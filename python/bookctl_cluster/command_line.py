"""Parses the driver's command line."""

import argparse
from collections.abc import Callable
from pathlib import Path

from bookctl_cluster.check_command import run_check
from bookctl_cluster.forwarded_options import add_forwarded_options
from bookctl_cluster.import_command import run_import
from bookctl_cluster.import_steps import MAX_PARTS

DESCRIPTION = "Runs bookctl's import and check on a Dask cluster. Without --scheduler it starts a local one."
# The options of bookctl that are not forwarded, because the driver controls them.
RESERVED_IMPORT_OPTIONS = (
    "--threads", "--json", "--parts", "--part", "--other-part", "--slice", "--force", "--dry-run"
)
RESERVED_CHECK_OPTIONS = "--threads", "--json", "--list", "--time"


def make_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not minimum <= int(text) <= maximum:
            raise argparse.ArgumentTypeError(f"'{text}' is not an integer from {minimum} to {maximum}")
        return int(text)

    return parse


def add_common_arguments(subcommand: argparse.ArgumentParser) -> None:
    cluster_options = subcommand.add_mutually_exclusive_group()
    cluster_options.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://HOST:8786"
    )
    cluster_options.add_argument(
        "--workers",
        type=make_integer_parser(1, 1024),
        metavar="N",
        help="worker count of a local cluster (default: cores / threads)",
    )
    subcommand.add_argument(
        "--threads",
        type=make_integer_parser(1, 1024),
        default=1,
        metavar="N",
        help="threads or engines per task (default: 1)",
    )
    subcommand.add_argument("--json", action="store_true", help="print the report as JSON")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bookctl-cluster", description=DESCRIPTION)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    subcommand = subparsers.add_parser("import", allow_abbrev=False, help="count games into a new book")
    subcommand.set_defaults(handler=run_import)
    subcommand.add_argument(
        "book", type=Path, metavar="BOOK", help="a new book, in a directory shared with the workers"
    )
    subcommand.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="PGN files, archives and directories, shared with the workers",
    )
    subcommand.add_argument(
        "--parts",
        type=make_integer_parser(1, MAX_PARTS),
        metavar="N",
        help="partition the games into N parts (default: one per worker thread or per 2 GB of input)",
    )
    add_common_arguments(subcommand)
    steps = "split", "gather", "reduce"
    add_forwarded_options(subcommand, "options of the import's steps", steps, RESERVED_IMPORT_OPTIONS)

    subcommand = subparsers.add_parser("check", allow_abbrev=False, help="find blunders with an engine")
    subcommand.set_defaults(handler=run_check)
    subcommand.add_argument("book", type=Path, metavar="BOOK", help="the book, which only this machine reads")
    add_common_arguments(subcommand)
    add_forwarded_options(subcommand, "as in `bookctl check`", ["check"], RESERVED_CHECK_OPTIONS)
    return parser.parse_args()
