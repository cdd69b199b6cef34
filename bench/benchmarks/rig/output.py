"""Progress goes to standard error, and results to standard output as Markdown."""

import math
import statistics
import sys
import time
from collections.abc import Mapping, Sequence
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


def with_range(values: Sequence[float]) -> str:
    spread = f" ({figure(min(values))} to {figure(max(values))})" if len(values) > 1 else ""
    return figure(statistics.median(values)) + spread


def medians(rounds: Sequence[Figures]) -> Figures:
    return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}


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
    """The target that `value` is at most `most` times `base`, or at least `least` times."""

    value: float
    base: float
    most: float = math.inf
    fault: str = ""
    """Why it is missed whatever the figures say."""
    least: float = 0

    @property
    def measured(self) -> float:
        return ratio(self.value, self.base)

    @property
    def is_met(self) -> bool:
        return self.least <= self.measured <= self.most and not self.fault

    @property
    def wanted(self) -> str:
        return f"at least {self.least:g}×" if self.least else f"at most {self.most:g}×"

    @property
    def shown(self) -> str:
        return f"{figure(self.measured)}×"


@dataclass(frozen=True)
class Zero:
    """The target that something never happens."""

    measured: int
    wanted = "none"
    fault = ""

    @property
    def is_met(self) -> bool:
        return not self.measured

    @property
    def shown(self) -> str:
        return figure(self.measured)


def print_targets(targets: Mapping[str, Ratio | Zero], baseline: Mapping[str, Ratio] | None = None) -> Figures:
    """Says of each whether it is met, and gives what was measured."""
    rows = {}
    for name, target in targets.items():
        verdict = "met" if target.is_met else f"**missed**: {target.fault}" if target.fault else "**missed**"
        rows[name] = {"target": target.wanted, "measured": target.shown, "": verdict}
        if baseline:
            rows[name]["the baseline's"] = baseline[name].shown
    print_table("", rows)
    measured: Figures = {name: target.measured for name, target in targets.items()}
    return measured | {f"baseline_{name}": target.measured for name, target in (baseline or {}).items()}
