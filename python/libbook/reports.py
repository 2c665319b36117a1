"""The results of the operations. The fields have the names that `bookctl --json` prints."""

import inspect
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict, TypeVar

Report = TypeVar("Report")


@dataclass(frozen=True)
class ImportReport:
    """The game counts of an import, and the size of the book after it."""

    games: int
    duplicates: int
    filtered: int
    skipped: int
    skipped_by_cause: dict[str, int]
    book_moves: int
    """The moves that were imported from Polyglot, ChessBase and Arena books."""
    unusable_records: int
    """The records of those books that have no legal move."""
    missing_counts: bool
    """The book lacked counts of its games before this import; `replace` restores them."""
    warnings: list[str]
    """Filters that may not have selected the intended games. They are also logged."""
    positions: int
    moves: int


@dataclass(frozen=True)
class AddReport:
    """The numbers of changes that annotations made. `withdrawn` counts the moves that `replace` cleared."""

    new_moves: int
    changed_ratings: int
    transpositions: int
    comments: int
    withdrawn: int
    warnings: list[str]
    """Files whose encoding was assumed. They are also logged."""


@dataclass(frozen=True)
class ExportReport:
    """The size of an export. For a suite, `positions` is the number of lines."""

    positions: int
    moves: int
    omitted: int
    """The moves that the settings, the format or the size limit exclude."""
    unreached: int
    """The moves that no line from a starting position reaches."""
    warnings: list[str]
    """Players of the filter who are in no game. They are also logged."""


class GameSummary(TypedDict):
    """A stored game. An unknown value is `None`, and `move` is its next move in SAN."""

    id: int
    white: str | None
    black: str | None
    white_elo: int | None
    black_elo: int | None
    date: str | None
    result: str
    move: str
    uci: str


@dataclass(frozen=True)
class GameList:
    """The first stored games of a position. `total` counts all that match."""

    games: list[GameSummary]
    total: int
    pgn: list[str]
    """If it was requested, the text of each game."""
    warnings: list[str]
    """Players of the filter who are in no game. They are also logged."""


class Validation(TypedDict):
    """The mean cross-entropy in held-out games, and the shares of their moves that ranked 1 and 1 to 3."""

    games: int
    loss: float
    top_1: float
    top_3: float


@dataclass(frozen=True)
class TrainReport:
    """The amount of a training, and the accuracy of its model."""

    games: int
    filtered: int
    skipped: int
    positions: int
    seconds: float
    validation: Validation
    warnings: list[str]
    """Filters that may not have selected the intended games. They are also logged."""


def parse_report(report_class: Callable[..., Report], json_text: str) -> Report:
    """Also logs the report's warnings."""
    fields = json.loads(json_text)
    for warning in fields.get("warnings", []):
        logging.getLogger("libbook").warning("%s", warning)
    return report_class(**{name: fields[name] for name in inspect.signature(report_class).parameters})
