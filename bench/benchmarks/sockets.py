"""What idle sockets cost the database, at 1,000 and at 10,000."""

import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial

from .rig.cued import cued
from .rig.options import BASELINE, CURRENT, add_baseline, binaries, whole
from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.process import cpu_seconds
from .rig.programs import driver_binary
from .rig.servers import Target, deepsix_cluster, deepsix_on_postgres

SIZES = (1_000, 10_000)
CASES = {"lone": partial(deepsix_on_postgres), "cluster": partial(deepsix_cluster, nodes=2)}
DATABASE, SERVERS = "Postgres's CPU ms a second", "the servers'"
# The checks that follow the sign-ins are over by then.
SETTLING_S = 15
MOST = 2


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=whole(1), default=120, help="how long the idle servers are measured")
    add_baseline(parser)


def cpu_ms(target: Target) -> Figures:
    return {DATABASE: cpu_seconds(target.backing[:1]) * 1000, SERVERS: cpu_seconds(target.servers) * 1000}


def run(options: Namespace) -> Figures:
    with ExitStack() as stack:
        targets, drivers = {}, []
        for name, binary in binaries(options).items():
            for case, start in CASES.items():
                for size in SIZES:
                    note(f"Opening {size:,} sockets: {name}, {case}")
                    target = targets[name, case, size] = stack.enter_context(start(binary))
                    address = f"127.0.3.{len(targets)}"
                    command = [driver_binary(), target.port, "idlers", f"--sockets={size}", f"--from={address}"]
                    drivers.append(stack.enter_context(cued(command)))
        # All are measured in the same stretch, so that whatever else the machine does falls on them alike.
        time.sleep(SETTLING_S)
        before = {key: cpu_ms(target) for key, target in targets.items()}
        time.sleep(options.seconds)
        rows = {
            key: {column: (spent - before[key][column]) / options.seconds for column, spent in cpu_ms(target).items()}
            for key, target in targets.items()
        }
        for driver in drivers:
            driver.start()
            driver.result()

    def growth(name: str) -> dict[str, Ratio]:
        few, many = SIZES
        return {case: Ratio(rows[name, case, many][DATABASE], rows[name, case, few][DATABASE], MOST) for case in CASES}

    print_table("sockets", {f"{name}, {case}, {size:,}": row for (name, case, size), row in rows.items()})
    return print_targets(growth(CURRENT), growth(BASELINE) if options.baseline else None)
