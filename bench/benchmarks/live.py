"""CPU a move and memory a match, from 900 to 9,000 live matches."""

from argparse import ArgumentParser, Namespace

from .rig.load import one_stage
from .rig.output import Figures, note, print_table, ratio
from .rig.servers import deepsix_on_postgres

# Hashing accounts' passwords takes memory of its own, which would flatter the larger size.
GUESTS_ONLY = ("--ranked=0", "--casual=10")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=900, help="the smaller size; the larger is ten times this")
    parser.add_argument("--rate", type=int, default=5000, help="moves a second, at both sizes")
    # The check of every socket and autovacuum come once a minute. A shorter stage would miss them or overweigh them.
    parser.add_argument("--seconds", type=int, default=60, help="how long each size is measured")


def measure(matches: int, options: Namespace) -> Figures:
    note(f"{matches:,} live matches")
    with deepsix_on_postgres() as target:
        idle_kib = target.memory_kib()
        stage = one_stage(target, matches, options.rate, options.seconds, *GUESTS_ONLY)
    return {
        "moves/s": stage.moves_per_second,
        "CPU µs a move": stage.cpu_us,
        "of it Postgres": stage.backing_us,
        "KiB a match": (stage.memory_kib - idle_kib) / matches,
        "p99 ms": stage.p99_ms,
    }


def run(options: Namespace) -> Figures:
    rows = {f"{matches:,}": measure(matches, options) for matches in (options.matches, 10 * options.matches)}
    print_table("live matches", rows)
    few, many = rows.values()
    return {name: ratio(many[key], few[key]) for name, key in (("cpu", "CPU µs a move"), ("memory", "KiB a match"))}
