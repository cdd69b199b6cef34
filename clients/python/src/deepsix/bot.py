"""Finds matches for a strategy, and plays them."""

import asyncio
import contextlib
import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

from . import wire
from .errors import Refused, Rewound
from .play import Placer, Strategy, play_match
from .session import Session
from .tasks import task_group
from .view import View

_log = logging.getLogger("deepsix")

_PASSING = ("busy", "cooldown", "limit_reached", "paused", "rate_limited")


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
    house: bool = True
    """Whether a bot account that finds no other meets the house."""
    challenges: bool | Callable[[wire.Challenge], bool] = False
    """`True` accepts all, and `False` answers none. A function says which to accept, and the rest are declined."""
    tournaments: str | Sequence[str] = ()
    """The ids or codes of those to enter. While one is running, the bot starts no other match with a timer."""
    at_once: int = 8
    """It looks for no more while this many are live. Only one of them can have a timer."""

    def __post_init__(self) -> None:
        if not callable(self.strategy):
            raise ValueError(f"the strategy must be a function from a view to a move, not {self.strategy!r}")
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


@dataclass(frozen=True)
class _Errand:
    """A command that the state of things calls for."""

    key: str
    send: Callable[[], Awaitable[object]]
    is_vital: bool = False
    """Whether a refusal that won't pass stops the bot."""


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
        self._entered: set[str] = set()
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._reported = {view.id for view in session.matches if view.ended}
        self._verdicts: dict[str, bool] = {}
        # By errand: how often it has been tried, and when it may be again.
        self._attempts: dict[str, tuple[int, float]] = {}
        self._result_came = asyncio.Event()

    async def run(self) -> None:
        async with task_group() as tasks:
            adopting = tasks.create_task(self._adopt(tasks))
            for tournament in _listed(self._bot.tournaments):
                await self._enter(tournament)
            while not self._is_done():
                await self._take_a_step()
            if self._bot.queue and self._session.is_queued:
                await self._session.queue_leave()
            for task in [adopting, *self._playing.values()]:
                task.cancel()

    async def _enter(self, code: str) -> None:
        tournament = await self._session.tournament_join(code)
        self._entered.add(tournament)
        # The entry's push may follow the reply. If it never shows, the tournament has ended meanwhile.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._session.timing.answer):
                await self._session.until(lambda: tournament in [e["tournament"]["id"] for e in self._session.entries])

    # Playing

    def _views(self) -> list[View]:
        """Pass-and-play is left to the people at the device, and an old match may only be being watched."""
        views = [view for view in self._session.matches if len(view.seats) == 1]
        return [view for view in views if not view.ended or view.ended["time"] >= self._started]

    def _live(self) -> list[View]:
        return [view for view in self._views() if not view.ended]

    def _unplayed(self) -> list[View]:
        # A match that was reported may have been dropped by the session, or rewound to life.
        self._reported &= {view.id for view in self._views() if view.ended} | self._playing.keys()
        return [view for view in self._views() if view.id not in self._playing and view.id not in self._reported]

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
            self._to_play -= view.outcome != "aborted"
            if self._on_result and inspect.isawaitable(reporting := self._on_result(view)):
                await reporting
        del self._playing[match]
        self._result_came.set()

    def _pending(self) -> list[View]:
        """The matches that will count when they end, if they haven't yet."""
        return [view for view in self._views() if not (view.ended and view.id in self._reported)]

    def _is_done(self) -> bool:
        if self._unplayed() or any(not self._is_untimed_and_live(match) for match in self._playing):
            return False
        if self._to_play <= 0:
            return True
        has_source = self._bot.queue or self._bot.challenges or self._session.entries or self._session.is_queued
        return self._session.is_caught_up and not (has_source or self._playing or self._session.activity)

    def _is_untimed_and_live(self, match: str) -> bool:
        view = self._session.view(match)
        return view is not None and not view.ended and view.rules["timer"] is None

    # Finding matches

    async def _take_a_step(self) -> None:
        if not (errand := self._due()):
            return await self._wait()
        attempts, _ = self._attempts.get(errand.key, (0, 0))
        cause = Exception()
        try:
            await errand.send()
        except Refused as refusal:
            if errand.is_vital and refusal.code not in _PASSING:
                raise
            _log.info("The server refused `%s`: %s", errand.key, refusal)
            cause = refusal
        # Even after a success, the push that shows it may be still to come.
        if errand.key in [wanted.key for wanted in self._errands()]:
            self._attempts[errand.key] = (
                attempts + 1,
                time.monotonic() + self._session.timing.wait_after(cause, attempts),
            )

    async def _wait(self) -> None:
        """Until there may be something to do."""
        self._result_came.clear()
        put_off = [again - time.monotonic() for _, again in self._attempts.values()]
        waits = [
            asyncio.create_task(self._session.until(lambda: self._due() or self._is_done())),
            asyncio.create_task(self._result_came.wait()),
        ]
        try:
            done, _ = await asyncio.wait(waits, timeout=min(put_off, default=None), return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        for wait in done:
            wait.result()

    def _due(self) -> _Errand | None:
        errands = self._errands()
        self._attempts = {errand.key: self._attempts[errand.key] for errand in errands if errand.key in self._attempts}
        now = time.monotonic()
        return next((errand for errand in errands if self._attempts.get(errand.key, (0, now))[1] <= now), None)

    def _errands(self) -> list[_Errand]:
        """The most urgent first."""
        bot, session = self._bot, self._session
        if not session.is_caught_up:
            return []
        # An untimed match from before the run might take days, and must not use up `matches` meanwhile.
        counted = [view for view in self._pending() if view.rules["timer"] or view.created["time"] >= self._started]
        if len(counted) >= self._to_play or len(self._live()) >= bot.at_once:
            return [_Errand("queue_leave", session.queue_leave)] if bot.queue and session.is_queued else []
        errands = [
            _Errand(f"tournament_join {tournament}", partial(session.tournament_join, tournament))
            for entry in session.entries
            if (tournament := entry["tournament"]["id"]) in self._entered and entry["status"] == "paused"
        ]
        activity = session.activity
        if activity and activity["kind"] == "match" and (bot.queue or bot.challenges):
            if self._is_untimed_and_live(activity["match"]):
                errands.append(_Errand(f"park {activity['match']}", partial(session.park, activity["match"])))
        is_free = not activity or activity["kind"] == "queue" or bool(activity.get("days"))
        is_free = is_free and not any(view.rules["timer"] for view in self._live())
        in_tournament = any(e["tournament"]["state"] == "running" and e["status"] == "active" for e in session.entries)
        errands += self._answers(is_free, in_tournament)
        if bot.queue and session.is_queued and in_tournament:
            errands.append(_Errand("queue_leave", session.queue_leave))
        if bot.queue and is_free and not session.is_queued and not in_tournament:
            house = bot.house and session.player["bot"]
            join = partial(session.queue_join, *_listed(bot.queue), rated=bot.rated, house=house)
            errands.append(_Errand("queue_join", join, is_vital=True))
        return errands

    def _answers(self, is_free: bool, in_tournament: bool) -> list[_Errand]:
        session, choose = self._session, self._bot.challenges
        offers = [offer for offer in session.challenges if choose and offer["to"]["id"] == session.player["id"]]
        self._verdicts = {
            offer["id"]: self._verdicts[offer["id"]] if offer["id"] in self._verdicts else _is_wanted(choose, offer)
            for offer in offers
        }
        # Declining one declines all of that challenger's, so it waits for the wanted ones.
        welcome = {offer["from"]["id"] for offer in offers if self._verdicts[offer["id"]]}
        errands = []
        for offer in offers:
            can_start = offer.get("days") or (is_free and not (in_tournament and offer["rules"]["timer"]))
            if self._verdicts[offer["id"]] and can_start:
                errands.append(_Errand(f"accept {offer['id']}", partial(session.challenge_accept, offer["id"])))
            elif offer["from"]["id"] not in welcome:
                errands.append(_Errand(f"decline {offer['id']}", partial(session.challenge_cancel, offer["id"])))
        return errands


def _is_wanted(choose: bool | Callable[[wire.Challenge], bool], offer: wire.Challenge) -> bool:
    return choose(offer) if callable(choose) else choose


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
