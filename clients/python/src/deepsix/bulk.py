"""Reads that take more than one request: paged lists, and a stream of replays that may be cut off."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import TypeVar

from . import wire
from .errors import TRANSIENT, LinkError, ProtocolError
from .http import Fields, Http, parse
from .timing import Timing

_Answer = TypeVar("_Answer", bound=Fields)

_LONGEST_LINE = 16 << 20
_RETRIES_WITHOUT_PROGRESS = 4


async def pages(
    route: Callable[..., Awaitable[_Answer]], *args: object, **query: object
) -> AsyncGenerator[_Answer, None]:
    """Every page of a list: `async for page in pages(api.history, "ada", limit=100)`."""
    while True:
        page = await route(*args, **query)
        yield page
        if page["next"] is None:
            return
        query["cursor"] = page["next"]


async def replays(http: Http, route: str, query: Fields, timing: Timing) -> AsyncGenerator[wire.Replay, None]:
    since = query["since"]
    # `since` is inclusive, so a second request repeats the matches that ended at that moment.
    given_at_since: set[str] = set()
    failures = 0
    while True:
        try:
            async with contextlib.aclosing(_lines(http.stream("GET", route, query={**query, "since": since}))) as lines:
                async for line in lines:
                    replay: wire.Replay = parse(line)
                    match = replay["match"]
                    if match.get("ended") != since:
                        since, given_at_since = match.get("ended"), set()
                    if match["id"] not in given_at_since:
                        given_at_since.add(match["id"])
                        failures = 0
                        yield replay
            return
        except TRANSIENT as error:
            if failures == _RETRIES_WITHOUT_PROGRESS:
                raise
            await asyncio.sleep(timing.wait_after(error, failures))
            failures += 1


async def _lines(chunks: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    """httpx's own would also split at U+2028 and its like, which JSON leaves bare in a string."""
    rest = b""
    async with contextlib.aclosing(chunks):
        async for chunk in chunks:
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                yield line
            if len(rest) > _LONGEST_LINE:
                raise ProtocolError(f"a line of the stream is over {_LONGEST_LINE} bytes")
    if rest:
        raise LinkError("the stream stopped in the middle of a line")
