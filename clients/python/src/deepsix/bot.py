"""Plays all of a player's matches with one strategy."""

import asyncio
import contextlib
import inspect
import logging
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from . import wire
from .errors import Busy, Rewound
from .play import Placer, Strategy, play_match
from .seeker import Seeker, is_untimed_and_live
from .session import Session
from .tasks import task_group
from .view import View

_log = logging.getLogger("deepsix")


@dataclass(frozen=True)
class Bot:
    """A strategy, and where it finds its matches."""

    strategy: Strategy
    _: KW_ONLY
    layout: Placer | None = None
    """Without it, the layout is a random one, with a mine and a battery under advanced rules."""
    queue: str | Sequence[str] = ()
    """The rule set, or sets, in which to search whenever the bot is free."""
    rated: bool = True
    house: bool = False
    """Whether it meets the house if it finds no other bot. The server refuses that to a person's account."""
    challenges: bool | Callable[[wire.Challenge], bool] = False
    """`True` accepts all, and `False` answers none. A function says which to accept, and the rest are declined."""
    tournaments: str | Sequence[str] = ()
    """The ids or codes of those to enter. While one is running, the bot starts no other match with a timer."""
    at_once: int = 8
    """It looks for no more while this many are live. Only one of them can have a timer."""

    def __post_init__(self) -> None:
        if not callable(self.strategy):
            raise TypeError(f"the strategy must be a function from a view to a move, not {self.strategy!r}")
        if self.at_once < 1:
            raise ValueError(f"`at_once` must be at least 1, not {self.at_once}")

    async def run(
        self, session: Session, *, matches: int | None = None, on_result: Callable[[View], object] | None = None
    ) -> None:
        """Plays all the player's matches, those already under way too, and gives each to `on_result` at its end.

        It returns once `matches` have been played, not counting aborted ones, or when there is nothing left to play
        or wait for. It raises `StrategyError` as `play_match` does, and `BrokenSeal` if a match's seals don't hold.
        """
        if matches is not None and matches < 1:
            raise ValueError(f"`matches` must be at least 1, or None for no end, not {matches}")
        await _Run(self, session, matches, on_result).run()


class _Run:
    """It acts on how the session stands, and leaves the session's updates to the program."""

    def __init__(
        self, bot: Bot, session: Session, matches: int | None, on_result: Callable[[View], object] | None
    ) -> None:
        self._bot = bot
        self._session = session
        self._to_play = float("inf") if matches is None else matches
        self._on_result = on_result
        self._started = session.now()
        self._seeker = Seeker(bot, session, self._has_room)
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._reported = {view.id for view in session.matches if view.ended}

    async def run(self) -> None:
        async with task_group() as tasks:
            adopting = tasks.create_task(self._adopt(tasks))
            await self._seeker.enter_tournaments()
            seeking = tasks.create_task(self._seeker.seek())
            await self._session.until(self._is_done)
            for task in [adopting, seeking, *self._playing.values()]:
                task.cancel()
        await self._seeker.leave_tournaments()
        if self._bot.queue and self._session.is_queued:
            # `busy` means that the ticket has just become a match, which is the next run's.
            with contextlib.suppress(Busy):
                await self._session.queue_leave()

    async def _adopt(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            for view in await self._session.until(self._unplayed):
                self._playing[view.id] = tasks.create_task(self._play(view.id))

    async def _play(self, match: str) -> None:
        try:
            view = await play_match(self._session, match, self._bot.strategy, self._bot.layout)
        except Rewound as gone:
            _log.warning("The server has lost a match: %s", gone)
        else:
            view.check_seals()
            self._reported.add(match)
            if view.outcome != "aborted":
                self._to_play -= 1
            if self._on_result and inspect.isawaitable(reporting := self._on_result(view)):
                await reporting
        del self._playing[match]
        self._session.wake()

    def _unreported(self) -> list[View]:
        # Pass-and-play is left to the people at the device, and an old match may only be being watched.
        views = [view for view in self._session.matches if len(view.seats) == 1]
        # A match that was reported may since have been dropped by the session, or rewound to life.
        self._reported &= {view.id for view in views if view.ended}
        return [
            view
            for view in views
            if not view.ended or (view.ended["time"] >= self._started and view.id not in self._reported)
        ]

    def _unplayed(self) -> list[View]:
        return [view for view in self._unreported() if view.id not in self._playing]

    def _has_room(self) -> bool:
        views = self._unreported()
        # An untimed match from before the run might take days, and must not use up `matches` meanwhile.
        counted = [view for view in views if view.rules["timer"] or view.created["time"] >= self._started]
        return len(counted) < self._to_play and len(views) < self._bot.at_once

    def _is_done(self) -> bool:
        session = self._session
        if self._unplayed() or not all(is_untimed_and_live(session.view(match)) for match in self._playing):
            return False
        may_get_more = (
            self._bot.queue or self._bot.challenges or session.entries or session.activity or session.is_queued
        )
        return self._to_play <= 0 or (session.is_caught_up and not may_get_more and not self._playing)
