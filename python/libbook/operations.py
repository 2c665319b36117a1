"""Building, editing and exporting books, and listing their stored games.

Each function is atomic, and releases the GIL while it runs. Callbacks run on the calling thread. Ctrl-C or an
exception from a callback cancels the operation and propagates to the caller.
"""

from collections.abc import Mapping
from typing import Literal, TypeVar, Unpack

from libbook import _core
from libbook.arguments import Path, Paths, Side, format_setting, to_list
from libbook.callbacks import (
    DiagnosticCallback,
    ProgressCallback,
    adapt_diagnostic_callback,
    adapt_progress_callback,
)
from libbook.filters import Filters, convert_filters
from libbook.positions import Move, Position, convert_position, format_move
from libbook.reports import AddReport, ExportReport, GameList, ImportReport, parse_report

MoveKey = TypeVar("MoveKey", bound=Move)


def import_games(
    book: Path,
    files: Paths,
    *,
    plies: int = 40,
    store_games: bool = False,
    replace: bool = False,
    prune_below: int | None = None,
    keep_duplicates: bool = False,
    strict: bool = False,
    threads: int | None = None,
    memory: int | None = None,
    encoding: str | None = None,
    piece_letters: str | None = None,
    progress: ProgressCallback | None = None,
    on_diagnostic: DiagnosticCallback | None = None,
    **filters: Unpack[Filters],
) -> ImportReport:
    """Counts games into `book`, which is created if it does not exist, like `bookctl import`.

    Args:
        files: PGN files (plain or compressed), archives, directories, or .bin, .ctg and .abk books.
        plies: The maximum plies to import from each game.
        store_games: From now on, the book keeps its games for `list_games` and for filters in queries.
        replace: Replaces all counts by those of `files`, and keeps ratings, comments and learning.
        prune_below: Omits the moves with fewer games. It needs `replace` if the book has counts.
        keep_duplicates: Counts a game each time it occurs.
        strict: Raises `BadInputError` instead of skipping a game.
        threads: The maximum number of threads; by default, all cores.
        memory: The memory limit in bytes, 1 GiB by default. Excess data spills to disk.
        encoding: The character encoding of the files, such as `"windows-1251"`.
        piece_letters: The language of the piece letters, such as `"german"`.
        progress: Receives a `Progress` about ten times per second.
        on_diagnostic: Receives a `Diagnostic` for each skipped game. By default, the first ten are logged.
        filters: See `Filters`.
    """
    arguments = locals() | convert_filters(filters) | {
        "files": to_list(files),
        "progress": adapt_progress_callback(progress),
        "on_diagnostic": adapt_diagnostic_callback(on_diagnostic),
    }
    return parse_report(ImportReport, _core.import_games(arguments))


def add_annotations(
    book: Path,
    files: Paths = (),
    *,
    line: str | None = None,
    start: Position | None = None,
    side: Side | None = None,
    variant: Literal["standard", "chess960"] | None = None,
    replace: bool = False,
    strict: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
    piece_letters: str | None = None,
    progress: ProgressCallback | None = None,
    on_diagnostic: DiagnosticCallback | None = None,
) -> AddReport:
    """Adds annotated moves to `book`, which is created if it does not exist, like `bookctl add`.

    Args:
        files: Annotated PGN: games, studies or repertoires.
        line: Instead of `files`, movetext with any annotations, variations and comments.
        start: The position that `line` continues.
        side: Treats the input as this side's repertoire.
        variant: Reads only the games of this variant from `files`.
        replace: Replaces the annotations in the book, or those of `side`, with the input. Implies `strict`.
        strict: Raises `BadInputError` instead of skipping the rest of a variation.
        dry_run: Reports the changes without modifying the book.
        encoding, piece_letters, progress, on_diagnostic: As for `import_games`.
    """
    arguments = locals() | {
        "files": to_list(files),
        "has_start": start is not None,
        "start": convert_position("" if start is None else start),
        "progress": adapt_progress_callback(progress),
        "on_diagnostic": adapt_diagnostic_callback(on_diagnostic),
    }
    return parse_report(AddReport, _core.add_annotations(arguments))


