"""Checking the command line."""

from argparse import ArgumentTypeError
from collections.abc import Callable


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    """An argument's type: a whole number in this range."""

    def number(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"{text} is too small: the least is {least}")
        if most is not None and int(text) > most:
            raise ArgumentTypeError(f"{text} is too large: the most is {most}")
        return int(text)

    return number
