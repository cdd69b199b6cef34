"""Everything that this package raises, apart from `ValueError` and `TypeError` for a bad argument."""

from collections.abc import Mapping
from typing import Any


class DeepsixError(Exception):
    """The base of them all."""


class Refused(DeepsixError):
    """The server said no, over HTTP or on the socket. A code without a class of its own comes as this one."""

    def __init__(
        self,
        code: str,
        message: str,
        reason: str | None = None,
        params: Mapping[str, str | float] | None = None,
        retry_after: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.reason = reason
        """Finer than `code`, and as stable."""
        self.params = dict(params or {})
        self.retry_after = retry_after
        """The seconds to wait, where waiting would help."""
        self.status = status
        """`None` on the socket."""

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class Unauthorized(Refused):
    """The token, the key or the password is no good."""


class Banned(Refused):
    """`params` may hold the moderator's `reason`, and `until`."""


class Forbidden(Refused):
    """The caller may not do that."""


class NotFound(Refused):
    """There is no such thing, or no longer."""


class NameTaken(Refused):
    """The name is another's, looks like another's, or is reserved."""


class Busy(Refused):
    """A player already has a ticket, a room or a match."""


class RateLimited(Refused):
    """Nothing changed. Try again after `retry_after`."""


class Unavailable(Refused):
    """The server is in trouble, and the outcome is unknown."""


class LinkError(DeepsixError):
    """The server could not be reached, or the connection broke."""


class ProtocolError(DeepsixError):
    """The answer was not that of a Deepsix server."""


class SessionClosed(DeepsixError):
    """The session is not open, or the server has told it not to return."""


class Interrupted(DeepsixError):
    """The reply was lost to a command that leaves no trace, so it may or may not have worked."""


class Rewound(DeepsixError):
    """The server has lost the history on which a move rested, so the move was dropped."""

    def __init__(self, match: str, gone: bool) -> None:
        super().__init__(match, gone)
        self.match = match
        self.gone = gone
        """Whether the whole match is lost."""

    def __str__(self) -> str:
        return f"match {self.match} {'no longer exists' if self.gone else 'was rewound'}"


class BadLayout(DeepsixError):
    """A layout breaks the rules. `code` is the one that the server would give."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class StrategyError(DeepsixError):
    """A bot's function raised the exception that is this one's `__cause__`."""


class IllegalMove(StrategyError):
    """A bot's function gave a move or a layout that can't be played."""


class BrokenSeal(DeepsixError):
    """The fleets revealed at a match's end don't bear out what the server said during it."""


_CLASSES: dict[str, type[Refused]] = {
    "unauthorized": Unauthorized,
    "bad_credentials": Unauthorized,
    "banned": Banned,
    "forbidden": Forbidden,
    "not_found": NotFound,
    "name_taken": NameTaken,
    "busy": Busy,
    "rate_limited": RateLimited,
    "unavailable": Unavailable,
}

TRANSIENT = (LinkError, RateLimited, Unavailable)
"""The errors that may pass by themselves."""


def refusal(fault: Mapping[str, Any], retry_after: float | None = None, status: int | None = None) -> Refused:
    """Reads an `error` message, or a problem document."""
    code, reason = fault["code"], fault.get("reason")
    if (milliseconds := fault.get("retry_after_ms")) is not None:
        retry_after = milliseconds / 1000
    # A banned player's `hello` has the code `unauthorized`.
    kind = Banned if reason == "banned" else _CLASSES.get(code, Refused)
    message = fault.get("message") or fault.get("detail") or "the server refused"
    return kind(code, message, reason, fault.get("params"), retry_after, status)
