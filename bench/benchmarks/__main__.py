"""Runs one benchmark, on throwaway servers on loopback."""

import argparse
import json
import resource
import signal
import sys

from . import (
    abuse,
    arena,
    build,
    cluster,
    compare,
    computers,
    days,
    home,
    idle,
    live,
    population,
    rank,
    readers,
    soak,
    sockets,
    spectators,
    standings,
    storage,
)
from .rig.process import BenchError

BENCHMARKS = (
    compare,
    storage,
    live,
    idle,
    days,
    population,
    rank,
    standings,
    arena,
    spectators,
    abuse,
    readers,
    home,
    computers,
    cluster,
    sockets,
    soak,
    build,
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    names = parser.add_subparsers(title="benchmarks", metavar="NAME")
    for module in BENCHMARKS:
        own = names.add_parser(
            module.__name__.rpartition(".")[2],
            help=module.__doc__,
            description=module.__doc__,
            formatter_class=argparse.ArgumentDefaultsHelpFormatter,
        )
        own.add_argument("--json", action="store_true", help="end with the headline figures as one line of JSON")
        own.set_defaults(run=module.run)
        module.arguments(own)
    options = parser.parse_args()
    if "run" not in options:
        parser.print_help()
        return

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # Unwinding stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        headline = {name: round(figure, 3) for name, figure in options.run(options).items()}
    except BenchError as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    if options.json:
        print(json.dumps(headline, separators=(",", ":")))
    else:
        print(", ".join(f"{name} {figure:g}" for name, figure in headline.items()))


main()
