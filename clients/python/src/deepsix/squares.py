"""Squares such as `B7`, and their places. Columns and rows count from 0 here."""

import re

from . import wire

_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_RUSSIAN = "АБВГДЕЖЗИКЛМ"
_SQUARE = re.compile(rf"\s*([{_LATIN}{_RUSSIAN}])\s*-?\s*([1-9][0-9]?)\s*")


def square(column: int, row: int) -> str:
    """`square(1, 6)` is `B7`."""
    if not (0 <= column < len(_LATIN) and 0 <= row < 99):
        raise ValueError(f"no square has column {column} and row {row}")
    return f"{_LATIN[column]}{row + 1}"


def position(at: str) -> tuple[int, int]:
    """The column and the row of a square, written in any way that the server reads."""
    if not (parts := _SQUARE.fullmatch(at.upper())):
        raise ValueError(f"{at!r} is not a square, such as 'B7'")
    letter, number = parts.groups()
    return (_LATIN if letter in _LATIN else _RUSSIAN).index(letter), int(number) - 1


def all_squares(size: int) -> list[str]:
    """A grid's squares, in reading order."""
    return [square(column, row) for row in range(size) for column in range(size)]


def area(at: str, radius: int, size: int) -> list[str]:
    """The block centred on a square, clipped to the grid, in reading order."""
    columns, rows = (range(max(middle - radius, 0), min(middle + radius + 1, size)) for middle in position(at))
    return [square(column, row) for row in rows for column in columns]


def neighbours(at: str, size: int) -> list[str]:
    """The squares that share a side with this one."""
    column, row = position(at)
    sides = [(column, row - 1), (column - 1, row), (column + 1, row), (column, row + 1)]
    return [square(*side) for side in sides if min(side) >= 0 and max(side) < size]


def ship_squares(ship: wire.Ship) -> list[str]:
    """The squares that a ship covers, from its top left."""
    column, row = position(ship["at"])
    across = ship["dir"] == "across"
    return [square(column + i, row) if across else square(column, row + i) for i in range(ship["len"])]
