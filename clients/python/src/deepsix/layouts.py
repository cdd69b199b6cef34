"""The rules of a layout, its canonical form and its seal."""

import hashlib
from itertools import combinations

from . import wire
from .errors import BadLayout
from .squares import area, position, ship_squares, square


def check_layout(rules: wire.Rules, layout: wire.Layout) -> wire.Layout:
    """Gives a layout's canonical form, or raises `BadLayout` for the fault that the server would name first."""
    layout = _canonical(layout)
    ships, size = layout["ships"], rules["grid"]
    lengths = [ship["len"] for ship in ships]
    if lengths != sorted(rules["fleet"], reverse=True):
        raise BadLayout("wrong_fleet", f"the ships' lengths are {lengths}, and the fleet's are {rules['fleet']}")
    for ship in ships:
        column, row = position(ship["at"])
        end = (column if ship["dir"] == "across" else row) + ship["len"] - 1
        if max(column, row, end) >= size:
            raise BadLayout("off_grid", f"the ship at {ship['at']} leaves the grid")
    hulls = [ship_squares(ship) for ship in ships]
    for one, other in combinations(hulls, 2):
        if set(one) & set(other):
            raise BadLayout("ships_overlap", f"the ships at {one[0]} and {other[0]} overlap")
    if not rules["touching"]:
        for one, other in combinations(hulls, 2):
            if any(near in other for at in one for near in area(at, 1, size)):
                raise BadLayout("ships_touch", f"the ships at {one[0]} and {other[0]} touch")
    _check_defenses(rules, layout, hulls)
    return layout


def commitment(match: str, seat: int, layout: wire.Layout, salt: str) -> str:
    """The hash that the server publishes when it seals this layout."""
    layout = _canonical(layout)
    ships = ",".join(f"{ship['at']}:{ship['len']}:{ship['dir']}" for ship in layout["ships"])
    text = f"deepsix-seal-1|{match}|{seat}|{ships}|{layout.get('mine', '-')}|{layout.get('aa', '-')}|{salt}"
    return hashlib.sha256(text.encode()).hexdigest()


def _check_defenses(rules: wire.Rules, layout: wire.Layout, hulls: list[list[str]]) -> None:
    mine, aa, size = layout.get("mine"), layout.get("aa"), rules["grid"]
    if not rules["advanced"] and (mine is not None or aa is not None):
        raise BadLayout("bad_defense", "only advanced rules have a mine or a battery")
    if mine is not None and (max(position(mine)) >= size or any(mine in hull for hull in hulls)):
        raise BadLayout("bad_defense", f"the mine at {mine} is not on the grid's water")
    if aa is not None and not 1 <= aa < size:
        raise BadLayout("bad_defense", f"the battery's row must be from 1 to {size - 1}, not {aa}")


def _canonical(layout: wire.Layout) -> wire.Layout:
    ships = [_canonical_ship(ship) for ship in layout["ships"]]
    ships.sort(key=lambda ship: (-ship["len"], position(ship["at"])[::-1]))
    canonical: wire.Layout = {"ships": ships}
    if (mine := layout.get("mine")) is not None:
        canonical["mine"] = _canonical_square(mine)
    if (aa := layout.get("aa")) is not None:
        canonical["aa"] = aa
    return canonical


def _canonical_ship(ship: wire.Ship) -> wire.Ship:
    if ship["dir"] not in ("across", "down"):
        raise BadLayout("bad_request", f"a ship runs 'across' or 'down', not {ship['dir']!r}")
    return {
        "at": _canonical_square(ship["at"]),
        "len": ship["len"],
        "dir": ship["dir"] if ship["len"] > 1 else "across",
    }


def _canonical_square(at: str) -> str:
    try:
        return square(*position(at))
    except ValueError as error:
        raise BadLayout("bad_square", str(error)) from None
