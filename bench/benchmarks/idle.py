"""CPU to start and to stand idle, from 5,000 to 50,000 live matches in which nothing happens."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from .rig.idling import stand_idle, without_autovacuum
from .rig.options import whole
from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.process import BenchError, cpu_seconds_once_quiet
from .rig.seed import seed_idle_matches
from .rig.servers import STORES, Database, deepsix, processes_of

START, IDLE = "CPU s to start", "idle CPU ms a second"
TARGETS = {"start": (START, 12), "idle": (IDLE, 1.5)}
ORPHANS = "SELECT count(*) FROM live_matches WHERE owner NOT IN (SELECT id FROM nodes)"
LONGEST_ADOPTION_S = 120


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=whole(2), default=5000, help="the smaller size; the larger is ten times it")
    parser.add_argument("--starts", type=whole(1), default=3, help="times that each server is started")
    parser.add_argument("--seconds", type=whole(1), default=20, help="how long the idle servers are measured")


def start_up_cpu_s(database: Database) -> float:
    database.tidy()
    before = cpu_seconds_once_quiet(processes_of(database))
    with deepsix(database, graceful=True) as target:
        deadline = time.monotonic() + LONGEST_ADOPTION_S
        while time.monotonic() < deadline:
            after = cpu_seconds_once_quiet(target.processes)
            if database.sql(ORPHANS) == "0":
                return after - before
    raise BenchError(f"the matches were not all adopted in {LONGEST_ADOPTION_S} seconds")


def run(options: Namespace) -> Figures:
    sizes = (options.matches, 10 * options.matches)
    with ExitStack() as stack:
        databases = {(store, size): stack.enter_context(new()) for store, new in STORES.items() for size in sizes}
        for (store, size), database in databases.items():
            note(f"Seeding {size:,} matches on {store}")
            without_autovacuum(database)
            seed_idle_matches(database, size)

        note("Restarting")
        starts = [{key: start_up_cpu_s(database) for key, database in databases.items()} for _ in range(options.starts)]

        note("Standing idle")
        idle = stand_idle({key: (database, key[1]) for key, database in databases.items()}, options.seconds)

    rows = {key: {START: statistics.median(each[key] for each in starts), IDLE: idle[key].cpu_ms} for key in databases}
    print_table("idle matches", {f"{store}, {size:,}": row for (store, size), row in rows.items()})
    return print_targets(
        {
            f"{store.lower()}_{name}": Ratio(rows[store, sizes[1]][column], rows[store, sizes[0]][column], most)
            for store in STORES
            for name, (column, most) in TARGETS.items()
        }
    )
