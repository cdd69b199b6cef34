"""Progress goes to standard error, and results to standard output as Markdown."""

import math
import sys
import time
from collections.abc import Mapping

Figures = dict[str, float]

STARTED = time.monotonic()


def note(text: str) -> None:
    print(f"[{time.monotonic() - STARTED:4.0f} s] {text}", file=sys.stderr, flush=True)


def figure(value: float) -> str:
    """Three significant digits, or a whole number."""
    if value == round(value):
        return f"{value:,.0f}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def ratio(value: float, base: float) -> float:
    """A base below what can be measured counts as one thousandth."""
    return value / max(base, 0.001)


def print_table(corner: str, rows: Mapping[str, Mapping[str, float | str]]) -> None:
    columns = list(next(iter(rows.values())))
    lines = [[corner, *columns]]
    for name, row in rows.items():
        lines.append([name, *(cell if isinstance(cell := row[column], str) else figure(cell) for column in columns)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)), "|")
    print(flush=True)
