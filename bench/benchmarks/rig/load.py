"""Running a driver against a target, and sampling both while each stage is measured."""

import json
import math
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .output import note
from .process import BenchError, Process, output_of
from .programs import driver_binary
from .servers import Target

USUAL_MIX = ("--ranked=1", "--casual=9")
ROOMS_ONLY = ("--ranked=0",)


@dataclass(frozen=True)
class Stage:
    moves: float
    moves_per_second: float
    p50_ms: float
    p99_ms: float
    errors: float
    server_us: float
    """CPU a move, as are the next two."""
    backing_us: float
    driver_us: float
    memory_kib: float
    """The servers', at the stage's end."""
    backing_memory_kib: float

    @property
    def cpu_us(self) -> float:
        return self.server_us + self.backing_us


class Load:
    def __init__(self, target: Target, driver: "subprocess.Popen[str]") -> None:
        self.target = target
        self.driver = driver

    def stage(self) -> Stage:
        """Waits for the next stage to be measured."""
        self.event("measuring")
        before, began = self._cpu_seconds(), time.monotonic()
        report = self.event("measured")
        after = self._cpu_seconds()
        if not math.isclose(time.monotonic() - began, report["seconds"], rel_tol=0.05):
            note("Warning: CPU time was sampled out of step with the stage, so CPU a move is off")
        if not report["moves"]:
            raise BenchError("the server answered no move")
        if report["errors"]:
            note(f"Warning: {report['errors']} matches failed")
        server, backing, driver = (
            (end - start) * 1e6 / report["moves"] for start, end in zip(before, after, strict=True)
        )
        return Stage(
            **{key: report[key] for key in ("moves", "moves_per_second", "p50_ms", "p99_ms", "errors")},
            server_us=server,
            backing_us=backing,
            driver_us=driver,
            memory_kib=self.target.memory_kib(),
            backing_memory_kib=sum(process.memory_kib() for process in self.target.backing),
        )

    def event(self, name: str) -> dict[str, float]:
        for line in self.driver.stdout or ():
            fields = json.loads(line)
            if fields["event"] == name:
                return dict(fields)
        raise BenchError("the driver stopped early")

    def finish(self) -> None:
        """Waits while the driver resigns its matches."""
        if self.driver.wait() != 0:
            raise BenchError("the driver failed")

    def _cpu_seconds(self) -> list[float]:
        groups = (self.target.servers, self.target.backing, [Process(self.driver.pid)])
        return [sum(process.cpu_seconds() for process in group) for group in groups]


@contextmanager
def load(
    target: Target, matches: int, rates: Sequence[int | str], seconds: int, *flags: str, warm_up_s: int = 2
) -> Iterator[Load]:
    """Starts a stage for each rate. Leaving the block stops the driver where it is."""
    plan = [f"--matches={matches}", f"--duration={seconds}s", f"--warm-up={warm_up_s}s"]
    command = [*map(str, target.driver), "--json", *plan, *(f"--rate={rate}" for rate in rates), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        try:
            yield Load(target, driver)
        finally:
            driver.kill()


def one_stage(target: Target, matches: int, rate: int | str, seconds: int, *flags: str, warm_up_s: int = 2) -> Stage:
    with load(target, matches, [rate], seconds, *flags, warm_up_s=warm_up_s) as running:
        return running.stage()


def battles(target: Target, rules: Mapping[str, object], *flags: str) -> list[str]:
    """Has guests start battles and leave them, and gives their ids. The driver's `battles --help` lists the flags."""
    return output_of([driver_binary(), target.port, "battles", f"--rules={json.dumps(rules)}", *flags]).split()
