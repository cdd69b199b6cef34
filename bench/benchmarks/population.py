"""A move, a leaderboard page, a profile and a history page, from 100,000 to a million players and matches."""

import random
import statistics
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import product
from urllib.parse import quote

from .rig.api import connect, fetch
from .rig.load import USUAL_MIX, one_stage
from .rig.options import whole
from .rig.output import Figures, note, print_table, ratio
from .rig.postgres import postgres
from .rig.process import BenchError
from .rig.seed import MATCHES_A_REGULAR, NAME_PREFIX, seed_population
from .rig.servers import Target, deepsix
from .storage import ENDED, play_out

SAMPLES = 500
LEADERBOARD = "leaderboards/classic"
PAGE, LONGEST_PAGE = 50, 100
DEEP_PAGES = 100
LEAST_SIZE = 10 * PAGE
"""The last tenth of the leaderboard must fill a page."""
PAGES = {
    "leaderboard_ms": ("entries", PAGE),
    "deep_page_ms": ("entries", PAGE),
    "profile_ms": ("ratings", 1),
    "history_ms": ("matches", PAGE),
}
"""The list that each kind of page must hold, and its least length."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--size", type=whole(LEAST_SIZE), default=100_000, help="the smaller size; the larger is ten times this"
    )
    parser.add_argument("--matches", type=int, default=500, help="live matches while moves are measured")
    parser.add_argument("--rate", type=int, default=2000, help="moves a second")
    parser.add_argument("--seconds", type=int, default=8, help="how long moves are measured")


def time_ms(connection: HTTPConnection, route: str, field: str, least: int) -> float:
    """The answer's `field` must hold `least` items, so that an empty page can't pass for a quick one."""
    body, ms = fetch(connection, route)
    if len(body[field]) < least:
        raise BenchError(f"{route} has fewer than {least} {field}")
    return ms


def deep_pages(connection: HTTPConnection, size: int) -> list[str]:
    """Follows the cursors nine tenths of the way down, and gives the last pages."""
    routes = [f"{LEADERBOARD}?"]
    for _ in range(size * 9 // 10 // LONGEST_PAGE):
        cursor = fetch(connection, f"{routes[-1]}&limit={LONGEST_PAGE}")[0]["next"]
        routes.append(f"{LEADERBOARD}?cursor={quote(cursor)}")
    last_tenth = routes[len(routes) * 9 // 10 :]
    return random.choices(last_tenth[-DEEP_PAGES:], k=SAMPLES)


def choose_routes(target: Target, size: int) -> dict[str, list[str]]:
    def players(count: int) -> list[str]:
        return [f"players/{NAME_PREFIX}{number}" for number in random.choices(range(count), k=SAMPLES)]

    with closing(connect(target)) as connection:
        return {
            "leaderboard_ms": [LEADERBOARD] * SAMPLES,
            "deep_page_ms": deep_pages(connection, size),
            "profile_ms": players(size),
            "history_ms": [f"{route}/matches" for route in players(size // MATCHES_A_REGULAR)],
        }


def time_pages(targets: dict[int, Target]) -> dict[int, Figures]:
    """The sizes take turns request by request, so that the machine's drift falls on both alike."""
    routes = {size: choose_routes(target, size) for size, target in targets.items()}
    medians: dict[int, Figures] = {size: {} for size in targets}
    with ExitStack() as stack:
        connections = {size: stack.enter_context(closing(connect(target))) for size, target in targets.items()}
        for page, (field, least) in PAGES.items():
            times: dict[int, list[float]] = {size: [] for size in targets}
            for sample, size in product(range(SAMPLES), targets):
                times[size].append(time_ms(connections[size], routes[size][page][sample], field, least))
            for size in targets:
                medians[size][page] = statistics.median(times[size])
    return medians


def time_moves(target: Target, options: Namespace) -> Figures:
    stage = one_stage(target, options.matches, options.rate, options.seconds, *USUAL_MIX)
    return {"move_p50_ms": stage.p50_ms, "move_p99_ms": stage.p99_ms, "move_cpu_us": stage.cpu_us}


@contextmanager
def populated(size: int) -> Iterator[Target]:
    with postgres() as database, deepsix(database) as target:
        play_out(target, 1, lambda: database.sql(ENDED), "--ranked=100")
        note(f"Seeding {size:,} players and matches")
        seed_population(database, size)
        yield target


def run(options: Namespace) -> Figures:
    with ExitStack() as stack:
        targets = {size: stack.enter_context(populated(size)) for size in (options.size, 10 * options.size)}
        note("Measuring")
        pages = time_pages(targets)
        rows = {f"{size:,}": time_moves(target, options) | pages[size] for size, target in targets.items()}
    print_table("players and matches", rows)
    small, large = rows.values()
    return {key.rpartition("_")[0]: ratio(large[key], small[key]) for key in small}
