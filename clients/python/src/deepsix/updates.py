"""What a session tells its program: the server's pushes, and its own news in the same shape."""

from collections import deque
from typing import Literal, TypedDict

from . import wire
from .errors import DeepsixError, Refused

UPDATES_KEPT = 4096


class DisconnectedUpdate(TypedDict):
    """The connection broke, or an attempt to mend it failed."""

    type: Literal["disconnected"]
    cause: DeepsixError
    retry_in: float


class ReconnectedUpdate(TypedDict):
    """There is a connection again. What was missed follows."""

    type: Literal["reconnected"]


class RewoundUpdate(TypedDict):
    """The server has lost history that the session held. Unless the match is `gone`, it follows again from `seq` 1."""

    type: Literal["rewound"]
    match: str
    gone: bool


class NotRestoredUpdate(TypedDict):
    """After a break, the server refused to give back a watched match, or else the place in a queue."""

    type: Literal["not_restored"]
    match: str | None
    cause: Refused


class EntryClosedUpdate(TypedDict):
    """During a break, a tournament ended or the player went out of it."""

    type: Literal["entry_closed"]
    tournament: wire.Tournament


class LaggedUpdate(TypedDict):
    """So many updates went unread that the oldest were dropped. The views lack nothing."""

    type: Literal["lagged"]
    dropped: int


Push = (
    wire.EventsMessage
    | wire.ActivityMessage
    | wire.PresenceMessage
    | wire.RematchOfferedMessage
    | wire.RematchWithdrawnMessage
    | wire.RematchStartedMessage
    | wire.SaidMessage
    | wire.ChallengedMessage
    | wire.ChallengeSentMessage
    | wire.ChallengeClosedMessage
    | wire.TournamentMessage
    | wire.RefundedMessage
    | wire.WarnedMessage
    | wire.RenamedMessage
    | wire.SiteMessage
)
Update = (
    Push | DisconnectedUpdate | ReconnectedUpdate | RewoundUpdate | NotRestoredUpdate | EntryClosedUpdate | LaggedUpdate
)


class Updates:
    """A queue that drops its oldest, so that a program need not read it."""

    def __init__(self) -> None:
        self._waiting: deque[Update] = deque(maxlen=UPDATES_KEPT)
        self._dropped = 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def put(self, update: Update) -> None:
        self._dropped += len(self._waiting) == UPDATES_KEPT
        self._waiting.append(update)

    def take(self) -> Update:
        dropped, self._dropped = self._dropped, 0
        return {"type": "lagged", "dropped": dropped} if dropped else self._waiting.popleft()
