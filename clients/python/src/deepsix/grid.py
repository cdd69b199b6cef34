"""One seat's waters, as far as the viewer knows them."""

from enum import StrEnum

from . import wire
from .squares import all_squares, neighbours, position, ship_squares, square


class Cell(StrEnum):
    """What is known of a square. Its value is its sign in `Grid.rows`."""

    OPEN = "."
    SHIP = "S"
    """Open, and known to hold a ship."""
    MINE = "M"
    """Open, and known to hold the mine."""
    MISS = "o"
    MARKED = "-"
    """Closed as water, because it touches a wreck."""
    HIT = "x"
    SUNK = "#"
    EXPLODED = "*"
    """A mine that was set off."""


_RESULTS = {"miss": Cell.MISS, "hit": Cell.HIT, "sunk": Cell.SUNK, "mine": Cell.EXPLODED}


class Grid:
    """`grid["B7"]` is a `Cell`, and `print(grid)` draws them all. Lists of squares are in reading order."""

    def __init__(self, rules: wire.Rules) -> None:
        self.size = rules["grid"]
        self.afloat = sorted(rules["fleet"], reverse=True)
        """The lengths of the ships not yet sunk, longest first."""
        self.layout: wire.Layout | None = None
        """The viewer's own once it is sealed, and the other's at the end."""
        self.scans: list[wire.ScannedEvent] = []
        """The radar sweeps of these waters, oldest first, each with its `at` and `count`."""
        self._cells = dict.fromkeys(all_squares(self.size), Cell.OPEN)
        self._hulls: list[list[str]] = []

    def __getitem__(self, at: str) -> Cell:
        if (cell := self._cells.get(at) or self._cells.get(square(*position(at)))) is None:
            raise ValueError(f"{at} is off a grid of {self.size} by {self.size}")
        return cell

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def squares(self, *cells: Cell) -> list[str]:
        """The squares that are any of these."""
        return [at for at, cell in self._cells.items() if cell in cells]

    @property
    def open(self) -> list[str]:
        """The squares that can still be struck."""
        return self.squares(Cell.OPEN, Cell.SHIP, Cell.MINE)

    @property
    def hits(self) -> list[str]:
        """The hits on ships that are not known to have sunk."""
        return self.squares(Cell.HIT)

    @property
    def rows(self) -> list[str]:
        signs = "".join(self._cells.values())
        return [signs[start : start + self.size] for start in range(0, len(signs), self.size)]

    def neighbours(self, at: str) -> list[str]:
        """The squares that share a side with this one."""
        return neighbours(at, self.size)

    def show(self, layout: wire.Layout) -> None:
        """Draws a layout that the viewer has learnt."""
        self.layout = layout
        self._hulls = [ship_squares(ship) for ship in layout["ships"]]
        hidden = {at: Cell.SHIP for hull in self._hulls for at in hull}
        if mine := layout.get("mine"):
            hidden[mine] = Cell.MINE
        self._cells |= {at: cell for at, cell in hidden.items() if self._cells.get(at) is Cell.OPEN}
        self._sink_known_ships()

    def take(self, strike: wire.Strike) -> None:
        """Draws a strike on these waters."""
        for impact in (impact for shot in strike["shots"] for impact in shot["impacts"]):
            # Whatever a later server may call a result, the square is closed.
            self._close([impact["at"]], _RESULTS.get(impact["result"], Cell.MISS))
            if wreck := impact.get("ship"):
                self._close(ship_squares(wreck), Cell.SUNK)
            if (length := impact.get("len")) is not None and length in self.afloat:
                self.afloat.remove(length)
        self._close(strike["marked"], Cell.MARKED)
        self._sink_known_ships()

    def _sink_known_ships(self) -> None:
        for hull in self._hulls:
            if all(self._cells.get(at) in (Cell.HIT, Cell.SUNK) for at in hull):
                self._close(hull, Cell.SUNK)

    def _close(self, squares: list[str], cell: Cell) -> None:
        self._cells |= {at: cell for at in squares if at in self._cells}
