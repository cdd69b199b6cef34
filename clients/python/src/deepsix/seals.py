"""Checks an ended match against the layouts that it reveals."""

from collections.abc import Sequence

from . import wire
from .errors import BadLayout, BrokenSeal
from .layouts import check_layout, commitment
from .squares import area, neighbours, position, ship_squares, square

_RADII = {"cannon": 0, "mine": 0, "airstrike": 1, "atomic": 2}


class _Waters:
    """A revealed layout, which is shot at again."""

    def __init__(self, rules: wire.Rules, layout: wire.Layout) -> None:
        self.size = rules["grid"]
        self.ships = {at: ship for ship in layout["ships"] for at in ship_squares(ship)}
        self.mine = layout.get("mine")
        self.battery = layout.get("aa")
        self.closed: set[str] = set()

    def bears_out(self, strike: wire.Strike) -> bool:
        shots_hold = all(self._bears_out_shot(shot) for shot in strike["shots"])
        self.closed.update(strike["marked"])
        return shots_hold and self.ships.keys().isdisjoint(strike["marked"])

    def radar_count(self, at: str) -> int:
        return sum(near in self.ships and near not in self.closed for near in area(at, 1, self.size))

    def is_sunk(self) -> bool:
        return self.closed.issuperset(self.ships)

    def _bears_out_shot(self, shot: wire.ShotReport) -> bool:
        intercepted = self._intercepts(shot)
        return (
            intercepted == bool(shot.get("intercepted"))
            and [impact["at"] for impact in shot["impacts"]] == ([] if intercepted else self._struck_by(shot))
            and all(self._bears_out_impact(impact, shot["weapon"]) for impact in shot["impacts"])
        )

    def _intercepts(self, shot: wire.ShotReport) -> bool:
        if self.battery is None or shot["weapon"] not in ("bomber", "airstrike"):
            return False
        if position(shot["at"])[1] + 1 not in (self.battery, self.battery + 1):
            return False
        self.battery = None
        return True

    def _struck_by(self, shot: wire.ShotReport) -> list[str]:
        at, weapon = shot["at"], shot["weapon"]
        if weapon in _RADII:
            covered = area(at, _RADII[weapon], self.size)
        elif weapon == "bomber":
            covered = [near for near in area(at, 1, self.size) if near in (at, *neighbours(at, self.size))]
        elif weapon == "torpedo":
            covered = []
            for column in range(self.size):
                covered.append(square(column, position(at)[1]))
                if covered[-1] in self.ships and covered[-1] not in self.closed:
                    break
        else:
            # Of a later server's weapon, only the results can be checked.
            covered = [impact["at"] for impact in shot["impacts"]]
        return [near for near in covered if near not in self.closed]

    def _bears_out_impact(self, impact: wire.Impact, weapon: str) -> bool:
        at, result = impact["at"], impact["result"]
        self.closed.add(at)
        if not (ship := self.ships.get(at)):
            return result == ("mine" if at == self.mine and weapon != "mine" else "miss")
        hull = ship_squares(ship)
        if not self.closed.issuperset(hull):
            return result == "hit"
        return result == "sunk" and impact.get("len") == len(hull) and ship_squares(impact.get("ship") or ship) == hull


def check_seals(match: str, rules: wire.Rules, events: Sequence[wire.Event], ended: wire.EndedEvent) -> None:
    """Raises `BrokenSeal`, naming the first event that doesn't hold."""
    if not any(ended["reveal"]) and not any(event["kind"] == "started" for event in events):
        return
    commitments = {event["seat"]: event["commitment"] for event in events if event["kind"] == "sealed"}
    waters = []
    for seat in (0, 1):
        if not (reveal := ended["reveal"][seat]):
            raise BrokenSeal(f"match {match} doesn't reveal the fleet of seat {seat}")
        try:
            layout = check_layout(rules, reveal["layout"])
        except BadLayout as fault:
            raise BrokenSeal(f"in match {match}, the fleet of seat {seat} is illegal: {fault}") from fault
        if commitment(match, seat, layout, reveal["salt"]) != commitments.get(seat):
            raise BrokenSeal(f"in match {match}, the fleet of seat {seat} is not the one that was sealed")
        waters.append(_Waters(rules, layout))
    for event in events:
        if not _holds(event, waters):
            raise BrokenSeal(f"in match {match}, the sealed fleets don't bear out event {event['seq']}")


def _holds(event: wire.Event, waters: list[_Waters]) -> bool:
    if event["kind"] == "fired":
        return all(waters[1 - strike["seat"]].bears_out(strike) for strike in event["strikes"])
    if event["kind"] == "scanned":
        return waters[1 - event["seat"]].radar_count(event["at"]) == event["count"]
    if event["kind"] == "ended" and event["reason"] in ("sunk", "draw"):
        return all(waters[seat].is_sunk() == (seat != event["winner"]) for seat in (0, 1))
    return True
