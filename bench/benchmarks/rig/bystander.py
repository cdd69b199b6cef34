"""Somebody else's light use of the HTTP routes."""

import time
from collections import Counter
from contextlib import closing
from http.client import HTTPException
from itertools import cycle

from .api import connect, timed
from .servers import Target

REQUESTS = (("guests", "POST"), ("events", "GET"))
"""A write and a read, which use different connections to the database."""
PAUSE_S = 0.1


def browse(target: Target, seconds: int) -> Counter[str]:
    """How often each status came back, or else `closed` or `unanswered`."""
    outcomes: Counter[str] = Counter()
    deadline = time.monotonic() + seconds
    requests = cycle(REQUESTS)
    with closing(connect(target)) as connection:
        while time.monotonic() < deadline:
            try:
                outcomes[str(timed(connection, *next(requests))[0])] += 1
            except (OSError, HTTPException) as error:
                outcomes["unanswered" if isinstance(error, TimeoutError) else "closed"] += 1
                connection.close()
            time.sleep(PAUSE_S)
    return outcomes
