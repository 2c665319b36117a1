"""The entry point, which converts signals and errors to messages and exit statuses."""

import concurrent.futures
import logging
import signal
import sys
from typing import NoReturn

from bookctl_cluster.command_line import parse_arguments
from bookctl_cluster.jobs import JobError, raise_error

INTERRUPT_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


def handle_interrupt(*_: object) -> NoReturn:
    """Raises KeyboardInterrupt, and ignores further signals so that they cannot abort the cleanup."""
    for signal_number in INTERRUPT_SIGNALS:
        signal.signal(signal_number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> int:
    logging.disable()  # Dask reports the relevant errors as exceptions.
    for signal_number in INTERRUPT_SIGNALS:
        if signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, handle_interrupt)
    try:
        try:
            args = parse_arguments()
            return int(args.handler(args))
        except KeyboardInterrupt:
            raise_error("interrupted")
        except concurrent.futures.CancelledError:
            raise_error("the scheduler disconnected or cancelled the tasks")
        except (OSError, ValueError) as error:
            raise_error(str(error))
    except JobError as job_error:
        sys.stderr.write(job_error.args[0])
        return int(job_error.args[1])
