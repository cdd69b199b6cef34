"""Idle CPU and memory with 100,000 battles of days, and with none."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from .rig.idling import stand_idle, without_autovacuum
from .rig.options import whole
from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.seed import seed_idle_matches
from .rig.servers import STORES, deepsix

CPU, MEMORY = "idle CPU ms a second", "memory MiB"
MOST = 1.5


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=whole(2), default=100_000, help="battles of days")
    parser.add_argument("--seconds", type=whole(1), default=30, help="how long the idle servers are measured")


def run(options: Namespace) -> Figures:
    with ExitStack() as stack:
        sizes = (0, options.matches)
        cases = {(store, size): (stack.enter_context(new()), size) for store, new in STORES.items() for size in sizes}
        for (store, size), (database, _) in cases.items():
            note(f"Seeding {size:,} battles on {store}")
            without_autovacuum(database)
            if size:
                seed_idle_matches(database, size, "--days=3")
            else:
                # So that no measured server has had to migrate.
                with deepsix(database, graceful=True):
                    pass
        note("Standing idle")
        idle = stand_idle(cases, options.seconds)

    rows = {key: {CPU: each.cpu_ms, MEMORY: each.memory_kib / 1024} for key, each in idle.items()}
    print_table("battles of days", {f"{store}, {size:,}": row for (store, size), row in rows.items()})
    return print_targets(
        {
            f"{store.lower()}_{name}": Ratio(rows[store, options.matches][column], rows[store, 0][column], MOST)
            for store in STORES
            for name, column in (("cpu", CPU), ("memory", MEMORY))
        }
    )
