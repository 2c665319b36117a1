"""The values that operations pass to callbacks, and their conversion from the extension module."""

import itertools
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

MAX_LOGGED_DIAGNOSTICS = 10

Phase: TypeAlias = Literal["reading", "writing", "training"]


@dataclass(frozen=True)
class Progress:
    """The amount of a phase that is `done`. `total` is None if unknown.

    Reading and exports count bytes, and training counts thousandths.
    """

    phase: Phase
    done: int
    total: int | None


@dataclass(frozen=True)
class Diagnostic:
    """The reason why a game or a variation was skipped. `line` counts from 1."""

    cause: str
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


ProgressCallback: TypeAlias = Callable[[Progress], object]
DiagnosticCallback: TypeAlias = Callable[[Diagnostic], object]


def adapt_progress_callback(callback: ProgressCallback | None) -> Callable[[Phase, int, int], object] | None:
    if callback is None:
        return None
    function = callback
    return lambda phase, done, total: function(Progress(phase, done, total or None))


def make_diagnostic_logger() -> DiagnosticCallback:
    counter = itertools.count()

    def log_diagnostic(diagnostic: Diagnostic) -> None:
        if (index := next(counter)) < MAX_LOGGED_DIAGNOSTICS:
            logging.getLogger("libbook").warning("%s", diagnostic)
        elif index == MAX_LOGGED_DIAGNOSTICS:
            logging.getLogger("libbook").warning("more input is skipped; pass on_diagnostic to list it all")

    return log_diagnostic


def adapt_diagnostic_callback(
    callback: DiagnosticCallback | None,
) -> Callable[[str, bytes, int, bytes], object]:
    function = make_diagnostic_logger() if callback is None else callback
    return lambda cause, file, line, message: function(
        Diagnostic(cause, os.fsdecode(file), line, message.decode(errors="replace"))
    )
