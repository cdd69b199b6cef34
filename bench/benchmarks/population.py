"""A move, a leaderboard page, a profile and a history page, from 100,000 to a million players and matches."""

import json
import random
import statistics
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from urllib.parse import quote

from .rig.load import USUAL_MIX, one_stage
from .rig.output import Figures, note, print_table, ratio
from .rig.postgres import postgres
from .rig.process import BenchError
from .rig.seed import MATCHES_A_REGULAR, NAME_PREFIX, seed
from .rig.servers import deepsix
from .storage import ENDED, play_out

SAMPLES = 500
LEADERBOARD = "leaderboards/classic"
PAGE, LONGEST_PAGE = 50, 100


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--size", type=int, default=100_000, help="the smaller size; the larger is ten times this")
    parser.add_argument("--matches", type=int, default=500, help="live matches while moves are measured")
    parser.add_argument("--rate", type=int, default=2000, help="moves a second")
    parser.add_argument("--seconds", type=int, default=8, help="how long moves are measured")


def get(connection: HTTPConnection, route: str) -> bytes:
    connection.request("GET", f"/api/v1/{route}")
    response = connection.getresponse()
    body = response.read()
    if response.status != HTTPStatus.OK:
        raise BenchError(f"{route} gave {response.status}: {body!r}")
    return body


def median_ms(connection: HTTPConnection, routes: list[str], field: str, least: int) -> float:
    """Each answer's `field` must hold `least` items, so that an empty page can't pass for a quick one."""
    times = []
    for route in routes:
        start = time.perf_counter()
        body = get(connection, route)
        times.append(time.perf_counter() - start)
        if len(json.loads(body)[field]) < least:
            raise BenchError(f"{route} has fewer than {least} {field}")
    return statistics.median(times) * 1000


def deep_pages(connection: HTTPConnection, size: int) -> list[str]:
    """Follows the cursors nine tenths of the way down, and gives the last pages."""
    routes = [f"{LEADERBOARD}?"]
    for _ in range(size * 9 // 10 // LONGEST_PAGE):
        cursor = json.loads(get(connection, f"{routes[-1]}&limit={LONGEST_PAGE}"))["next"]
        routes.append(f"{LEADERBOARD}?cursor={quote(cursor)}")
    return routes[-SAMPLES // 5 :] * 5


def time_pages(port: int, size: int) -> Figures:
    def players(count: int) -> list[str]:
        return [f"players/{NAME_PREFIX}{number}" for number in random.choices(range(count), k=SAMPLES)]

    histories = [f"{route}/matches" for route in players(size // MATCHES_A_REGULAR)]
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        return {
            "leaderboard_ms": median_ms(connection, [LEADERBOARD] * SAMPLES, "entries", PAGE),
            "deep_page_ms": median_ms(connection, deep_pages(connection, size), "entries", PAGE),
            "profile_ms": median_ms(connection, players(size), "ratings", 1),
            "history_ms": median_ms(connection, histories, "matches", PAGE),
        }


def measure(size: int, options: Namespace) -> Figures:
    with postgres() as database, deepsix(database) as target:
        play_out(target, 1, lambda: database.sql(ENDED), "--ranked=100")
        note(f"Seeding {size:,} players and matches")
        seed(database, size)
        note("Measuring")
        pages = time_pages(target.port, size)
        stage = one_stage(target, options.matches, options.rate, options.seconds, *USUAL_MIX)
    return {"move_p50_ms": stage.p50_ms, "move_p99_ms": stage.p99_ms, "move_cpu_us": stage.cpu_us, **pages}


def run(options: Namespace) -> Figures:
    rows = {f"{size:,}": measure(size, options) for size in (options.size, 10 * options.size)}
    print_table("players and matches", rows)
    small, large = rows.values()
    return {key.rpartition("_")[0]: ratio(large[key], small[key]) for key in small}
