"""A player's connection, which outlasts broken sockets and restarted servers."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Self, TypeVar

from . import wire
from .api import Api
from .commands import Commands
from .errors import NotFound, SessionClosed
from .http import Fields
from .keeper import Keeper
from .link import Link
from .sender import Sender
from .state import State
from .timing import Timing
from .track import Track
from .updates import Update
from .view import Owed, View

_Result = TypeVar("_Result")


class Session(Commands):
    """Use it with `async with`. It follows all the player's live matches, and any that it watches.

    A task keeps it connected, whatever the program is awaiting. `async for update in session` gives what happens, and
    any number of tasks may send commands. If the server tells it not to return, all that waits on it raises why.
    """

    def __init__(self, api: Api, *, timing: Timing | None = None) -> None:
        self.api = api
        self.timing = timing or api.timing
        self._opened: tuple[Keeper, Sender] | None = None
        self._given: set[str] = set()

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        """Connects with the `Api`'s token. This first attempt is not repeated."""
        if self._opened:
            raise SessionClosed("a session can be opened only once")
        if not (token := self.api.token):
            raise ValueError("the Api has no token: sign in first, or give it a key")
        keeper = Keeper(self.api, token, self.timing, *await Link.open(self.api.server, token, self.timing))
        self._opened = keeper, Sender(keeper, self.timing)
        try:
            await keeper.until(lambda: keeper.is_greeted)
        except BaseException:
            await keeper.close()
            raise

    async def close(self) -> None:
        """A match goes on without its player."""
        if self._opened:
            await self._keeper.close()

    async def send(self, command: Fields) -> wire.OkMessage:
        """Sends any command and waits for its reply, for as long as the server is away.

        If the reply is lost, the session catches up, and sends the command again only if it left no trace. A move
        that rests on a rewound history raises `Rewound`. If this is cancelled, the command may yet take effect.
        """
        return await self._parts[1].send(command)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        """Each update goes to one reader, and is already folded into the views."""
        await self.until(lambda: self._state.updates)
        return self._state.updates.take()

    async def until(self, condition: Callable[[], _Result | None]) -> _Result:
        """Waits for a condition on the session to give something true, and gives that."""
        return await self._keeper.until(condition)

    def wake(self) -> None:
        """Has `until` look again, for a condition that also depends on something outside the session."""
        self._keeper.notify()

    async def next_match(self) -> str:
        """Waits for a match of the player's that this has not yet given. It may have ended by then."""

        def unseen() -> str | None:
            tracks = self._state.tracks
            self._given.intersection_update(tracks)
            own = (view.id for view in self._state.own_views() if not tracks[view.id].is_watched)
            return next((match for match in own if match not in self._given), None)

        self._given.add(match := await self.until(unseen))
        return match

    async def next_move(self, match: str) -> Owed | None:
        """Waits until the player owes something in a match, or it ends (`None`)."""
        track = self._track(match)
        await self.until(lambda: track.failure or (track.is_over and track.is_confirmed) or self._owed(track))
        if track.failure:
            raise track.failure
        return self._owed(track)

    def owed(self, match: str) -> Owed | None:
        """What the player owes now. It is `None` while the view is behind the server, or not yet checked."""
        return self._owed(self._track(match))

    def view(self, match: str) -> View | None:
        """A match that is played or watched, or one of the latest eight to end. A rewind replaces the object."""
        track = self._state.tracks.get(match)
        return track.view if track else None

    @contextlib.contextmanager
    def holding(self, match: str) -> Iterator[None]:
        """Keeps a match's view meanwhile, however many others end after it."""
        track = self._track(match)
        track.holders += 1
        try:
            yield
        finally:
            track.holders -= 1

    @property
    def matches(self) -> list[View]:
        """The player's own: the live ones, parked too, and the latest to end."""
        return self._state.own_views()

    @property
    def player(self) -> wire.Player:
        return self._state.player

    @property
    def activity(self) -> wire.Activity | None:
        return self._state.activity

    @property
    def is_queued(self) -> bool:
        """Whether the player has a place in a queue, or the session will take it again."""
        return self._state.ticket is not None

    @property
    def challenges(self) -> list[wire.Challenge]:
        """The standing ones, made by or to the player, oldest first."""
        return list(self._state.challenges.values())

    @property
    def entries(self) -> list[wire.TournamentMessage]:
        """The latest push of each tournament that the player is in, and that has not ended."""
        return list(self._state.entries.values())

    @property
    def site(self) -> wire.SiteMessage:
        """The announcement, and whether new matches are paused."""
        return self._state.site

    @property
    def is_caught_up(self) -> bool:
        """Whether it is connected, and has the player's matches and ticket back."""
        return self._keeper.is_settled

    def now(self) -> int:
        """The server's time, to compare with deadlines."""
        return self._state.now()

    @property
    def _parts(self) -> tuple[Keeper, Sender]:
        if not self._opened:
            raise SessionClosed("the session is not open: use `async with Session(api) as session`")
        return self._opened

    @property
    def _keeper(self) -> Keeper:
        return self._parts[0]

    @property
    def _state(self) -> State:
        return self._keeper.state

    def _track(self, match: str) -> Track:
        if match not in self._state.tracks:
            raise NotFound("not_found", f"this session doesn't follow match {match}: `watch` it first")
        return self._state.tracks[match]

    def _owed(self, track: Track) -> Owed | None:
        if not (track.view and self._keeper.is_current(track)):
            return None
        track.rewinds_at_turn = track.rewinds
        return track.view.owed
