"""The cases in which a client plays against a server that follows a script."""

import asyncio
import contextlib
import json
from collections import deque
from collections.abc import Iterator
from functools import partial
from http import HTTPStatus

from cases import MATCH, PLAYERS, START, Case, Driver, Json, Mismatch, expect
from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve
from worked import HERE, fold

NEVER_MS = 3_600_000


class ScriptedServer:
    """Runs steps until one expects a command, and goes on when that comes."""

    def __init__(self, histories: dict[str, list[Json]], steps: list[Json]) -> None:
        self.histories = histories
        self.steps = deque(steps)
        self.history: list[Json] = []
        self.seq = 0
        self.failure: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self.sockets: list[ServerConnection] = []
        self.socket: ServerConnection | None = None
        self.command: Json = {}
        self.refusals: dict[str, Json] = {}
        self.turn = asyncio.Lock()

    @property
    def events(self) -> list[Json]:
        return self.history[: self.seq]

    @property
    def is_live(self) -> bool:
        return bool(self.events) and self.events[-1]["kind"] != "ended"

    async def send(self, frame: Json) -> None:
        if self.socket:
            with contextlib.suppress(ConnectionClosed):
                await self.socket.send(json.dumps(frame))

    async def send_events(self, events: list[Json]) -> None:
        if events:
            await self.send({"type": "events", "match": MATCH, "events": events})

    async def reply(self, command: Json, fields: Json) -> None:
        echo = {"id": command["id"]} if command.get("id") is not None else {}
        kind = {"type": "error", "message": "as scripted"} if "code" in fields else {"type": "ok"}
        await self.send(kind | echo | fields)

    async def advance(self) -> None:
        while self.steps and "expect" not in self.steps[0]:
            await self.take_step(self.steps.popleft())

    async def take_step(self, step: Json) -> None:
        match step:
            case {"history": name, "seq": seq}:
                self.history, self.seq = self.histories[name], seq
            case {"push": seqs}:
                await self.push(seqs)
            case {"frame": frame}:
                await self.send(frame)
            case {"reply": fields}:
                await self.reply(self.command, fields)
            case {"refuse": command, "with": fields}:
                self.refusals[command] = fields
            case {"link": how}:
                await self.cut(how)
            case _:
                raise ValueError(f"no such step: {step}")

    async def push(self, seqs: list[int]) -> None:
        was_live = self.is_live
        self.seq = max(self.seq, *seqs)
        if self.is_live and not was_live:
            await self.send({"type": "activity", "activity": {"kind": "match", "match": MATCH}})
        await self.send_events([self.history[seq - 1] for seq in seqs])
        if was_live and not self.is_live:
            await self.send({"type": "activity", "activity": None})

    async def cut(self, how: int | str) -> None:
        socket, self.socket = self.socket, None
        assert socket
        if isinstance(how, int):
            await socket.close(how)
        elif how == "drop":
            socket.transport.close()
        else:
            socket.transport.pause_reading()

    async def welcome(self) -> None:
        welcome: Json = {"type": "welcome", "player": PLAYERS[0], "activity": None, "now": self.now()}
        if self.is_live:
            await self.send(welcome | {"activity": {"kind": "match", "match": MATCH}, "seq": self.seq})
            # In pieces, so that a client which moves before it has caught up moves wrongly.
            for event in self.events:
                await self.send_events([event])
        else:
            await self.send(welcome | ({"last_match": MATCH} if self.events else {}))

    def now(self) -> int:
        return int(self.events[-1]["time"]) if self.events else START

    async def answer(self, command: Json) -> None:
        kind = command["type"]
        if refusal := self.refusals.pop(gist(command), None):
            await self.reply(command, refusal)
            if kind == "hello":
                await self.cut(1008 if refusal["code"] == "unauthorized" else 1013)
        elif kind == "hello":
            await self.welcome()
        elif kind == "ping":
            await self.reply(command, {"now": self.now()})
        elif kind == "unwatch":
            await self.reply(command, {})
        elif kind == "watch" and not self.events:
            await self.reply(command, {"code": "not_found"})
        elif kind == "watch":
            await self.send_events(self.events[command.get("after") or 0 :])
            await self.reply(command, {"seq": self.seq})
        else:
            expect("the command", gist(command), self.steps.popleft()["expect"] if self.steps else None)
            self.command = command
            await self.advance()

    async def handle(self, socket: ServerConnection) -> None:
        self.sockets.append(socket)
        try:
            async for frame in socket:
                async with self.turn:
                    command = json.loads(frame)
                    if command["type"] == "hello":
                        self.socket = socket
                    if socket is self.socket:
                        await self.answer(command)
        except ConnectionClosed:
            pass
        except (Mismatch, KeyError, ValueError) as failure:
            if not self.failure.done():
                self.failure.set_exception(failure)

    def route(self, socket: ServerConnection, request: Request) -> Response | None:
        if request.path == "/api/v1/ws":
            return None
        if request.path != "/api/v1/me/matches":
            return socket.respond(HTTPStatus.NOT_FOUND, json.dumps({"code": "not_found", "detail": "not scripted"}))
        matches = [
            {key: created[key] for key in ("mode", "rules", "players")}
            | {"id": MATCH, "created": created["time"], "your_move": True, "parked": False}
            for created in self.events[:1]
            if self.is_live
        ]
        return socket.respond(HTTPStatus.OK, json.dumps({"matches": matches, "rooms": []}))


