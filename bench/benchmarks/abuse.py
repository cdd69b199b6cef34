"""Ordinary matches while one client floods and another stops reading, with the rate limits on."""

import json
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor

from .rig.load import ROOMS_ONLY, Stage, load
from .rig.output import Figures, note, print_table, ratio
from .rig.postgres import postgres
from .rig.process import output_of
from .rig.programs import driver_binary
from .rig.servers import deepsix

# Ten moves a second in each keeps its players inside the default rate of commands.
MATCHES, RATE = 10, 100
WARM_UP_S = 2


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=int, default=12, help="the length of each of the three stages")


def row(stage: Stage) -> Figures:
    return {"moves": stage.moves, "p50 ms": stage.p50_ms, "p99 ms": stage.p99_ms, "server KiB": stage.memory_kib}


def run(options: Namespace) -> Figures:
    driver = driver_binary()
    with (
        postgres() as database,
        deepsix(database, rate_limits=True) as target,
        load(target, MATCHES, [RATE] * 3, options.seconds, *ROOMS_ONLY, warm_up_s=WARM_UP_S) as running,
        ThreadPoolExecutor() as background,
    ):
        note("A quiet stage")
        quiet = running.stage()
        note("Two stages with the bad clients")
        longest = database.sql("SELECT id FROM matches ORDER BY last_seq DESC NULLS LAST LIMIT 1")
        duration = f"--duration={2 * (WARM_UP_S + options.seconds)}s"
        command = [driver, target.port, "nuisance", duration, f"--watch={longest}"]
        nuisance = background.submit(output_of, command)
        early, late = running.stage(), running.stage()
        running.finish()
        counts = json.loads(nuisance.result())
    if not counts["sleeper"]["times_closed"]:
        note("Warning: the client that doesn't read was never closed, so its buffers may not have filled")
    print_table("stage", {"quiet": row(quiet), "abused": row(early), "still abused": row(late)})
    print_table("bad client", counts)
    return {
        "p99": ratio(max(early.p99_ms, late.p99_ms), quiet.p99_ms),
        "memory": ratio(late.memory_kib, early.memory_kib),
    }
