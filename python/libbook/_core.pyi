"""The types of the extension module. Only `BookMove` is public."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, final

version: str


@final
class BookMove:
    """A legal book move with its rating and statistics."""

    @property
    def uci(self) -> str:
        """The move in UCI notation."""

    @property
    def san(self) -> str:
        """The move in standard algebraic notation."""

    @property
    def chance(self) -> float:
        """The probability of being picked."""

    @property
    def rating(self) -> float:
        """The rating including learning, from 0 to 7.5."""

    @property
    def base(self) -> float:
        """The rating before learning."""

    @property
    def source(self) -> str:
        """The source of `base`."""

    @property
    def barred(self) -> Literal["ban", "minimum", "asleep", "repetition"] | None:
        """Why the move is excluded, if it is."""

    @property
    def games(self) -> int:
        """The number of imported games."""

    @property
    def results(self) -> tuple[int, int, int]:
        """The wins, draws and losses of the moving side in the imported games."""

    @property
    def learned(self) -> tuple[int, int, int]:
        """The wins, draws and losses of the moving side in the learned games."""

    @property
    def layer(self) -> int:
        """The index of the layer that supplies the move; 0 is the top."""


@final
class Game:
    """A starting position and the legal moves played from it."""


@final
class Book:
    def set(self, name: str, value: str, /) -> None: ...
    def moves(self, game: Game, allowed: Sequence[str], /) -> list[BookMove]: ...
    def pick(self, game: Game, allowed: Sequence[str], /) -> str | None: ...
    def learn(self, arguments: dict[str, object], /) -> list[tuple[int, str, float, float]]: ...
    def opening(self, game: Game, /) -> tuple[str, str] | None: ...


@final
class Model:
    def predict(self, arguments: dict[str, object], /) -> list[tuple[str, str, float]]: ...
    def get_elo_range(self) -> tuple[int, int]: ...


def parse_game(fen: str, moves: str, /) -> Game: ...
def convert_board(board: object, is_probe: bool, /) -> Game: ...
def validate_setting(name: str, value: str, /) -> None: ...
def open_book(arguments: dict[str, object], /) -> Book: ...
def load_model(path: str | PathLike[str], /) -> Model: ...
def train(arguments: dict[str, object], /) -> str: ...
def import_games(arguments: dict[str, object], /) -> str: ...
def add_annotations(arguments: dict[str, object], /) -> str: ...
def set_ratings(arguments: dict[str, object], /) -> None: ...
def export_book(arguments: dict[str, object], /) -> str: ...
def list_games(arguments: dict[str, object], /) -> str: ...
