"""Players' latency and time-outs beside each kind of heavy reader, with the rate limits on."""

import json
import math
import statistics
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from .rig.api import call
from .rig.bystander import browse
from .rig.cued import cued
from .rig.load import ROOMS_ONLY, battles, load
from .rig.options import whole
from .rig.output import Figures, Ratio, Zero, note, print_table, print_targets
from .rig.postgres import Postgres, postgres
from .rig.process import BenchError, cpu_seconds_once_quiet, scratch
from .rig.programs import driver_binary
from .rig.seed import seed_week
from .rig.servers import Target, deepsix, wait_until_serving

USUAL_KINDS = ("replay", "watch_end", "standings", "rematch", "reviews")
KINDS = (*USUAL_KINDS, "watch_all")
MOST = 3
MOST_BESIDE_REVIEWS = 2
REVIEWS_A_SECOND = 40
"""More than a thread can make, so that its queue is never empty."""
# Ten moves a second in each keeps its players inside the default rate of commands.
MATCHES, RATE = 30, 300
# The players stand for many addresses, but have one. No reader comes near the defaults of the first two rates,
# and the last would soon leave no review to make.
SETTINGS = """[rates]
sign_ups = "100000/1s"
code_guesses = "100000/1s"
reviews = "100000/1s"
"""

LONG_RULES = {"grid": 12, "fleet": [2] * 15, "shots": "volley", "repeats": "waste"}
"""Fifteen shots in every event, which never end the battle."""
DENSE_RULES = {"grid": 12, "fleet": [4] * 15, "touching": False}
IDLE_BATTLES = 3
"""Started before every stage. Each times out five times, ten seconds apart."""
LONGEST_STAGE_S = 30
LONGEST_CLOCK_S = 45
PLAYERS = "players"
UNAVAILABLE = ("503", "unavailable")
DROPPED = ("closed", "unanswered")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=USUAL_KINDS, help="the readers to run")
    parser.add_argument("--rounds", type=whole(1, 250), default=3, help="times that each reader is run")
    parser.add_argument("--seconds", type=whole(1, LONGEST_STAGE_S), default=10, help="the length of each stage")
    parser.add_argument("--events", type=whole(5, 2000), default=1990, help="the length of the match that is read")
    parser.add_argument("--entries", type=whole(100), default=100_000, help="in the week whose standings are read")


@dataclass
class Stages:
    """All the calm stages of one kind of reader, or all the heavy ones."""

    p50_ms: dict[str, list[float]] = field(default_factory=dict)
    """By who waited, a figure for each stage. So is the next."""
    p99_ms: dict[str, list[float]] = field(default_factory=dict)
    failures: Counter[str] = field(default_factory=Counter)
    """Refusals and closed sockets, by who met them."""
    reader: Counter[str] = field(default_factory=Counter)
    """Its answers, by status or code. So is the next."""
    bystander: Counter[str] = field(default_factory=Counter)

    def add(self, who: str, p50_ms: float, p99_ms: float, failures: int) -> None:
        self.p50_ms.setdefault(who, []).append(p50_ms)
        self.p99_ms.setdefault(who, []).append(p99_ms)
        self.failures[who] += failures


@dataclass
class Trial:
    calm: Stages = field(default_factory=Stages)
    heavy: Stages = field(default_factory=Stages)
    clocks: Counter[str] = field(default_factory=Counter)
    """The idle battles' events, by kind."""


def prepare(database: Postgres, options: Namespace) -> dict[str, list[object]]:
    """Stores what the readers read, and gives each one's arguments."""
    note(f"Playing a match of {options.events:,} events, and seeding {options.entries:,} entries")
    with deepsix(database, graceful=True) as target:
        (match,) = battles(target, LONG_RULES, f"--events={options.events - 1}", "--resign")
        wanted = REVIEWS_A_SECOND * options.seconds if "reviews" in options.kinds else 0
        unreviewed = battles(target, {}, f"--count={wanted}", "--play-out")
    return {
        "replay": ["--at-once=500", "get", f"matches/{match}"],
        "watch_end": ["--at-once=200", "watch", match, options.events],
        "watch_all": ["--at-once=200", "watch", match, 0],
        "standings": ["--at-once=40", "get", seed_week(database, options.entries)],
        "rematch": ["--at-once=60", "rematch", json.dumps(DENSE_RULES)],
        "reviews": ["--at-once=40", "get", *(f"matches/{each}/analysis" for each in unreviewed)],
    }


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def run_stage(target: Target, seconds: int, stages: Stages, reader: Sequence[object], strangers: bool) -> None:
    """Adds a stage to `stages`. A calm one has no arguments for the reader."""
    driver, duration = [driver_binary(), target.port], f"--duration={seconds}s"
    with ExitStack() as stack:
        timing = stack.enter_context(cued([*driver, "strangers", duration])) if strangers else None
        reading = (
            stack.enter_context(cued(["chrt", "--idle", "0", *driver, "reader", duration, *reader])) if reader else None
        )
        # What the last reader left behind, or this one's preparations, must not spill into the stage.
        cpu_seconds_once_quiet(target.processes)
        playing = stack.enter_context(load(target, MATCHES, [RATE], seconds, *ROOMS_ONLY, warm_up_s=1))
        playing.event("measuring")
        for each in filter(None, (timing, reading)):
            each.start()
        browsing = stack.enter_context(ThreadPoolExecutor(1)).submit(browse, target, seconds)
        moves = playing.event("measured")
        # A match that fails just outside the stage shows only in the exit status.
        failures = max(int(moves["errors"]), int(playing.driver.wait() != 0))
        stages.add(PLAYERS, moves["p50_ms"], moves["p99_ms"], failures)
        for name, timed in timing.result().items() if timing else ():
            if timed["failure"]:
                note(f"Warning: the wait for the computer's {name} failed: {timed['failure']}")
            waits = timed["waits_ms"]
            stages.add(f"computer's {name}", percentile(waits, 50), percentile(waits, 99), bool(timed["failure"]))
        stages.reader.update(reading.result() if reading else {})
        stages.bystander.update(browsing.result())


