"""Training a move-prediction network, and predicting moves with it."""

from typing import Literal, NamedTuple, Unpack

from libbook import _core
from libbook.arguments import Path, Paths, to_list
from libbook.callbacks import (
    DiagnosticCallback,
    ProgressCallback,
    adapt_diagnostic_callback,
    adapt_progress_callback,
)
from libbook.filters import Filters, convert_filters
from libbook.positions import Position, convert_position
from libbook.reports import TrainReport, parse_report


class Prediction(NamedTuple):
    """A legal move, and the probability that a player chooses it."""

    uci: str
    san: str
    probability: float


class Model:
    """A move-prediction network from `train` or `bookctl train`. Threads may share a `Model`."""

    def __init__(self, path: Path) -> None:
        self._handle = _core.load_model(path)

    @property
    def elo_range(self) -> tuple[int, int] | None:
        """The lowest and the highest Elo that the model imitates; `None` if its games had no ratings."""
        min_elo, max_elo = self._handle.get_elo_range()
        return (min_elo, max_elo) if max_elo > 0 else None

    def predict(
        self,
        position: Position = "",
        *,
        elo: int | None = None,
        opponent_elo: int | None = None,
        limit: int | None = None,
    ) -> list[Prediction]:
        """Returns the legal moves of `position`, likeliest first, like `bookctl suggest`.

        Pass the moves of the game where possible, because the last ones are inputs of the network.

        Args:
            elo: The Elo of the side to move, clamped to `elo_range`; by default, the median of the games.
            opponent_elo: By default, the same as `elo`.
            limit: The maximum number of moves.
        """
        arguments = locals() | {"position": convert_position(position)}
        return [Prediction(*row) for row in self._handle.predict(arguments)]


def train(
    model: Path,
    files: Paths,
    *,
    time: int | None = None,
    positions: int | None = None,
    seed: int = 0,
    design: Literal["features", "original"] = "features",
    checkpoint: int = 60,
    resume: bool = False,
    force: bool = False,
    plies: int | None = None,
    keep_duplicates: bool = False,
    strict: bool = False,
    threads: int | None = None,
    encoding: str | None = None,
    piece_letters: str | None = None,
    progress: ProgressCallback | None = None,
    on_diagnostic: DiagnosticCallback | None = None,
    **filters: Unpack[Filters],
) -> TrainReport:
    """Trains a network on the games of `files` and writes it to `model`, like `bookctl train`.

    It releases the GIL. Ctrl-C or an exception from a callback cancels it, and keeps the last checkpoint.

    Args:
        time: The maximum training time in seconds.
        positions: The maximum number of training positions.
        seed: The random seed.
        design: The architecture of the network.
        checkpoint: The seconds between checkpoints.
        resume: Continues from the checkpoint, with its settings.
        force: Replaces an existing file and its checkpoint.
        plies: The maximum plies to use from each game; by default, all.
        keep_duplicates, strict, threads, encoding, piece_letters: As for `import_games`.
        progress, on_diagnostic, filters: As for `import_games`.
    """
    arguments = locals() | convert_filters(filters) | {
        "files": to_list(files),
        "progress": adapt_progress_callback(progress),
        "on_diagnostic": adapt_diagnostic_callback(on_diagnostic),
    }
    return parse_report(TrainReport, _core.train(arguments))
