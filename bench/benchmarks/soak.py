"""Memory over 15 minutes of matches, guests and sockets coming and going, and the idle CPU afterwards."""

import statistics
import time
from argparse import ArgumentParser, Namespace

from .rig.load import USUAL_MIX, load
from .rig.output import Figures, note, print_table, ratio
from .rig.servers import Target, deepsix_on_postgres

STAGES = 15
SETTLING_S = 5


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=int, default=900, help="the length of the soak")
    parser.add_argument("--matches", type=int, default=1000, help="live matches")
    parser.add_argument("--rate", type=int, default=3000, help="moves a second")
    parser.add_argument("--idle-seconds", type=int, default=10, help="how long the idle server is measured")


def idle_percent(target: Target, seconds: int) -> list[float]:
    """Of one core: the server's, then its database's."""
    processes = target.processes
    before = [process.cpu_seconds() for process in processes]
    time.sleep(seconds)
    return [100 * (process.cpu_seconds() - start) / seconds for process, start in zip(processes, before, strict=True)]


def run(options: Namespace) -> Figures:
    stage_s = max(1, options.seconds // STAGES)
    rows: dict[str, Figures] = {}
    with deepsix_on_postgres() as target:
        rates = [options.rate] * STAGES
        with load(target, options.matches, rates, stage_s, "--churn", *USUAL_MIX, warm_up_s=0) as running:
            for number in range(1, STAGES + 1):
                stage = running.stage()
                note(f"Stage {number} of {STAGES}: {stage.memory_kib:,} KiB, p99 {stage.p99_ms} ms")
                rows[str(number * stage_s)] = {
                    "moves/s": stage.moves_per_second,
                    "p99 ms": stage.p99_ms,
                    "CPU µs a move": stage.cpu_us,
                    "server KiB": stage.memory_kib,
                    "errors": stage.errors,
                }
            print_table("seconds", rows)
            running.finish()
        time.sleep(SETTLING_S)
        server, database = idle_percent(target, options.idle_seconds)
        idle_kib = target.memory_kib()
    memory, third = [row["server KiB"] for row in rows.values()], STAGES // 3
    return {
        "memory": ratio(statistics.mean(memory[-third:]), statistics.mean(memory[third:-third])),
        "idle_kib": idle_kib,
        "idle_cpu_percent": server,
        "idle_postgres_cpu_percent": database,
    }
