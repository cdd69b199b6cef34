"""The extra latency and CPU of a move that crosses nodes, against a lone server."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from functools import partial

from .rig.load import ROOMS_ONLY, Stage, one_stage
from .rig.options import BASELINE, CURRENT, add_baseline, binaries, whole
from .rig.output import Figures, Ratio, medians, note, print_table, print_targets
from .rig.servers import deepsix_cluster, deepsix_on_postgres

LONE, ONE, CROSSING = "a lone server", "a cluster of one", "a node for each player"
CPU = "CPU µs a move"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=whole(1), default=1000, help="live matches")
    parser.add_argument("--rate", type=whole(1), default=2000, help="moves a second")
    parser.add_argument("--seconds", type=whole(1), default=8, help="how long each case is measured")
    parser.add_argument("--rounds", type=whole(1), default=5, help="times that each case is run")
    add_baseline(parser)


def row(stage: Stage) -> Figures:
    return {
        "moves/s": stage.moves_per_second,
        "p50 ms": stage.p50_ms,
        "p99 ms": stage.p99_ms,
        CPU: stage.cpu_us,
        "of it Postgres and NATS": stage.backing_us,
    }


def over_lone(name: str, rows: dict[tuple[str, str], Figures]) -> dict[str, Ratio]:
    lone = rows[name, LONE][CPU]
    return {"one": Ratio(rows[name, ONE][CPU], lone, 1.1), "crossing": Ratio(rows[name, CROSSING][CPU], lone, 1.6)}


def run(options: Namespace) -> Figures:
    rounds: dict[tuple[str, str], list[Figures]] = defaultdict(list)
    for number in range(1, options.rounds + 1):
        for name, binary in binaries(options).items():
            cases = {
                LONE: partial(deepsix_on_postgres, binary),
                ONE: partial(deepsix_cluster, binary),
                CROSSING: partial(deepsix_cluster, binary, nodes=2),
            }
            for case, start in cases.items():
                with start() as target:
                    stage = one_stage(target, options.matches, options.rate, options.seconds, *ROOMS_ONLY)
                rounds[name, case].append(row(stage))
                note(f"Round {number}, {name}, {case}: {stage.cpu_us:.0f} µs a move")
    rows = {key: medians(runs) for key, runs in rounds.items()}
    print_table("servers", {", ".join(key): figures for key, figures in rows.items()})
    lone, crossing = rows[CURRENT, LONE], rows[CURRENT, CROSSING]
    extras = {"extra_p50_ms": "p50 ms", "extra_p99_ms": "p99 ms", "extra_cpu_us": CPU}
    ratios = print_targets(over_lone(CURRENT, rows), options.baseline and over_lone(BASELINE, rows))
    return ratios | {name: crossing[column] - lone[column] for name, column in extras.items()}
