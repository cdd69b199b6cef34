"""People's latency while the hard computer thinks flat out in many other battles."""

import json
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor

from .rig.load import ROOMS_ONLY, Stage, load
from .rig.output import Figures, note, print_table, ratio
from .rig.process import BenchError, output_of
from .rig.programs import driver_binary
from .rig.servers import deepsix_on_postgres

WARM_UP_S = 3


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--battles", type=int, default=200, help="battles against the computer")
    parser.add_argument("--matches", type=int, default=500, help="live matches between people")
    parser.add_argument("--rate", type=int, default=1000, help="their moves a second")
    parser.add_argument("--seconds", type=int, default=10, help="the length of each of the three stages")


def row(stage: Stage, seconds: int, computer_moves_per_second: float) -> Figures:
    return {
        "people's moves/s": stage.moves_per_second,
        "p50 ms": stage.p50_ms,
        "p99 ms": stage.p99_ms,
        "computer's moves/s": computer_moves_per_second,
        "server's cores": stage.server_us * stage.moves / seconds / 1e6,
    }


def run(options: Namespace) -> Figures:
    driver = driver_binary()
    seconds, playing_s = options.seconds, WARM_UP_S + options.seconds
    with (
        deepsix_on_postgres() as target,
        load(target, options.matches, [options.rate] * 3, seconds, *ROOMS_ONLY, warm_up_s=WARM_UP_S) as running,
        ThreadPoolExecutor() as background,
    ):
        note("A quiet stage")
        rows = {"none": row(running.stage(), seconds, 0)}
        # The battles' moves alone fill the machine. The easy computer hardly thinks, so it shows what they cost.
        for level, flags in (("easy", []), ("hard", ["--hard"])):
            note(f"A stage beside {options.battles} battles against the {level} computer")
            plan = [f"--duration={playing_s}s", f"--battles={options.battles}", *flags]
            battles = background.submit(output_of, [driver, target.port, "computers", *plan])
            stage = running.stage()
            thoughts = json.loads(battles.result())["computer_moves"]
            if not thoughts:
                raise BenchError("the computer made no move")
            rows[level] = row(stage, seconds, thoughts / playing_s)
        running.finish()
    print_table("computer", rows)
    p99 = {level: figures["p99 ms"] for level, figures in rows.items()}
    return {"hard_over_easy": ratio(p99["hard"], p99["easy"]), "hard_over_none": ratio(p99["hard"], p99["none"])}
