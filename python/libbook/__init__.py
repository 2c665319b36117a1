"""Chess opening books that learn.

`Book` plays from a book and learns from games. `import_games`, `add_annotations`, `set_ratings` and
`export_book` build, edit and convert books, and `list_games` finds their stored games. `train` makes a
move-prediction network, which `Model` loads.
"""

from libbook._core import BookMove, version
from libbook.book import Book, Opening, RatingChange
from libbook.callbacks import Diagnostic, Progress
from libbook.errors import (
    AlreadyExistsError,
    BadInputError,
    BusyError,
    DamagedError,
    EngineFailureError,
    Error,
    InputOutputError,
    InvalidArgumentError,
    NewerFormatError,
    NotABookError,
    NotFoundError,
    OperationInterruptedError,
    ReadOnlyError,
)
from libbook.filters import Filters
from libbook.model import Model, Prediction, train
from libbook.operations import add_annotations, export_book, import_games, list_games, set_ratings
from libbook.positions import Position
from libbook.reports import AddReport, ExportReport, GameList, GameSummary, ImportReport, TrainReport

__version__ = version
__all__ = [
    "AddReport",
    "AlreadyExistsError",
    "BadInputError",
    "Book",
    "BookMove",
    "BusyError",
    "DamagedError",
    "Diagnostic",
    "EngineFailureError",
    "Error",
    "ExportReport",
    "Filters",
    "GameList",
    "GameSummary",
    "ImportReport",
    "InputOutputError",
    "InvalidArgumentError",
    "Model",
    "NewerFormatError",
    "NotABookError",
    "NotFoundError",
    "Opening",
    "OperationInterruptedError",
    "Position",
    "Prediction",
    "Progress",
    "RatingChange",
    "ReadOnlyError",
    "TrainReport",
    "add_annotations",
    "export_book",
    "import_games",
    "list_games",
    "set_ratings",
    "train",
]
