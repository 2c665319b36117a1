"""The game filters that several operations accept as keyword arguments."""

import datetime
from collections.abc import Iterable
from typing import Literal, TypedDict

from libbook.arguments import Side, to_list

Date = str | int | datetime.date


class Filters(TypedDict, total=False):
    """Selects games, and the sides whose moves count. A game that lacks a tested tag does not match.

    Attributes:
        min_elo, max_elo: Bounds on the Elo of both players or, with `player`, of that player.
        since, until: Inclusive bounds on the date: a year, a month such as `"2024-03"`, or a day.
        player: Only the moves of these players.
        side: Only the moves of this side.
        time_control: Speeds such as `"blitz"`, or exact values such as `"180+2"`.
        termination: How the game ended, such as `"normal"` or `"time"`.
        min_length, max_length: Bounds on the length of the game in plies.
        variant: Only the games of this variant.
    """

    min_elo: int | None
    max_elo: int | None
    since: Date | None
    until: Date | None
    player: str | Iterable[str]
    side: Side | None
    time_control: str | Iterable[str]
    termination: str | Iterable[str]
    min_length: int | None
    max_length: int | None
    variant: Literal["standard", "chess960"] | None


def format_date(date: Date | None) -> str | None:
    if isinstance(date, datetime.date):
        return f"{date:%Y-%m-%d}"
    return None if date is None else str(date)


def convert_filters(filters: Filters) -> dict[str, object]:
    """Returns a value for every filter, in the form that `_core` reads."""
    if unknown_names := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown_names)!r}")
    return {name: filters.get(name) for name in Filters.__optional_keys__} | {
        "since": format_date(filters.get("since")),
        "until": format_date(filters.get("until")),
        "player": to_list(filters.get("player", ())),
        "time_control": to_list(filters.get("time_control", ())),
        "termination": to_list(filters.get("termination", ())),
    }
