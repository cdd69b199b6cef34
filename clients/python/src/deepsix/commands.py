"""The socket's commands, as typed methods."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Unpack, cast

from . import wire
from .http import Fields

Shots = str | wire.Shot | Sequence[str | wire.Shot]
"""A square, a shot such as `{"at": "B7", "weapon": "bomber"}`, or a list of either."""


def shot_list(shots: Shots) -> list[wire.Shot]:
    several = [shots] if isinstance(shots, str | dict) else shots
    if not isinstance(several, Sequence):
        raise TypeError(f"{shots!r} is not a square, a shot or a list of them")
    listed: list[wire.Shot] = [{"at": shot} if isinstance(shot, str) else shot for shot in several]
    for shot in listed:
        if not (isinstance(shot, dict) and "at" in shot and all(isinstance(v, str | None) for v in shot.values())):
            raise TypeError(f"{shot!r} is neither a square, such as 'B7', nor a shot, such as {{'at': 'B7'}}")
    return listed


class Commands(ABC):
    """Each is named after its `type`. One that starts a match gives its id, once the session has its view."""

    @abstractmethod
    async def send(self, command: Fields) -> wire.OkMessage: ...

    async def _start(self, command: Fields) -> str:
        return cast(str, (await self.send(command))["match"])

    async def queue_join(
        self, *rulesets: str, rated: bool = True, or_casual: bool = False, house: bool = False
    ) -> None:
        """Waits for an opponent in any of these rule sets. `Session.next_match` gives the match."""
        if not rulesets:
            raise ValueError("name a rule set to queue for, such as 'classic'")
        terms = {"rulesets": list(rulesets), "rated": rated, "or_casual": or_casual, "house": house}
        await self.send({"type": "queue_join", **terms})

    async def queue_leave(self) -> None:
        await self.send({"type": "queue_leave"})

    async def room_create(self, **terms: Unpack[wire.RoomCreate]) -> wire.OkMessage:
        """The reply has the `code`, or the `match` if a listed room was joined while that reply was lost."""
        return await self.send({"type": "room_create", **terms})

    async def room_join(self, code: str) -> str:
        return await self._start({"type": "room_join", "code": code})

    async def room_cancel(self, code: str | None = None) -> None:
        await self.send({"type": "room_cancel", "code": code})

    async def challenge(
        self, player: str, *, rules: wire.RulesSpec | None = None, days: wire.Days | None = None
    ) -> wire.OkMessage:
        """The reply has the `challenge`, or the `match` if it was accepted while that reply was lost."""
        return await self.send({"type": "challenge", "player": player, "rules": rules, "days": days})

    async def challenge_accept(self, challenge: str) -> str:
        return await self._start({"type": "challenge_accept", "challenge": challenge})

    async def challenge_cancel(self, challenge: str) -> None:
        await self.send({"type": "challenge_cancel", "challenge": challenge})

    async def tournament_join(self, tournament: str) -> str:
        """Takes its id or its code, and gives its id."""
        return cast(str, (await self.send({"type": "tournament_join", "tournament": tournament}))["tournament"])

    async def tournament_leave(self, tournament: str) -> None:
        await self.send({"type": "tournament_leave", "tournament": tournament})

    async def bot_start(self, level: wire.Level, *, rules: wire.RulesSpec | None = None, parked: bool = False) -> str:
        return await self._start({"type": "bot_start", "level": level, "rules": rules, "parked": parked})

    async def local_start(self, **terms: Unpack[wire.LocalStart]) -> str:
        return await self._start({"type": "local_start", **terms})

    async def campaign_start(self, stage: int) -> str:
        return await self._start({"type": "campaign_start", "stage": stage})

    async def daily_start(self, *, practice: bool = False) -> str:
        """The view's `created` has `practice` if the attempt doesn't count."""
        return await self._start({"type": "daily_start", "practice": practice})

    async def ready(self, match: str, layout: wire.Layout | None = None, *, seat: wire.Seat | None = None) -> None:
        """Seals the layout, or a random one. Here and below, only pass-and-play needs a `seat`."""
        await self.send({"type": "ready", "match": match, "layout": layout, "seat": seat})

    async def fire(self, match: str, step: int, shots: Shots, *, seat: wire.Seat | None = None) -> None:
        await self.send({"type": "fire", "match": match, "step": step, "shots": shot_list(shots), "seat": seat})

    async def radar(self, match: str, step: int, at: str, *, seat: wire.Seat | None = None) -> None:
        await self.send({"type": "radar", "match": match, "step": step, "at": at, "seat": seat})

    async def resign(self, match: str, *, abort_only: bool = False, seat: wire.Seat | None = None) -> None:
        await self.send({"type": "resign", "match": match, "abort_only": abort_only, "seat": seat})

    async def claim(self, match: str, *, seat: wire.Seat | None = None) -> None:
        await self.send({"type": "claim", "match": match, "seat": seat})

    async def take_seat(self, match: str, seat: wire.Seat) -> None:
        await self.send({"type": "take_seat", "match": match, "seat": seat})

    async def park(self, match: str) -> None:
        await self.send({"type": "park", "match": match})

    async def rematch(self, match: str) -> str | None:
        """Offers or accepts, and gives the new match if both now have."""
        return (await self.send({"type": "rematch", "match": match})).get("match")

    async def rematch_cancel(self, match: str) -> None:
        await self.send({"type": "rematch_cancel", "match": match})

    async def watch(self, match: str) -> None:
        """Follows any match. Its view is up to date when this returns."""
        await self.send({"type": "watch", "match": match})

    async def unwatch(self, match: str) -> None:
        await self.send({"type": "unwatch", "match": match})

    async def say(self, match: str, phrase: wire.Phrase) -> None:
        await self.send({"type": "say", "match": match, "phrase": phrase})

    async def ping(self) -> int:
        """Gives the server's time."""
        return cast(int, (await self.send({"type": "ping"}))["now"])
