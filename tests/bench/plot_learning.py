#!/usr/bin/env python3
"""Draws the curves that the learning benchmarks write as one SVG, on standard output.

Each row of the TSV files has a scenario, a policy, a number of games, Elo, its margin, and bits of variety.
"""

import fileinput
import math
from collections.abc import Callable
from typing import NamedTuple

from svg import make_document, make_path, make_text

POLICY_COLORS = {"none": "#777777", "rating": "#0072b2", "cycle": "#009e73", "bayes": "#d55e00"}
WIDTH, HEIGHT = 340, 150
LEFT, TOP, ROW_HEIGHT = 50, 60, 205


class Point(NamedTuple):
    games: float
    value: float
    margin: float


Curves = dict[str, list[Point]]


def compute_ticks(low: float, high: float) -> list[float]:
    """Returns evenly spaced round values that enclose [low, high]."""
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 5)
    return [step * i for i in range(math.floor(low / step), math.ceil(high / step) + 1)]


def make_scale(tick_values: list[float], start: float, length: float) -> Callable[[float], float]:
    return lambda value: round(
        start + length * (value - tick_values[0]) / (tick_values[-1] - tick_values[0]), 1
    )


def draw_panel(title: str, curves: Curves, left: int, top: int) -> list[str]:
    points = [point for curve in curves.values() for point in curve]
    x_ticks = compute_ticks(0, max(point.games for point in points))
    y_ticks = compute_ticks(
        min(0, *(p.value - p.margin for p in points)), max(0, *(p.value + p.margin for p in points))
    )
    x, y = make_scale(x_ticks, left, WIDTH), make_scale(y_ticks, top + HEIGHT, -HEIGHT)
    elements = [make_text(left, top - 10, title)]
    for tick in y_ticks:
        elements.append(make_path(f"M{left} {y(tick)}h{WIDTH}", "#dddddd"))
        elements.append(make_text(left - 6, y(tick) + 4, f"{tick:g}", "end"))
    elements += [make_text(x(tick), top + HEIGHT + 16, f"{tick:g}", "middle") for tick in x_ticks]
    for policy, curve in curves.items():
        error_bars = "".join(f"M{x(p.games)} {y(p.value - p.margin)}V{y(p.value + p.margin)}" for p in curve)
        line = "M" + " ".join(f"{x(p.games)} {y(p.value)}" for p in curve)
        elements.append(make_path(line + error_bars, POLICY_COLORS[policy], 1.5))
    return elements


def main() -> None:
    elo: dict[str, Curves] = {}
    variety: dict[str, Curves] = {}
    for row in fileinput.input(encoding="utf-8"):
        scenario, policy, *numbers = row.split("\t")
        games, value, margin, bits = map(float, numbers)
        elo.setdefault(scenario, {}).setdefault(policy, []).append(Point(games, value, margin))
        variety.setdefault(scenario, {}).setdefault(policy, []).append(Point(games, bits, 0))

    elements = [
        make_text(LEFT + 70 * i, 22, name, color=color)
        for i, (name, color) in enumerate(POLICY_COLORS.items())
    ]
    elements.append(make_text(2 * LEFT + WIDTH, 22, "By games played; bars are 95% confidence intervals"))
    for i, scenario in enumerate(elo):
        elements += draw_panel(f"{scenario}: Elo", elo[scenario], LEFT, TOP + ROW_HEIGHT * i)
        elements += draw_panel("Variety in bits", variety[scenario], 2 * LEFT + WIDTH, TOP + ROW_HEIGHT * i)
    print(make_document(2 * (LEFT + WIDTH) + 25, TOP + ROW_HEIGHT * len(elo) - 25, elements))


if __name__ == "__main__":
    main()
