"""The players' latency with and without 1,000 people on the home page."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import ExitStack

from .rig.api import call
from .rig.cued import cued
from .rig.load import load
from .rig.options import whole
from .rig.output import Figures, Ratio, Zero, medians, note, print_table, print_targets
from .rig.process import BenchError, cpu_seconds_once_quiet
from .rig.programs import driver_binary
from .rig.servers import Target, deepsix_on_postgres

MATCHES, RATE = 30, 300
# Ten ranked matches fill the lobby's list.
MIX = ("--ranked=40",)
MOST = 2


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--people", type=whole(1, 10_000), default=1000, help="on the home page")
    parser.add_argument("--rounds", type=whole(1), default=5, help="times that each case is run")
    parser.add_argument("--seconds", type=whole(5, 60), default=15, help="the length of each stage")


def run_stage(target: Target, people: int, seconds: int, answers: Counter[str]) -> Figures:
    """Adds the visitors' answers to `answers`."""
    driver = [driver_binary(), target.port, "visitors", f"--people={people}", f"--duration={seconds}s"]
    with ExitStack() as stack:
        # Real visitors have machines of their own.
        visitors = stack.enter_context(cued(["chrt", "--idle", "0", *driver])) if people else None
        cpu_seconds_once_quiet(target.processes)
        playing = stack.enter_context(load(target, MATCHES, [RATE], seconds, *MIX))
        playing.event("measuring")
        if visitors:
            visitors.start()
        lobby = call(target, "lobby")
        if lobby["online"] < people or not lobby["matches"]:
            raise BenchError("the lobby does not show the visitors and the ranked matches")
        moves = playing.event("measured")
        playing.finish()
        answers.update(visitors.result() if visitors else {})
    return {"p50 ms": moves["p50_ms"], "p99 ms": moves["p99_ms"]}


def run(options: Namespace) -> Figures:
    stages: dict[int, list[Figures]] = {0: [], options.people: []}
    answers: Counter[str] = Counter()
    with deepsix_on_postgres() as target:
        for number in range(1, options.rounds + 1):
            note(f"Round {number} of {options.rounds}")
            for people, measured in stages.items():
                measured.append(run_stage(target, people, options.seconds, answers))

    rows = {
        people: medians(measured) | {"worst round's p99 ms": max(stage["p99 ms"] for stage in measured)}
        for people, measured in stages.items()
    }
    print_table("on the home page", {f"{people:,}": row for people, row in rows.items()})
    note(f"The visitors' answers: {dict(answers)}")
    return print_targets(
        {
            "p99": Ratio(rows[options.people]["p99 ms"], rows[0]["p99 ms"], MOST),
            "unserved": Zero(answers.total() - answers["200"]),
        }
    )