def events_of(target: Target, match: str) -> list[dict[str, Any]]:
    return list(call(target, f"matches/{match}")["events"])


def wait_for_clock(target: Target, match: str) -> None:
    """Until the one that is running now has run out, since only then does it show whether it was cancelled."""
    now = time.time()
    while (last := events_of(target, match)[-1])["time"] < now * 1000 and last["kind"] not in ("ended", "resumed"):
        if time.time() > now + LONGEST_CLOCK_S:
            raise BenchError(f"a ten-second clock did not run out in {LONGEST_CLOCK_S} seconds")
        time.sleep(0.25)


def run_trial(database: Postgres, target: Target, kind: str, reader: Sequence[object], options: Namespace) -> Trial:
    trial = Trial()
    idle_battles = []
    for number in range(1, options.rounds + 1):
        note(f"{kind}: round {number} of {options.rounds}")
        database.sql("DELETE FROM reviews")
        # A new address has its whole allowance, however short the calm stage was.
        for stages, arguments in ((trial.calm, []), (trial.heavy, [f"--from=127.0.1.{number}", *reader])):
            wait_until_serving(target)
            idle_battles += battles(target, {"timer": 10}, f"--count={IDLE_BATTLES}")
            run_stage(target, options.seconds, stages, arguments, strangers=kind == "rematch")
    wait_until_serving(target)
    wait_for_clock(target, idle_battles[-1])
    trial.clocks.update(event["kind"] for match in idle_battles for event in events_of(target, match))
    return trial


def listed(answers: Counter[str]) -> str:
    return ", ".join(f"{answer}: {count:,}" for answer, count in sorted(answers.items()))


def report(trials: dict[str, Trial]) -> Figures:
    waits: dict[str, Figures] = {}
    outcomes: dict[str, dict[str, float | str]] = {}
    targets: dict[str, Ratio | Zero] = {}
    for kind, trial in trials.items():
        calm, heavy = trial.calm, trial.heavy
        failures, bystander = calm.failures + heavy.failures, calm.bystander + heavy.bystander
        fault = "" if heavy.reader["ok"] or heavy.reader["200"] else "the reader was never served"
        for who in calm.p99_ms:
            row = waits[f"{kind}: {who}"] = {
                "calm p50 ms": statistics.median(calm.p50_ms[who]),
                "calm p99 ms": statistics.median(calm.p99_ms[who]),
                "p50 ms": statistics.median(heavy.p50_ms[who]),
                "p99 ms": statistics.median(heavy.p99_ms[who]),
                "worst round's p99 ms": max(heavy.p99_ms[who]),
                "failures": failures[who],
            }
            name = kind if who == PLAYERS else f"{kind}_{who.split()[-1]}"
            most = MOST_BESIDE_REVIEWS if kind == "reviews" else MOST
            targets[f"{name}_p99"] = Ratio(row["p99 ms"], row["calm p99 ms"], most, fault)
        outcomes[kind] = {
            "its answers": listed(heavy.reader),
            "the bystander's": listed(bystander),
            **{event: trial.clocks[event] for event in ("timed_out", "resumed")},
        }
        answers = heavy.reader + bystander
        targets[f"{kind}_resumed"] = Zero(trial.clocks["resumed"])
        targets[f"{kind}_503"] = Zero(sum(answers[answer] for answer in UNAVAILABLE))
        targets[f"{kind}_dropped"] = Zero(failures.total() + sum(answers[answer] for answer in DROPPED))
    print_table("reader: who waits", waits)
    print_table("reader", outcomes)
    return print_targets(targets)


def run(options: Namespace) -> Figures:
    trials = {}
    with postgres() as database, scratch() as folder:
        readers = prepare(database, options)
        settings = folder / "deepsix.toml"
        settings.write_text(SETTINGS)
        for kind in options.kinds:
            with deepsix(database, f"--config={settings}", rate_limits=True, graceful=True) as target:
                trials[kind] = run_trial(database, target, kind, readers[kind], options)
    return report(trials)
