"""Drivers that get ready, start on a cue, and end with a line of JSON."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .process import BenchError


class Cued:
    def __init__(self, driver: "subprocess.Popen[str]") -> None:
        self.driver = driver

    def line(self) -> str:
        for line in self.driver.stdout or ():
            return str(line)
        raise BenchError("the driver stopped early")

    def start(self) -> None:
        print(file=self.driver.stdin, flush=True)

    def result(self) -> dict[str, Any]:
        return dict(json.loads(self.line()))


@contextmanager
def cued(command: Sequence[object]) -> Iterator[Cued]:
    """Enters once the driver is ready. Leaving the block stops it where it is."""
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver:
        try:
            ready = Cued(driver)
            ready.line()
            yield ready
        finally:
            driver.kill()
