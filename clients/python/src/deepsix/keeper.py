"""The task behind a session, which reads its socket, reconnects and catches up."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from . import wire
from .api import Api
from .errors import (
    TRANSIENT,
    Banned,
    DeepsixError,
    LinkError,
    ProtocolError,
    RateLimited,
    Refused,
    SessionClosed,
    Unauthorized,
    Unavailable,
)
from .link import Link
from .state import State
from .tasks import task_group
from .timing import Timing
from .track import Track

_Result = TypeVar("_Result")

_log = logging.getLogger("deepsix")
_CAPS = ("too_many_watches", "too_many_spectators")


class Keeper:
    def __init__(self, api: Api, token: str, timing: Timing, link: Link, welcome: wire.WelcomeMessage) -> None:
        self.link = link
        self.state = State(welcome)
        self.failure: Exception | None = None
        self._api = api
        self._token = token
        self._timing = timing
        self._is_greeted = False
        self._is_settled = False
        self._changed = asyncio.Event()
        self._task = asyncio.create_task(self._run(), name="deepsix session")

    @property
    def is_greeted(self) -> bool:
        """Whether there is a connection, and all that follows its welcome has come."""
        return self.link.is_up and self._is_greeted

    @property
    def is_settled(self) -> bool:
        """Whether the player's matches and ticket are back too."""
        return self.link.is_up and self._is_settled

    def is_current(self, track: Track) -> bool:
        return self.is_greeted and track.is_confirmed and not track.needs_watch

    async def until(self, condition: Callable[[], _Result | None]) -> _Result:
        while not (result := condition()):
            if self.failure:
                raise self.failure
            await self._changed.wait()
        return result

    def notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def close(self) -> None:
        self._stop(SessionClosed("the session was closed"))
        self._task.cancel()
        try:
            await asyncio.wait([self._task])
        finally:
            await self.link.close()

    async def own_matches(self) -> wire.OwnMatches:
        return await self._persist(self._api.own_matches, TRANSIENT)

    def _stop(self, failure: Exception) -> None:
        self.failure = self.failure or failure
        self._is_greeted = self._is_settled = False
        self.notify()

    async def _run(self) -> None:
        try:
            await self._stay_connected()
        except SessionClosed as closed:
            self._stop(await self._explain(closed))
        except Exception as error:  # noqa: BLE001 (whoever waits on the session raises it)
            self._stop(error)
        self.link.abort(SessionClosed("the session has failed"))

    async def _explain(self, closed: SessionClosed) -> DeepsixError:
        """A ban closes a socket just as a revoked token does, and only HTTP tells them apart."""
        try:
            await self._api.me()
        except DeepsixError as error:
            return error if isinstance(error, Banned | Unauthorized) else closed
        return closed

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            opened = time.monotonic()
            try:
                await self._serve()
            except TRANSIENT as error:
                cause = self.link.abort(error)
            # A server that welcomes and then fails at once is backed off from too.
            if time.monotonic() - opened > self._timing.longest_retry:
                failures = 0
            while not self.link.is_up:
                wait = self._timing.wait_after(cause, failures)
                failures += 1
                _log.info("Reconnecting in %.1f s, because %s", wait, cause)
                self.state.updates.put({"type": "disconnected", "cause": cause, "retry_in": wait})
                self._is_greeted = self._is_settled = False
                self.notify()
                await asyncio.sleep(wait)
                try:
                    self.link, welcome = await Link.open(self._api.server, self._token, self._timing)
                except (*TRANSIENT, ProtocolError) as error:
                    # While its server is away, a proxy may answer anything.
                    cause = error
            self.state.updates.put({"type": "reconnected"})
            self.state.welcome(welcome)
            self.notify()

    async def _serve(self) -> None:
        """Ends only by raising why the link did."""
        async with task_group() as tasks:
            tasks.create_task(self._read())
            # Its reply marks the end of what follows the welcome, even if it is a refusal.
            with contextlib.suppress(RateLimited, LinkError):
                await self.link.request({"type": "ping"})
            if not self.link.is_up:
                return
            self.state.greeted()
            self._is_greeted = True
            self.notify()
            tasks.create_task(self._settle())
            watching: set[Track] = set()
            while True:
                due = await self.until(lambda: {t for t in self.state.tracks.values() if t.needs_watch} - watching)
                watching.update(due)
                for track in due:
                    tasks.create_task(self._watch(track, watching))

    async def _read(self) -> None:
        while True:
            message = await self.link.receive()
            try:
                if message["type"] == "ok":
                    if (now := message.get("now")) is not None:
                        self.state.set_clock(now)
                elif message["type"] != "error" and message["type"] != "welcome":
                    self.state.take(message)
            except (LookupError, TypeError, ValueError) as error:
                raise ProtocolError(f"the server sent a malformed `{message['type']}`: {error!r}") from error
            self.notify()

    async def _settle(self) -> None:
        # A server that is shedding reads leaves parked matches out of its greeting. If the token has just been
        # revoked, the socket is about to say so.
        with contextlib.suppress(Unauthorized, Banned):
            for match in (await self.own_matches())["matches"]:
                if match["id"] not in self.state.tracks:
                    self.state.follow(match["id"]).doubt()
        self.notify()
        # A lost ticket may have become a match.
        await self.until(lambda: not self.state.awaits_own_match())
        try:
            await self._persist(self._renew_ticket, (RateLimited,))
        except LinkError:
            return
        self._is_settled = True
        self.notify()

    async def _renew_ticket(self) -> None:
        if not self.state.ticket or self.state.activity:
            return
        try:
            await self.link.request(self.state.ticket)
        except TRANSIENT:
            raise
        except Refused as cause:
            if not self.state.activity:
                self.state.ticket = None
                self.state.updates.put({"type": "not_restored", "match": None, "cause": cause})

    async def _watch(self, track: Track, watching: set[Track]) -> None:
        try:
            await self._persist(lambda: self._compare(track), (RateLimited, Unavailable))
        except LinkError:
            # `_read` is about to say why.
            return
        except Refused as cause:
            track.fail(cause)
        watching.remove(track)
        self.notify()

    async def _compare(self, track: Track) -> None:
        """Asks for the last event held again, and for all after it."""
        if self.state.tracks.get(track.id) is not track:
            return
        held, rewinds, doubts = track.seq, track.rewinds, track.doubts
        seq = (await self.link.request({"type": "watch", "match": track.id, "after": max(held - 1, 0)})).get("seq") or 0
        track.expect(seq)
        track.settle(doubts)
        if seq < held and track.rewinds == rewinds:
            track.rewind()
            track.doubt()

    async def _persist(
        self, attempt: Callable[[], Awaitable[_Result]], passing: tuple[type[DeepsixError], ...]
    ) -> _Result:
        failures = itertools.count()
        while True:
            try:
                return await attempt()
            except passing as error:
                if self.failure or (isinstance(error, Refused) and error.reason in _CAPS):
                    raise
                await asyncio.sleep(self._timing.wait_after(error, next(failures)))
