"""What servers cost while nothing happens in their live matches."""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TypeVar

from .postgres import Postgres
from .process import BenchError, cpu_seconds, cpu_seconds_once_quiet
from .servers import Database, deepsix

Key = TypeVar("Key")


@dataclass(frozen=True)
class Idle:
    cpu_ms: float
    """A second, with the database's."""
    memory_kib: int
    """The server's, at the end."""


def without_autovacuum(database: Database) -> None:
    """It would clear up after the seeding or an adoption at a moment of its own. `tidy` does that instead."""
    if isinstance(database, Postgres):
        database.sql("ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()")


def stand_idle(cases: Mapping[Key, tuple[Database, int]], seconds: int) -> dict[Key, Idle]:
    """Starts a server on each database, which has that many live matches.

    All are measured in the same stretch, so that whatever else the machine does falls on them alike.
    """
    with ExitStack() as stack:
        targets = {key: stack.enter_context(deepsix(database)) for key, (database, _) in cases.items()}
        for key, (database, _) in cases.items():
            cpu_seconds_once_quiet(targets[key].processes)
            database.tidy()
        cpu_seconds_once_quiet([process for target in targets.values() for process in target.processes])
        before = {key: cpu_seconds(target.processes) for key, target in targets.items()}
        time.sleep(seconds)
        idle = {
            key: Idle((cpu_seconds(target.processes) - before[key]) * 1000 / seconds, target.memory_kib())
            for key, target in targets.items()
        }
        for database, size in cases.values():
            if int(database.sql("SELECT count(*) FROM live_matches WHERE owner IN (SELECT id FROM nodes)")) != size:
                raise BenchError(f"a server did not keep all {size:,} matches live")
        return idle
