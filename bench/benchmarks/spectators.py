"""The players' latency in one match, with and without 2,000 spectators."""

from argparse import ArgumentParser, Namespace

from .rig.load import ROOMS_ONLY, load
from .rig.output import Figures, note, print_table, ratio
from .rig.servers import deepsix_on_postgres


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--spectators", type=int, default=2000, help="sockets that watch the match")
    parser.add_argument("--rate", type=int, default=10, help="moves a second")
    parser.add_argument("--seconds", type=int, default=30, help="how long each case is measured")


def measure(spectators: int, options: Namespace) -> Figures:
    note(f"{spectators:,} spectators")
    flags = (*ROOMS_ONLY, "--whole-battles", f"--spectators={spectators}")
    with deepsix_on_postgres() as target, load(target, 1, [options.rate], options.seconds, *flags) as running:
        stage = running.stage()
        events = running.event("watched")["events"] if spectators else 0
    return {
        "moves": stage.moves,
        "p50 ms": stage.p50_ms,
        "p99 ms": stage.p99_ms,
        "CPU µs a move": stage.cpu_us,
        "events a spectator": events / max(spectators, 1),
    }


def run(options: Namespace) -> Figures:
    alone, watched = measure(0, options), measure(options.spectators, options)
    print_table("spectators", {"none": alone, f"{options.spectators:,}": watched})
    return {"p99": ratio(watched["p99 ms"], alone["p99 ms"])}
