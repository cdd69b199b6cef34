"""A page of the leaderboard with the caller's own rank, among a million, and the end of their season."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing

from .rig.api import connect, fetch
from .rig.options import whole
from .rig.output import Figures, note, print_table
from .rig.process import BenchError, cpu_seconds_once_quiet, output_of
from .rig.programs import deepsix_binary
from .rig.seed import seed_ladder
from .rig.servers import STORES, deepsix

SAMPLES = 500
ROUTE = "leaderboards/classic"
YEAR = {"Postgres": "interval '1 year'", "SQLite": str(365 * 86_400_000)}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", type=whole(1000), default=1_000_000, help="established players")


def measure(store: str, size: int) -> Figures:
    note(f"Seeding {size:,} players on {store}")
    with STORES[store]() as database:
        token = seed_ladder(database, size, YEAR[store])
        expected = 1 + int(database.sql("SELECT count(*) FROM ratings WHERE rating >= 1500.105"))
        with deepsix(database) as target, closing(connect(target)) as connection:
            cpu_seconds_once_quiet(target.processes)
            note("Measuring")
            without = [fetch(connection, ROUTE)[1] for _ in range(SAMPLES)]
            answers = [fetch(connection, ROUTE, token=token) for _ in range(SAMPLES)]
            if wrong := {body["you"]["rank"] for body, _ in answers} - {expected}:
                raise BenchError(f"the caller's rank is {expected}, and was given as {wrong}")
            start = time.monotonic()
            output_of([deepsix_binary(), "admin", "end-season", "--database-url", database.url])
            freezing_s = time.monotonic() - start
    times_ms = [ms for _, ms in answers]
    return {
        "page ms": statistics.median(without),
        "with rank ms": statistics.median(times_ms),
        "with rank p99 ms": statistics.quantiles(times_ms, n=100)[-1],
        "freezing s": freezing_s,
    }


def run(options: Namespace) -> Figures:
    rows = {store: measure(store, options.size) for store in STORES}
    print_table(f"{options.size:,} players", rows)
    return {f"{store.lower()}_rank_ms": row["with rank ms"] for store, row in rows.items()}
