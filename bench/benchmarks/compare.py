"""Deepsix, Colyseus and boardgame.io on the same work, in turn and repeated."""

import statistics
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from . import storage
from .rig import machine
from .rig.chart import bar_charts
from .rig.load import USUAL_MIX, load
from .rig.output import Figures, figure, note, print_table, ratio
from .rig.process import ROOT
from .rig.programs import driver_binary, install_peers
from .rig.servers import Target, deepsix_on_postgres, deepsix_on_sqlite, peer

DEEPSIX = "Deepsix, Postgres"
COLYSEUS = ("Colyseus, pings on", "Colyseus, pings off")
BOARDGAME = "boardgame.io"
CONTENDERS: dict[str, Callable[[], AbstractContextManager[Target]]] = {
    DEEPSIX: deepsix_on_postgres,
    COLYSEUS[0]: lambda: peer("colyseus"),
    COLYSEUS[1]: lambda: peer("colyseus", "--no-pings"),
    "Deepsix, Postgres +2 ms": lambda: deepsix_on_postgres(commit_delay_ms=2),
    "Deepsix, SQLite": deepsix_on_sqlite,
    BOARDGAME: lambda: peer("boardgame"),
}

THROUGHPUT, CPU, P99, MEMORY = "saturated moves/s", "CPU µs a move", "p99 ms", "KiB a match"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="one round of Deepsix on Postgres and Colyseus alone")
    parser.add_argument("--rounds", type=int, default=2, help="times that each server is run")
    parser.add_argument("--matches", type=int, default=5000, help="live matches")
    parser.add_argument("--rate", type=int, default=5000, help="moves a second in the paced stage")
    parser.add_argument("--seconds", type=int, default=6, help="the length of each measured stage")
    parser.add_argument("--chart", type=Path, default=ROOT / "target/bench/compare.svg", help="where the chart goes")


def measure(name: str, options: Namespace) -> Figures:
    mix = USUAL_MIX if name.startswith("Deepsix") else ()
    with CONTENDERS[name]() as target:
        idle_kib = target.memory_kib()
        idle_backing_kib = sum(process.memory_kib() for process in target.backing)
        with load(target, options.matches, [options.rate, "max"], options.seconds, *mix) as running:
            paced, flat_out = running.stage(), running.stage()
    return {
        THROUGHPUT: flat_out.moves_per_second,
        CPU: paced.cpu_us,
        P99: paced.p99_ms,
        MEMORY: (paced.memory_kib - idle_kib) / options.matches,
        "paced moves/s": paced.moves_per_second,
        "p50 ms": paced.p50_ms,
        "database µs": paced.backing_us,
        "database KiB": (paced.backing_memory_kib - idle_backing_kib) / options.matches,
        "driver µs": paced.driver_us,
        "saturated µs": flat_out.cpu_us,
        "saturated driver µs": flat_out.driver_us,
        "errors": paced.errors + flat_out.errors,
    }


def with_range(values: list[float]) -> str:
    spread = f" ({figure(min(values))} to {figure(max(values))})" if len(values) > 1 else ""
    return figure(statistics.median(values)) + spread


def report(rounds: dict[str, list[Figures]], options: Namespace) -> dict[str, Figures]:
    """Prints the tables, draws the chart, and gives each server's medians."""
    samples = {name: {key: [each[key] for each in runs] for key in runs[0]} for name, runs in rounds.items()}
    medians = {name: {key: statistics.median(row[key]) for key in row} for name, row in samples.items()}
    headline = (THROUGHPUT, CPU, P99, MEMORY)
    print(f"{options.matches:,} matches, paced at {options.rate:,} moves/s. {machine.describe()}.\n")
    print_table("server", {name: {key: with_range(row[key]) for key in headline} for name, row in samples.items()})
    details = {name: {key: row[key] for key in row if key not in headline} for name, row in medians.items()}
    print_table("server", {name: {**row, "errors": sum(samples[name]["errors"])} for name, row in details.items()})
    titles = {
        THROUGHPUT: "Moves a second, flat out (more is better)",
        CPU: f"CPU µs a move at {options.rate:,}/s, database included",
        P99: f"p99 latency in ms at {options.rate:,}/s",
        MEMORY: f"Server KiB a live match, at {options.matches:,} matches",
    }
    panels = {
        title: {name: medians[name][key] for name in sorted(medians, key=by_kind)} for key, title in titles.items()
    }
    options.chart.parent.mkdir(parents=True, exist_ok=True)
    options.chart.write_text(bar_charts(panels, highlight="Deepsix"), encoding="utf-8")
    note(f"The chart is {options.chart}")
    return medians


def by_kind(name: str) -> bool:
    return not name.startswith("Deepsix")


def run(options: Namespace) -> Figures:
    driver_binary()
    install_peers()
    rounds: dict[str, list[Figures]] = {name: [] for name in ([DEEPSIX, *COLYSEUS] if options.quick else CONTENDERS)}
    for number in range(1 if options.quick else options.rounds):
        for name, runs in rounds.items():
            runs.append(measure(name, options))
            summary = ", ".join(f"{key} {figure(runs[-1][key])}" for key in (THROUGHPUT, CPU, P99, MEMORY))
            note(f"Round {number + 1}, {name}: {summary}")
    medians = report(rounds, options)
    ours, theirs = medians[DEEPSIX], [medians[name] for name in COLYSEUS]
    if not options.quick:
        storage.run(Namespace(matches=min(options.matches, storage.MATCHES)))
        print(f"Over {BOARDGAME}: throughput {figure(ratio(ours[THROUGHPUT], medians[BOARDGAME][THROUGHPUT]))}\n")
    print("Deepsix on Postgres over Colyseus, whose better result is taken for each measure:")
    return {
        "throughput": ratio(ours[THROUGHPUT], max(row[THROUGHPUT] for row in theirs)),
        "cpu": ratio(ours[CPU], min(row[CPU] for row in theirs)),
        "p99": ratio(ours[P99], min(row[P99] for row in theirs)),
        "memory": ratio(ours[MEMORY], min(row[MEMORY] for row in theirs)),
    }
