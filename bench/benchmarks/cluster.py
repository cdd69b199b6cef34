"""The extra latency and CPU of a move that crosses nodes, against a lone server."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .rig.load import ROOMS_ONLY, Stage, one_stage
from .rig.output import Figures, note, print_table
from .rig.postgres import postgres
from .rig.process import accepts, find, free_port, service
from .rig.servers import Target, deepsix, deepsix_on_postgres


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=1000, help="live matches")
    parser.add_argument("--rate", type=int, default=2000, help="moves a second")
    parser.add_argument("--seconds", type=int, default=10, help="how long each case is measured")


@contextmanager
def cluster(nodes: int) -> Iterator[Target]:
    port = free_port()
    command = [find("nats-server", "install it", Path("/usr/sbin")), "--addr=127.0.0.1", f"--port={port}"]
    with (
        service(command, lambda: accepts(port)) as nats,
        postgres() as database,
        deepsix(database, f"--nats-url=nats://127.0.0.1:{port}", nodes=nodes) as target,
    ):
        yield replace(target, backing=[*target.backing, nats])


def row(stage: Stage) -> Figures:
    return {
        "moves/s": stage.moves_per_second,
        "p50 ms": stage.p50_ms,
        "p99 ms": stage.p99_ms,
        "CPU µs a move": stage.cpu_us,
        "of it Postgres and NATS": stage.backing_us,
    }


def run(options: Namespace) -> Figures:
    cases = {
        "a lone server": deepsix_on_postgres(),
        "a cluster of one": cluster(1),
        "a node for each player": cluster(2),
    }
    stages = {}
    for name, case in cases.items():
        note(name.capitalize())
        with case as target:
            stages[name] = one_stage(target, options.matches, options.rate, options.seconds, *ROOMS_ONLY)
    print_table("servers", {name: row(stage) for name, stage in stages.items()})
    lone, _, split = stages.values()
    return {
        "extra_p50_ms": split.p50_ms - lone.p50_ms,
        "extra_p99_ms": split.p99_ms - lone.p99_ms,
        "extra_cpu_us": split.cpu_us - lone.cpu_us,
    }
