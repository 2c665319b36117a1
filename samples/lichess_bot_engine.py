"""A lichess-bot homemade engine that plays from a book and learns from its games.

Copy this file next to lichess-bot's homemade.py, and add to that file:

    from lichess_bot_engine import BookEngine

`homemade_options` in config.yml holds the arguments of `libbook.Book`. See docs/python.md.
"""

import logging
import random
from typing import Any

import chess  # type: ignore
import chess.engine  # type: ignore
from lib.engine_wrapper import MinimalEngine  # type: ignore

import libbook

BOOK_VARIANTS = "Standard", "From Position", "Chess960"
# Other endings, such as a time forfeit or an abort, are no evidence about the opening.
LEARNED_STATUSES = "mate", "resign", "stalemate", "draw"

logger = logging.getLogger(__name__)


class BookEngine(MinimalEngine):  # type: ignore
    """lichess-bot creates one instance for each game. Concurrent games can share the book file."""

    def __init__(
        self,
        commands: Any,
        options: Any,
        stderr: Any,
        draw_or_resign: Any,
        game: Any,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(commands, options, stderr, draw_or_resign, game, *args, **kwargs)
        self.book = libbook.Book(**({"path": "bot.book", "create": True} | options))
        # `game` is None when lichess-bot tests the configuration at startup.
        self.uses_book = game is not None and game.variant_name in BOOK_VARIANTS

    def search(self, board: Any, time_limit: Any, ponder: bool, draw_offered: bool, root_moves: Any) -> Any:
        allowed_moves = root_moves if isinstance(root_moves, list) else None
        if self.uses_book and (move := self.book.pick(board, allowed_moves)):
            info = {"string": "lichess-bot-source:Opening Book"}
            return chess.engine.PlayResult(board.parse_uci(move), None, info)
        return self.search_out_of_book(board, time_limit, allowed_moves or list(board.legal_moves))

    def search_out_of_book(self, board: Any, time_limit: Any, moves: list[Any]) -> Any:
        """Replace this with your engine's search, which chooses one of `moves`."""
        return chess.engine.PlayResult(random.choice(moves), None)

    def send_game_result(self, game: Any, board: Any) -> None:
        super().send_game_result(game, board)
        if not self.uses_book or not board.move_stack or game.state.get("status") not in LEARNED_STATUSES:
            return
        self.uses_book = False  # lichess-bot calls this for each message that has the final state.
        elo_gap = game.opponent.rating - game.me.rating if game.opponent.rating and game.me.rating else 0
        try:
            changes = self.book.learn(board, game.my_color, game.result(), elo_gap=elo_gap)
            logger.info("The book changed %d ratings", len(changes))
        except libbook.Error as error:
            logger.error("The game was not learned: %s", error)

    def quit(self) -> None:
        self.book.close()
        super().quit()
