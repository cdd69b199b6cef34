"""What all cases share: the driver that they question, and how they fail."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from typing import Any, Self

Json = dict[str, Any]

MATCH = "3f2b8c1e-5a47-4d09-9e61-7c0a2b4d6f88"
PLAYERS = [
    {"id": f"00000000-0000-4000-8000-00000000000{seat + 1}", "name": name, "guest": False, "bot": True}
    for seat, name in enumerate(["zero", "one"])
]
START = 1_798_200_000_000


class Mismatch(Exception):
    pass


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise Mismatch(f"{what} is {json.dumps(got)}, not {json.dumps(wanted)}")


class Driver:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @classmethod
    async def start(cls, command: list[str]) -> Self:
        pipe = asyncio.subprocess.PIPE
        return cls(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))

    async def ask(self, op: str, **fields: object) -> Json:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps({"op": op, **fields}).encode() + b"\n")
        line = await self._process.stdout.readline()
        if not line:
            raise Mismatch("the driver has stopped")
        answer: Json = json.loads(line)
        return answer

    async def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()


Case = Callable[[Driver], Awaitable[None]]
