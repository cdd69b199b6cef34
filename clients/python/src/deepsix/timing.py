"""Timeouts, and the waits between attempts."""

import random
from dataclasses import dataclass

from .errors import Refused

_LONGEST_ASKED_WAIT = 60.0


@dataclass(frozen=True, kw_only=True)
class Timing:
    """All are in seconds."""

    quiet: float = 20
    """How long the server may say nothing before it is pinged."""
    answer: float = 10
    """How long it may then take, or take over a request, before the connection is given up."""
    first_retry: float = 0.25
    """The longest wait before the first retry. It doubles with each failure."""
    longest_retry: float = 8
    """Where the doubling stops. Keep it well within the 20 seconds that a restart adds to a clock."""

    def __post_init__(self) -> None:
        for name, seconds in vars(self).items():
            if not seconds > 0:
                raise ValueError(f"`{name}` must be over 0 seconds, not {seconds}")

    def wait_after(self, cause: Exception | None, failures: int) -> float:
        """The wait that the server asked for, plus a back-off whose jitter keeps clients from returning together."""
        asked = cause.retry_after or 0 if isinstance(cause, Refused) else 0
        ceiling = min(self.first_retry * 2.0 ** min(failures, 32), self.longest_retry)
        return min(asked, _LONGEST_ASKED_WAIT) + random.uniform(ceiling / 2, ceiling)
