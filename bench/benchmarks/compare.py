"""Deepsix, Colyseus and boardgame.io on the same work, in turn and repeated."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from . import storage
from .rig import machine
from .rig.chart import bar_charts
from .rig.load import USUAL_MIX, load
from .rig.options import BASELINE, CURRENT, add_baseline, binaries, whole
from .rig.output import Figures, Ratio, figure, medians, note, print_table, print_targets, with_range
from .rig.process import ROOT
from .rig.programs import driver_binary, install_peers
from .rig.servers import Target, deepsix_on_postgres, deepsix_on_sqlite, peer

Start = Callable[[], AbstractContextManager[Target]]

COLYSEUS = ("Colyseus, pings on", "Colyseus, pings off")
THROUGHPUT, CPU, P99, MEMORY = "saturated moves/s", "CPU µs a move", "p99 ms", "KiB a match"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="one round of Deepsix on Postgres and Colyseus alone")
    parser.add_argument("--rounds", type=whole(1), default=2, help="times that each server is run")
    parser.add_argument("--matches", type=int, default=5000, help="live matches")
    parser.add_argument("--rate", type=int, default=5000, help="moves a second in the paced stage")
    parser.add_argument("--seconds", type=int, default=6, help="the length of each measured stage")
    parser.add_argument("--chart", type=Path, default=ROOT / "target/bench/compare.svg", help="where the chart goes")
    add_baseline(parser)


def contenders(options: Namespace) -> dict[str, Start]:
    """In the order that they run, which keeps those that are compared close in time."""
    ours = binaries(options).items()
    quick: dict[str, Start] = {
        **{f"{name}, Postgres": partial(deepsix_on_postgres, binary) for name, binary in ours},
        COLYSEUS[0]: partial(peer, "colyseus"),
        COLYSEUS[1]: partial(peer, "colyseus", "--no-pings"),
    }
    others: dict[str, Start] = {
        **{f"{name}, SQLite": partial(deepsix_on_sqlite, binary) for name, binary in ours},
        **{f"{name}, Postgres +2 ms": partial(deepsix_on_postgres, binary, 2) for name, binary in ours},
        "boardgame.io": partial(peer, "boardgame"),
    }
    return quick if options.quick else quick | others


def is_peer(name: str) -> bool:
    return not name.startswith((CURRENT, BASELINE))


def measure(name: str, start: Start, options: Namespace) -> Figures:
    mix = () if is_peer(name) else USUAL_MIX
    with start() as target:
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


def report(rounds: dict[str, list[Figures]], options: Namespace) -> None:
    """Prints the tables, and draws the chart."""
    headline = (THROUGHPUT, CPU, P99, MEMORY)
    ranges, details = {}, {}
    for name in sorted(rounds, key=is_peer):
        ranges[name] = {key: with_range([each[key] for each in rounds[name]]) for key in headline}
        details[name] = {key: median for key, median in medians(rounds[name]).items() if key not in headline}
        details[name]["errors"] = sum(each["errors"] for each in rounds[name])
    print(f"{options.matches:,} matches, paced at {options.rate:,} moves/s. {machine.describe()}.\n")
    print_table("server", ranges)
    print_table("server", details)
    titles = {
        THROUGHPUT: "Moves a second, flat out (more is better)",
        CPU: f"CPU µs a move at {options.rate:,}/s, database included",
        P99: f"p99 latency in ms at {options.rate:,}/s",
        MEMORY: f"Server KiB a live match, at {options.matches:,} matches",
    }
    panels = {title: {name: medians(rounds[name])[key] for name in ranges} for key, title in titles.items()}
    options.chart.parent.mkdir(parents=True, exist_ok=True)
    options.chart.write_text(bar_charts(panels, highlight=CURRENT), encoding="utf-8")
    note(f"The chart is {options.chart}")


def over_colyseus(name: str, results: dict[str, Figures]) -> dict[str, Ratio]:
    ours, theirs = results[f"{name}, Postgres"], [results[each] for each in COLYSEUS]
    throughput = max(row[THROUGHPUT] for row in theirs)
    targets = {
        "throughput": Ratio(ours[THROUGHPUT], throughput, least=1.7),
        "cpu": Ratio(ours[CPU], min(row[CPU] for row in theirs), most=0.85),
        "p99": Ratio(ours[P99], min(row[P99] for row in theirs), most=0.8),
        "memory": Ratio(ours[MEMORY], min(row[MEMORY] for row in theirs), most=0.5),
    }
    if on_sqlite := results.get(f"{name}, SQLite"):
        targets["sqlite_throughput"] = Ratio(on_sqlite[THROUGHPUT], throughput, least=1.2)
    return targets


def run(options: Namespace) -> Figures:
    driver_binary()
    install_peers()
    starts = contenders(options)
    rounds: dict[str, list[Figures]] = {name: [] for name in starts}
    for number in range(1 if options.quick else options.rounds):
        for name, runs in rounds.items():
            runs.append(measure(name, starts[name], options))
            summary = ", ".join(f"{key} {figure(runs[-1][key])}" for key in (THROUGHPUT, CPU, P99, MEMORY))
            note(f"Round {number + 1}, {name}: {summary}")
    report(rounds, options)
    if not options.quick:
        storage.run(Namespace(matches=min(options.matches, storage.MATCHES)))
    results = {name: medians(runs) for name, runs in rounds.items()}
    print("Deepsix over Colyseus, whose better result is taken for each measure:\n")
    return print_targets(over_colyseus(CURRENT, results), options.baseline and over_colyseus(BASELINE, results))
