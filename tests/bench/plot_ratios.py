#!/usr/bin/env python3
"""Prints an SVG bar chart of the benchmark table's rows that compare against a reference tool."""

import fileinput
import math

from svg import make_document, make_path, make_text

REFERENCE_TOOLS = ("polyglot", "pgn-extract", "seek and read", "std::lower_bound")
LEFT, PIXELS_PER_DOUBLING, ROW_HEIGHT, TOP = 480, 55, 20, 50


def main() -> None:
    bars = []
    for line in fileinput.input(encoding="utf-8"):
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) == 5 and cells[2].startswith(REFERENCE_TOOLS) and cells[4].endswith("× as fast"):
            bars.append((float(cells[4].partition("×")[0]), f"{cells[0]} (vs. {cells[2].split(',')[0]})"))
    doubling_count = math.ceil(math.log2(max(bars)[0]))
    bottom = TOP + ROW_HEIGHT * len(bars)
    elements = [make_text(LEFT, 18, "Speed relative to the baseline")]
    for exponent in range(doubling_count + 1):
        x = LEFT + PIXELS_PER_DOUBLING * exponent
        elements += [
            make_path(f"M{x} {TOP - 10}V{bottom - 10}", "#dddddd"),
            make_text(x, TOP - 15, f"{2**exponent}×", "middle"),
        ]
    for row, (ratio, label) in enumerate(sorted(bars, reverse=True)):
        y, length = TOP + ROW_HEIGHT * row, PIXELS_PER_DOUBLING * math.log2(max(ratio, 0.1))
        elements += [
            make_path(f"M{LEFT} {y}h{length:.0f}", "#0072b2" if ratio >= 1 else "#d55e00", 13),
            make_text(LEFT + min(length, 0) - 8, y + 4, label, "end"),
            make_text(LEFT + max(length, 0) + 5, y + 4, f"{ratio:g}"),
        ]
    print(make_document(LEFT + PIXELS_PER_DOUBLING * doubling_count + 45, bottom, elements))


if __name__ == "__main__":
    main()
