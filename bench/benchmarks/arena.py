"""How soon a 2,000-player arena's first battles start, and its standings page beside a 200-player one's."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from http.client import HTTPConnection

from .rig.api import call, connect, fetch
from .rig.cued import cued
from .rig.options import whole
from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.process import BenchError, cpu_seconds_once_quiet
from .rig.programs import driver_binary
from .rig.servers import STORES, Database, Target, deepsix

WITHIN_S = 5
MOST = 2
SAMPLES = 200
HOUR_MS = 3_600_000
UNTIL_RESULTS_COUNT_S = 3


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pairs", type=whole(50, 250), default=100, help="in the smaller arena; the larger has ten times as many"
    )


@dataclass
class Arena:
    """One whose first battles have been played."""

    connection: HTTPConnection
    route: str
    losers_token: str
    paired_s: float
    started_s: float
    page_ms: list[float] = field(default_factory=list)
    own_page_ms: list[float] = field(default_factory=list)

    def sample(self) -> None:
        self.page_ms.append(fetch(self.connection, self.route)[1])
        details, ms = fetch(self.connection, self.route, token=self.losers_token)
        if details["you"]["rank"] != details["tournament"]["players"] // 2 + 1:
            raise BenchError(f"a loser is not ranked just after all the winners: {details['you']}")
        self.own_page_ms.append(ms)


def play_first_battles(database: Database, target: Target, connection: HTTPConnection, pairs: int) -> Arena:
    organiser = call(target, "accounts", "POST", form={"name": "Organiser", "password": "correct horse"})["token"]
    form = {"name": "Arena", "format": "arena", "starts": int(time.time() * 1000) + HOUR_MS}
    tournament = call(target, "tournaments", "POST", organiser, form)["tournament"]["id"]
    route = f"tournaments/{tournament}"
    with cued([driver_binary(), target.port, "entrants", f"--tournament={tournament}", f"--pairs={pairs}"]) as entrants:
        # A rated arena costs more to pair, and hashing thousands of passwords would take minutes.
        database.sql("UPDATE players SET registered = created", "UPDATE tournaments SET rated = TRUE, listed = TRUE")
        cpu_seconds_once_quiet(target.processes)
        entrants.start()
        call(target, f"{route}/start", "POST", organiser)
        result = entrants.result()
    time.sleep(UNTIL_RESULTS_COUNT_S)
    return Arena(connection, route, result["loser"], result["paired_s"], result["started_s"])


def measure(store: str, options: Namespace) -> dict[int, Arena]:
    arenas = {}
    with ExitStack() as stack:
        for pairs in (options.pairs, 10 * options.pairs):
            note(f"Starting an arena of {2 * pairs:,} on {store}")
            database = stack.enter_context(STORES[store]())
            target = stack.enter_context(deepsix(database, rate_limits=True))
            connection = stack.enter_context(closing(connect(target)))
            arenas[2 * pairs] = play_first_battles(database, target, connection, pairs)
        # The sizes take turns, so that the machine's drift falls on both alike.
        for _ in range(SAMPLES):
            for arena in arenas.values():
                arena.sample()
    return arenas


def run(options: Namespace) -> Figures:
    rows: dict[str, Figures] = {}
    targets = {}
    for store in STORES:
        arenas = measure(store, options)
        for players, arena in arenas.items():
            rows[f"{store}, {players:,}"] = {
                "last paired s": arena.paired_s,
                "last started s": arena.started_s,
                "page ms": statistics.median(arena.page_ms),
                "with own rank ms": statistics.median(arena.own_page_ms),
            }
        small, large = (rows[f"{store}, {players:,}"] for players in arenas)
        targets[f"{store.lower()}_start"] = Ratio(large["last started s"], WITHIN_S, 1)
        targets[f"{store.lower()}_page"] = Ratio(large["page ms"], small["page ms"], MOST)
        targets[f"{store.lower()}_own_page"] = Ratio(large["with own rank ms"], small["with own rank ms"], MOST)
    print_table("players", rows)
    return print_targets(targets)