def gist(command: Json) -> str:
    """A command as a script names it, such as `fire 2 C1`."""
    if command["type"] != "fire":
        return str(command["type"])
    return " ".join(["fire", str(command["step"]), *(shot["at"] for shot in command["shots"])])


def check_told(told: list[int | str], breaks: list[str], last_seq: int) -> None:
    """Events come once and in order, from 1 after each break. Those before a break may stop short."""
    expect("what was told of rewinds", [word for word in told if isinstance(word, str)], breaks)
    due = 1
    for word in told:
        if isinstance(word, int):
            expect(f"a `seq` in {told}", word, due)
        due = word + 1 if isinstance(word, int) else 1
    expect(f"the last `seq` in {told}", due - 1, last_seq)


async def check_script(histories: dict[str, list[Json]], script: Json, driver: Driver) -> None:
    server = ScriptedServer(histories, script["steps"])
    await server.advance()
    waits = {"quiet_ms": NEVER_MS, "answer_ms": NEVER_MS} | script.get("waits", {})
    async with serve(server.handle, "127.0.0.1", 0, process_request=server.route, ping_interval=None) as listener:
        url = f"http://127.0.0.1:{next(iter(listener.sockets)).getsockname()[1]}"
        playing = asyncio.create_task(driver.ask("play", server=url, token="t", **waits))
        try:
            await asyncio.wait([playing, server.failure], return_when=asyncio.FIRST_COMPLETED)
        finally:
            playing.cancel()
            for socket in server.sockets:
                socket.transport.abort()
    if server.failure.done():
        server.failure.result()
    answer = playing.result()
    expect("the error", answer["error"], script.get("error"))
    if server.steps:
        raise Mismatch(f"it stopped before {server.steps[0]}")
    check_told(answer["told"], script.get("told", []), server.seq)
    if "error" not in script:
        expect("the view", answer["view"], await fold(driver, server.events, 0) if server.events else None)


def cases() -> Iterator[tuple[str, Case]]:
    histories: dict[str, list[Json]] = {}
    for name, history in json.loads((HERE / "histories.json").read_text()).items():
        histories[name] = histories.get(history.get("after"), [])[: history["events"][0]["seq"] - 1] + history["events"]
    for script in json.loads((HERE / "scripts.json").read_text()):
        yield f"script: {script['name']}", partial(check_script, histories, script)
