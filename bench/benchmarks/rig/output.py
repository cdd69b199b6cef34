"""Progress goes to standard error, and results to standard output as Markdown."""

import math
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Ratio:
    """The target that `value` is at most `most` times `base`."""

    value: float
    base: float
    most: float
    fault: str = ""
    """Why it is missed whatever the figures say."""


@dataclass(frozen=True)
class Zero:
    """The target that something never happens."""

    count: int


def print_targets(targets: Mapping[str, Ratio | Zero]) -> Figures:
    """Says of each whether it is met, and gives what was measured."""
    measured: Figures = {}
    rows = {}
    for name, target in targets.items():
        if isinstance(target, Ratio):
            measured[name] = ratio(target.value, target.base)
            wanted, shown = f"at most {target.most:g}×", f"{figure(measured[name])}×"
            met, fault = measured[name] <= target.most, target.fault
        else:
            measured[name] = target.count
            wanted, shown, met, fault = "none", figure(target.count), not target.count, ""
        verdict = f"**missed**: {fault}" if fault else "met" if met else "**missed**"
        rows[name] = {"target": wanted, "measured": shown, "": verdict}
    print_table("", rows)
    return measured
