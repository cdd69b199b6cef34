"""A match's events, folded into what a player or a spectator knows."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, cast

from . import wire
from .errors import BrokenSeal, ProtocolError
from .grid import Grid
from .seals import check_seals

_SEATS: tuple[wire.Seat, wire.Seat] = (0, 1)
_KINDS_WITH_NEXT = ("started", "locked", "fired", "scanned", "timed_out", "resumed", "seated")


@dataclass(frozen=True)
class Turn:
    """A `fire` or a `radar` that is owed."""

    step: int
    shots: int
    """How many shots the `fire` must hold."""
    fuel: int
    left: int
    """What remains of the turn, those shots included."""


Owed = Literal["layout"] | Turn


class View:
    """Pairs are indexed by seat. Events of an unknown kind are kept in `events`, and change nothing else."""

    def __init__(self, match: str, events: Iterable[wire.Event], viewer: str | None = None) -> None:
        """`events` start at `seq` 1. `viewer` is a player's id, or `None` for a spectator."""
        remaining = iter(events)
        created = next(remaining, None)
        if created is None or created["kind"] != "created":
            raise ProtocolError(f"the events of match {match} don't start with `created`")
        self.id = match
        self.created: wire.CreatedEvent = created
        self.rules = created["rules"]
        self.players = created["players"]
        self.events: list[wire.Event] = [created]
        self.grids = (Grid(self.rules), Grid(self.rules))
        """The waters that hold each seat's fleet."""
        self.seats = [seat for seat in _SEATS if self.players[seat]["id"] == viewer]
        """The viewer's: none for a spectator, and both in pass-and-play."""
        self.commitments: dict[int, str] = {}
        self.next: wire.Next | None = None
        self.deadline = created["deadline"]
        """When the running clock runs out, in the server's milliseconds."""
        self.ended: wire.EndedEvent | None = None
        for event in remaining:
            self.apply(event)

    @classmethod
    def of_replay(cls, replay: wire.Replay, viewer: str | None = None) -> Self:
        return cls(replay["match"]["id"], replay["events"], viewer)

    def apply(self, event: wire.Event) -> None:
        """Folds the next event."""
        if event["seq"] != self.seq + 1:
            raise ProtocolError(f"in match {self.id}, event {event['seq']} follows event {self.seq}")
        if event["kind"] == "sealed":
            self.commitments[event["seat"]] = event["commitment"]
            if layout := event.get("layout"):
                self.grids[event["seat"]].show(layout)
        elif event["kind"] == "fired":
            for strike in event["strikes"]:
                self.grids[1 - strike["seat"]].take(strike)
        elif event["kind"] == "scanned":
            self.grids[1 - event["seat"]].scans.append(event)
        elif event["kind"] == "ended":
            self.ended, self.next, self.deadline = event, None, None
            for grid, reveal in zip(self.grids, event["reveal"], strict=True):
                if reveal:
                    grid.show(reveal["layout"])
        if event["kind"] in _KINDS_WITH_NEXT:
            self.next = cast(wire.FiredEvent, event)["next"]
            self.deadline = self.next["deadline"] if self.next else None
        if event["kind"] == "resumed":
            self.deadline = event["deadline"]
        self.events.append(event)

    def copy(self) -> Self:
        """A view that later events leave alone."""
        twin = copy.copy(self)
        twin.events, twin.commitments, twin.grids = list(self.events), dict(self.commitments), copy.deepcopy(self.grids)
        return twin

    @property
    def seq(self) -> int:
        return len(self.events)

    @property
    def seat(self) -> wire.Seat:
        """The viewer's seat. In pass-and-play it is the first that owes something."""
        if not self.seats:
            raise ValueError(f"a spectator has no seat in match {self.id}: use `grids` and `players`")
        return next(filter(self.owed_by, self.seats), self.seats[0])

    @property
    def own(self) -> Grid:
        return self.grids[self.seat]

    @property
    def enemy(self) -> Grid:
        return self.grids[1 - self.seat]

    @property
    def opponent(self) -> wire.SeatedPlayer:
        return self.players[1 - self.seat]

    def owed_by(self, seat: wire.Seat) -> Owed | None:
        if self.ended:
            return None
        if seat not in self.commitments:
            return "layout"
        if not self.next or not (state := self.next["seats"][seat])["shots"]:
            return None
        return Turn(state["step"], state["shots"], state["fuel"], state["left"])

    @property
    def owed(self) -> Owed | None:
        """What the match is waiting for from the viewer."""
        return self.owed_by(self.seat) if self.seats else None

    @property
    def shots(self) -> int:
        """How many shots the viewer's next `fire` must hold, or 0 when they may not fire."""
        return self.next["seats"][self.seat]["shots"] if self.next else 0

    @property
    def fuel(self) -> int:
        return self.next["seats"][self.seat]["fuel"] if self.next else 0

    @property
    def outcome(self) -> Literal["won", "lost", "drawn", "aborted"] | None:
        """How it ended for the viewer."""
        if not self.ended:
            return None
        if self.ended["winner"] is None:
            return "aborted" if self.ended["reason"] == "aborted" else "drawn"
        return "won" if self.ended["winner"] == self.seat else "lost"

    @property
    def rating(self) -> float | None:
        """The viewer's new rating, once a rated match has ended."""
        return self.ended["ratings"][self.seat]["after"] if self.ended and self.ended["ratings"] else None

    def check_seals(self) -> None:
        """Raises `BrokenSeal` unless both fleets are legal, are the ones sealed, and give all that was announced."""
        if not self.ended:
            raise ValueError(f"match {self.id} has not ended, so its fleets are not revealed")
        check_seals(self.id, self.rules, self.events, self.ended)

    def seals_hold(self) -> bool:
        """`check_seals`, as a yes or no."""
        try:
            self.check_seals()
        except BrokenSeal:
            return False
        return True
