"""Checking the command line."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

CURRENT, BASELINE = "Deepsix", "baseline"


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    """An argument's type: a whole number in this range."""

    def number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"{text} is too small: the least is {least}")
        if most is not None and int(text) > most:
            raise ArgumentTypeError(f"{text} is too large: the most is {most}")
        return int(text)

    return number


def program(text: str) -> Path:
    """An argument's type: a file that can be run."""
    if not (os.path.isfile(text) and os.access(text, os.X_OK)):
        raise ArgumentTypeError(f"{text} is not a program")
    return Path(text).resolve()


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument("--baseline", type=program, help="a second deepsix binary, whose figures go beside this one's")


def binaries(options: Namespace) -> dict[str, Path | None]:
    """Those to measure, by name. `None` stands for this version's."""
    return {CURRENT: None} | ({BASELINE: options.baseline} if options.baseline else {})
