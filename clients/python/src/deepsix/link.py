"""One socket: its hello, its replies, and noticing that it has died."""

import asyncio
import itertools
import json
from typing import Any, Self

from websockets import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from . import wire
from .errors import DeepsixError, LinkError, ProtocolError, SessionClosed, refusal
from .http import Fields, failure, parse
from .timing import Timing

# A whole match may come in one frame.
_LARGEST_FRAME = 16 << 20
_DO_NOT_RETURN = 1008


class Link:
    def __init__(self, socket: ClientConnection, timing: Timing) -> None:
        self._socket = socket
        self._timing = timing
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._end: DeepsixError | None = None

    @classmethod
    async def open(cls, server: str, token: str, timing: Timing) -> tuple[Self, wire.WelcomeMessage]:
        url = f"ws{server.removeprefix('http')}/api/v1/ws"
        try:
            # The protocol's `ping` takes the place of the library's, which a proxy might answer.
            socket = await connect(
                url, ping_interval=None, open_timeout=timing.answer, close_timeout=1, max_size=_LARGEST_FRAME
            )
        except InvalidStatus as error:
            raise failure(url, error.response.status_code, error.response.headers, error.response.body) from None
        except (OSError, WebSocketException) as error:
            raise LinkError(f"can't connect to {url}: {str(error) or type(error).__name__}") from error
        link = cls(socket, timing)
        try:
            await link._write({"type": "hello", "token": token, "parked": True})
            answer = await link._read(timing.answer)
            if answer is None:
                raise LinkError(f"{url} didn't answer `hello` in {timing.answer} s")
            if answer["type"] == "error":
                raise refusal(answer)
            if answer["type"] != "welcome":
                raise ProtocolError(f"{url} answered `hello` with `{answer['type']}`")
        except BaseException:
            socket.transport.abort()
            raise
        return link, answer

    @property
    def is_up(self) -> bool:
        return self._end is None

    async def request(self, command: Fields) -> wire.OkMessage:
        """Sends one copy. Its reply comes only while somebody awaits `receive`."""
        number = next(self._ids)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self._write({**command, "id": number})
            answer = await reply if self.is_up or reply.done() else None
        finally:
            del self._replies[number]
        if answer is None:
            raise LinkError(f"the connection broke before the reply: {self._end}")
        if answer["type"] == "error":
            raise refusal(answer)
        ok: wire.OkMessage = answer
        return ok

    async def receive(self) -> wire.ServerMessage:
        """The next message, which has been passed to its `request` if it is a reply."""
        message = await self._read(self._timing.quiet)
        if message is None:
            await self._write({"type": "ping"})
            message = await self._read(self._timing.answer)
        if message is None:
            raise self.abort(LinkError(f"the server didn't answer `ping` in {self._timing.answer} s"))
        if message["type"] in ("ok", "error") and (reply := self._replies.get(message.get("id"))) and not reply.done():
            reply.set_result(message)
        received: wire.ServerMessage = message
        return received

    def abort(self, cause: DeepsixError) -> DeepsixError:
        """Gives the link up, and gives the first cause for that."""
        self._end = self._end or cause
        self._socket.transport.abort()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result(None)
        return self._end

    async def close(self) -> None:
        try:
            await self._socket.close()
        finally:
            self.abort(SessionClosed("the session was closed"))

    async def _write(self, command: Fields) -> None:
        try:
            await self._socket.send(json.dumps(command))
        except ConnectionClosed:
            # `_read` reports it, after the messages that came before.
            return

    async def _read(self, seconds: float) -> Any:  # noqa: ANN401
        """`None` after that much silence."""
        try:
            async with asyncio.timeout(seconds):
                frame = await self._socket.recv()
        except TimeoutError:
            return None
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code == _DO_NOT_RETURN:
                raise self.abort(SessionClosed(f"the server ended the session: {closed.rcvd}")) from None
            raise self.abort(LinkError(f"the connection closed: {closed}")) from None
        if self._end:
            raise self._end
        message = parse(frame)
        if not isinstance(message, dict) or "type" not in message:
            raise ProtocolError(f"the server sent a message without a type: {frame[:80]!r}")
        return message
