"""Requests under `/api/v1`, with every failure as one of this package's errors."""

import contextlib
import json
from collections.abc import AsyncGenerator, Mapping
from typing import Any, TypedDict
from urllib.parse import quote

import httpx

from .errors import DeepsixError, LinkError, ProtocolError, refusal

Fields = Mapping[str, Any]


class Page(TypedDict, total=False):
    """The query of a paged list. `cursor` is the `next` of the page before."""

    limit: int
    cursor: str | None


def path(*parts: str | int) -> str:
    """Joins parts that may be anybody's words, so that none can name another route."""
    for part in parts:
        if part in ("", ".", ".."):
            raise ValueError(f"{part!r} is not a name, an id or a code")
    return "/".join(quote(str(part), safe="") for part in parts)


def parse(text: str | bytes) -> Any:  # noqa: ANN401
    try:
        return json.loads(text)
    except ValueError:
        raise ProtocolError(f"the server sent something other than JSON: {text[:80]!r}") from None


class Http:
    def __init__(self, server: str, token: str | None, client: httpx.AsyncClient) -> None:
        self.base = f"{server}/api/v1"
        self.token = token
        self.client = client

    async def get(self, route: str, query: Fields | None = None) -> Any:  # noqa: ANN401
        return await self.call("GET", route, query=query)

    async def call(self, method: str, route: str, body: Fields | None = None, query: Fields | None = None) -> Any:  # noqa: ANN401
        content = b"".join([chunk async for chunk in self.stream(method, route, body, query)])
        return parse(content) if content else None

    async def stream(
        self, method: str, route: str, body: Fields | None = None, query: Fields | None = None
    ) -> AsyncGenerator[bytes, None]:
        url = f"{self.base}/{route}"
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        params = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            async with self.client.stream(method, url, json=body, params=params, headers=headers) as response:
                if not response.is_success:
                    raise failure(url, response.status_code, response.headers, await response.aread())
                async for chunk in response.aiter_bytes():
                    yield chunk
        except httpx.RequestError as error:
            raise LinkError(f"{method} {url} failed: {str(error) or type(error).__name__}") from error


def failure(url: str, status: int, headers: Mapping[str, str], body: bytes | bytearray) -> DeepsixError:
    """Reads an answer that is no success. One without a problem document is from a proxy, or another kind of server."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        seconds = headers.get("Retry-After", "")
        return refusal(json.loads(body), float(seconds) if seconds.isdecimal() else None, status)
    kind = LinkError if status >= 500 or status in (408, 429) else ProtocolError
    return kind(f"{url} answered with status {status}, and not as a Deepsix server does")
