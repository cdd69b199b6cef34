"""Finds a bot its matches: in a queue, among its challenges and in tournaments."""

import asyncio
import contextlib
import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from .errors import Refused
from .session import Session
from .view import View

if TYPE_CHECKING:
    from .bot import Bot

_Errands = dict[str, Callable[[], Awaitable[object]]]
"""The commands that the state of things calls for, by name, the most urgent first."""

_log = logging.getLogger("deepsix")
_PASSING = ("busy", "cooldown", "limit_reached", "paused", "rate_limited")


class Seeker:
    def __init__(self, bot: "Bot", session: Session, has_room: Callable[[], bool]) -> None:
        self._bot = bot
        self._session = session
        self._has_room = has_room
        self._entered: set[str] = set()
        self._verdicts: dict[str, bool] = {}
        # By errand: how often it has been tried, and when it may be again.
        self._attempts: dict[str, tuple[int, float]] = {}

    async def enter_tournaments(self) -> None:
        for code in _listed(self._bot.tournaments):
            tournament = await self._session.tournament_join(code)
            self._entered.add(tournament)
            # The entry's push may follow the reply. If it never shows, the tournament has ended meanwhile.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._session.timing.answer):
                    await self._session.until(partial(self._is_in, tournament))

    async def leave_tournaments(self) -> None:
        """An entrant who has gone would forfeit, and keep others waiting first."""
        for tournament in filter(self._is_in, self._entered):
            # It may have ended meanwhile.
            with contextlib.suppress(Refused):
                await self._session.tournament_leave(tournament)

    async def seek(self) -> None:
        while True:
            now = time.monotonic()
            wait = min((again - now for _, again in self._attempts.values()), default=None)
            try:
                async with asyncio.timeout(wait):
                    name, send = await self._session.until(self._due)
            except TimeoutError:
                continue
            await self._attempt(name, send)

    async def _attempt(self, name: str, send: Callable[[], Awaitable[object]]) -> None:
        attempts, _ = self._attempts.get(name, (0, 0))
        cause = None
        try:
            await send()
        except Refused as refusal:
            if name == "queue_join" and refusal.code not in _PASSING:
                raise
            _log.info("The server refused `%s`: %s", name, refusal)
            cause = refusal
        # Even after a success, the push that shows it may be still to come.
        self._attempts[name] = (attempts + 1, time.monotonic() + self._session.timing.wait_after(cause, attempts))

    def _due(self) -> tuple[str, Callable[[], Awaitable[object]]] | None:
        errands, now = self._errands(), time.monotonic()
        self._attempts = {name: attempt for name, attempt in self._attempts.items() if name in errands}
        return next((errand for errand in errands.items() if self._attempts.get(errand[0], (0, now))[1] <= now), None)

    def _is_in(self, tournament: str) -> bool:
        return any(entry["tournament"]["id"] == tournament for entry in self._session.entries)

    def _errands(self) -> _Errands:
        bot, session, activity = self._bot, self._session, self._session.activity
        errands: _Errands = {}
        if not session.is_caught_up:
            return errands
        has_room = self._has_room()
        in_tournament = any(e["tournament"]["state"] == "running" and e["status"] == "active" for e in session.entries)
        if bot.queue and session.is_queued and (in_tournament or not has_room):
            errands["queue_leave"] = session.queue_leave
        if not has_room:
            return errands
        # An arena pauses a player who has missed a battle.
        for entry in session.entries:
            if entry["status"] == "paused" and (tournament := entry["tournament"]["id"]) in self._entered:
                errands[f"tournament_join {tournament}"] = partial(session.tournament_join, tournament)
        match = activity["match"] if activity and activity["kind"] == "match" else None
        if match and (bot.queue or bot.challenges) and is_untimed_and_live(session.view(match)):
            errands[f"park {match}"] = partial(session.park, match)
        is_free = not activity or activity["kind"] == "queue" or bool(activity.get("days"))
        is_free = is_free and not any(view.rules["timer"] and not view.ended for view in session.matches)
        errands |= self._answers(is_free, in_tournament)
        if bot.queue and is_free and not session.is_queued and not in_tournament:
            errands["queue_join"] = partial(session.queue_join, *_listed(bot.queue), rated=bot.rated, house=bot.house)
        return errands

    def _answers(self, is_free: bool, in_tournament: bool) -> _Errands:
        session, choose, earlier = self._session, self._bot.challenges, self._verdicts
        offers = {c["id"]: c for c in session.challenges if choose and c["to"]["id"] == session.player["id"]}
        self._verdicts = {
            key: earlier[key] if key in earlier else not callable(choose) or _verdict(choose(offer))
            for key, offer in offers.items()
        }
        # Declining one declines all of that challenger's, so it waits for those that are wanted.
        welcome = {offer["from"]["id"] for key, offer in offers.items() if self._verdicts[key]}
        errands: _Errands = {}
        for key, offer in offers.items():
            can_start = offer.get("days") or (is_free and not (in_tournament and offer["rules"]["timer"]))
            if self._verdicts[key] and can_start:
                errands[f"challenge_accept {key}"] = partial(session.challenge_accept, key)
            elif offer["from"]["id"] not in welcome:
                errands[f"challenge_cancel {key}"] = partial(session.challenge_cancel, key)
        return errands


def is_untimed_and_live(view: View | None) -> bool:
    return view is not None and not view.ended and view.rules["timer"] is None


def _verdict(answer: object) -> bool:
    """A coroutine would pass for a yes."""
    if inspect.iscoroutine(answer):
        answer.close()
        raise TypeError("the function that chooses challenges must not be async")
    return bool(answer)


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