def set_ratings(
    book: Path, position: Position, ratings: Mapping[MoveKey, float | Literal["ban", "unban", "clear"]]
) -> None:
    """Rates moves of `position` manually, like `bookctl set`. `book` is created if it does not exist.

    A rating is from 0 to 7.5. `"clear"` removes a manual rating.
    """
    if not isinstance(ratings, Mapping):
        raise TypeError(f"ratings must be a mapping from moves to ratings, got {ratings!r}")
    pairs = [(format_move(move), str(rating)) for move, rating in ratings.items()]
    _core.set_ratings({"book": book, "position": convert_position(position), "ratings": pairs})


def export_book(
    book: Path,
    target: Path,
    *,
    under: Paths = (),
    mode: str | None = None,
    policy: str | None = None,
    min_rating: float | None = None,
    exponent: float | None = None,
    weights: Literal["rating", "results"] = "rating",
    min_games: int = 0,
    max_size: int | None = None,
    memory: int | None = None,
    force: bool = False,
    count: int | None = None,
    plies: int | None = None,
    seed: int | None = None,
    start: Position | None = None,
    min_score: int | None = None,
    max_score: int | None = None,
    min_advantage: int | None = None,
    max_advantage: int | None = None,
    progress: ProgressCallback | None = None,
    **filters: Unpack[Filters],
) -> ExportReport:
    """Writes `book` to `target`, like `bookctl export`. Raises `BadInputError` if no move qualifies.

    Args:
        target: Its extension selects the format: .bin, .abk, .pgn, .epd, .csv or .jsonl, also with .gz.
        under: The lower layers, highest first.
        mode, policy, min_rating, exponent: The settings that select the moves, as for `Book.set`.
        weights: For .bin and .abk, weights by probability, or by 2 * wins + draws.
        min_games: For .bin and .abk, omits moves with fewer games.
        max_size: For .abk, the size limit in bytes; 32 MB by default.
        memory: The memory limit in bytes, 1 GiB by default. Excess data spills to disk.
        force: Overwrites a book, or a PGN file that this package or bookctl did not write.
        count, plies: Writes an opening suite (.epd or .pgn) of `count` lines of this length.
        seed: The random seed of a suite.
        start: For .pgn and .epd, the position that all lines continue.
        min_score, max_score: Bounds on the stored score at the end of a line, in centipawns for White.
        min_advantage, max_advantage: Bounds on the absolute value of that score.
        progress: Receives a `Progress` with the bytes written.
        filters: For a book that stores its games, counts only the matching ones; see `Filters`.
    """
    settings = {"mode": mode, "policy": policy, "min_rating": min_rating, "exponent": exponent}
    arguments = locals() | convert_filters(filters) | {
        "under": to_list(under),
        "settings": [format_setting(name, value) for name, value in settings.items()],
        "start": convert_position("" if start is None else start),
        "progress": adapt_progress_callback(progress),
    }
    return parse_report(ExportReport, _core.export_book(arguments))


def list_games(
    book: Path,
    position: Position = "",
    *,
    under: Paths = (),
    sort: Literal["elo", "date"] = "elo",
    limit: int | None = 10,
    pgn: bool = False,
    **filters: Unpack[Filters],
) -> GameList:
    """Lists the stored games that continue from `position`, like `bookctl games`.

    Raises `BadInputError` if the book does not store its games.

    Args:
        under: The lower layers, highest first.
        sort: Lists the strongest or the latest games first.
        limit: The maximum number of games, or `None` for all.
        pgn: Also returns the whole games.
        filters: See `Filters`.
    """
    arguments = locals() | convert_filters(filters) | {
        "under": to_list(under),
        "position": convert_position(position),
    }
    return parse_report(GameList, _core.list_games(arguments))
