"""Gets a command carried out once, through lost replies and restarts."""

import asyncio
import contextlib

from . import wire
from .errors import Interrupted, LinkError, RateLimited, Refused, Rewound, Unavailable
from .http import Fields
from .keeper import Keeper
from .timing import Timing
from .traces import MOVES, STARTERS, Traces
from .track import Track

_REFUSALS_OF_A_DUPLICATE = ("already_sealed", "busy", "not_found", "stale_step", "wrong_phase")
# Any command but a move is left to its caller, if it is put off for longer or more often than this.
_SHORT_WAIT = 1.0
_SHORT_WAITS = 5


class Sender:
    def __init__(self, keeper: Keeper, timing: Timing) -> None:
        self._keeper = keeper
        self._state = keeper.state
        self._timing = timing
        self._starting = asyncio.Lock()
        # With many matches retrying side by side, the server would close the socket for a flood.
        self._pace = asyncio.Lock()

    async def send(self, command: Fields) -> wire.OkMessage:
        kind = command["type"]
        if kind == "watch":
            return await self._watch(command["match"])
        if kind == "unwatch":
            self._unwatch(command["match"])
        if kind == "queue_leave":
            self._state.ticket = None
        async with self._starting if kind in STARTERS else contextlib.nullcontext():
            reply = await self._deliver(command)
        if match := reply.get("match"):
            track = self._state.follow(match)
            await self._keeper.until(lambda: track.view or track.failure)
        return reply

    async def _watch(self, match: str) -> wire.OkMessage:
        if (track := self._state.tracks.get(match)) and track.failure:
            self._state.forget(match)
        is_new = match not in self._state.tracks
        track = self._state.follow(match)
        track.is_watched |= is_new
        track.doubt()
        self._keeper.notify()
        await self._keeper.until(lambda: track.failure or self._keeper.is_current(track))
        if track.failure:
            self._state.drop_old_tracks()
            raise track.failure
        return {"type": "ok", "seq": track.seq}

    def _unwatch(self, match: str) -> None:
        track = self._state.tracks.get(match)
        # The server goes on sending a player their own live matches.
        if track and (track.is_over or (track.is_watched and not (track.view and track.view.seats))):
            track.failure = Interrupted(f"match {match} is no longer watched")
            self._state.forget(match)
            self._keeper.notify()

    async def _deliver(self, command: Fields) -> wire.OkMessage:
        kind = command["type"]
        track = self._state.tracks.get(command["match"]) if kind in MOVES else None
        rewinds = _rewinds_behind(track) if track else 0

        def is_ready() -> bool:
            if track and track.rewinds != rewinds:
                track.rewinds_at_turn = None
                raise Rewound(track.id, gone=isinstance(track.failure, Rewound))
            return self._keeper.is_current(track) if track and not track.failure else self._keeper.is_settled

        await self._keeper.until(is_ready)
        traces = Traces(command, self._state, await self._rooms(command))
        is_in_doubt, refusal, times_put_off = False, None, 0
        while True:
            await self._keeper.until(is_ready)
            if is_in_doubt and (reply := traces.reply(await self._rooms(command))):
                return reply
            if refusal:
                raise refusal
            async with self._pace:
                if not is_ready():
                    continue
                link = self._keeper.link
                try:
                    reply = await link.request(command)
                except RateLimited as error:
                    if kind not in MOVES and ((error.retry_after or 0) > _SHORT_WAIT or times_put_off == _SHORT_WAITS):
                        raise
                    await asyncio.sleep(self._timing.wait_after(error, times_put_off))
                    times_put_off += 1
                except (LinkError, Unavailable) as error:
                    # A new welcome shows the truth.
                    link.abort(error)
                    if kind == "say":
                        raise Interrupted("the reply to `say` was lost") from error
                    is_in_doubt = True
                except Refused as error:
                    if not is_in_doubt or error.code not in _REFUSALS_OF_A_DUPLICATE:
                        raise
                    # The first copy may have been carried out after the catching up.
                    link.abort(LinkError(f"a second `{kind}` was refused: {error}"))
                    refusal = error
                else:
                    if track:
                        track.expect(reply.get("seq") or 0)
                    # The `activity` push may follow the reply, and a break between them must not lose the ticket.
                    if kind == "queue_join" and not traces.queue_match():
                        self._state.ticket = command
                        self._keeper.notify()
                    return reply

    async def _rooms(self, command: Fields) -> list[wire.Room]:
        """A room of days need not be the activity, so only the list shows it."""
        if command["type"] == "room_create" and command.get("days"):
            return (await self._keeper.own_matches())["rooms"]
        return []


def _rewinds_behind(track: Track) -> int:
    """A move rests on the history in which it was asked for, however long the program has thought since."""
    return track.rewinds if track.rewinds_at_turn is None else track.rewinds_at_turn
