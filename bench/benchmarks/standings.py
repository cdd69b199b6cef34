"""A first and a deep page of weekly standings, from 100,000 to a million entries."""

import statistics
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPConnection
from urllib.parse import quote

from .rig.api import connect, timed
from .rig.options import whole
from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.process import BenchError
from .rig.seed import ENTRIES_A_PLAYER, seed_week
from .rig.servers import STORES, deepsix

MOST = 2
SAMPLES = 300
PAGE, LONGEST_PAGE = 50, 100
PAGES = ("first", "deep")
FEWEST_ENTRIES = 10 * PAGE * ENTRIES_A_PLAYER
"""The last tenth of the standings must fill a page."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--entries", type=whole(FEWEST_ENTRIES), default=100_000, help="the smaller size; the larger is ten times it"
    )
    parser.add_argument(
        "--patience", type=whole(1), default=15, help="seconds after which a walk down or a sampling is cut short"
    )


@dataclass
class Week:
    connection: HTTPConnection
    route: str
    deep_rank: int
    """The deep page starts just after it."""
    cursor: str = ""
    reached: int = 0
    refusals: int = 0
    times_ms: dict[str, list[float]] = field(default_factory=lambda: {page: [] for page in PAGES})

    def page(self, cursor: str, limit: int) -> tuple[str | None, float]:
        """The next cursor and the time. A server that gives up on a page gives no cursor."""
        status, body, ms = timed(self.connection, f"{self.route}?limit={limit}&cursor={quote(cursor)}")
        if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            self.refusals += 1
            return None, ms
        if status != HTTPStatus.OK or len(body["standings"]) != limit:
            raise BenchError(f"{self.route} gave {status}, and no full page: {str(body)[:200]}")
        return body["next"], ms

    def walk_down(self, patience_s: int) -> None:
        deadline = time.monotonic() + patience_s
        while (limit := min(LONGEST_PAGE, self.deep_rank - self.reached)) and time.monotonic() < deadline:
            if cursor := self.page(self.cursor, limit)[0]:
                self.cursor, self.reached = cursor, self.reached + limit
        # It would be closed as idle while another week is walked. The next request opens it again.
        self.connection.close()

    def sample(self) -> None:
        for page, cursor in zip(PAGES, ("", self.cursor), strict=True):
            self.times_ms[page].append(self.page(cursor, PAGE)[1])

    def median_ms(self, page: str) -> float:
        return statistics.median(self.times_ms[page])


def measure(store: str, options: Namespace) -> dict[int, Week]:
    weeks = {}
    with ExitStack() as stack:
        for entries in (options.entries, 10 * options.entries):
            note(f"Seeding {entries:,} entries on {store}")
            database = stack.enter_context(STORES[store]())
            route = seed_week(database, entries)
            connection = stack.enter_context(closing(connect(stack.enter_context(deepsix(database)))))
            weeks[entries] = Week(connection, route, deep_rank=entries // ENTRIES_A_PLAYER * 9 // 10)
        note("Measuring")
        for week in weeks.values():
            week.walk_down(options.patience)
        deadline = time.monotonic() + options.patience
        # The sizes take turns, so that the machine's drift falls on both alike.
        for _ in range(SAMPLES):
            for week in weeks.values():
                week.sample()
            if time.monotonic() > deadline:
                break
    return weeks


def run(options: Namespace) -> Figures:
    rows: dict[str, Figures] = {}
    ratios = {}
    for store in STORES:
        weeks = measure(store, options)
        for entries, week in weeks.items():
            rows[f"{store}, {entries:,}"] = {
                **{f"{page} page ms": week.median_ms(page) for page in PAGES},
                "deep page's first row": week.reached + 1,
                "samples": len(week.times_ms["first"]),
                "refusals": week.refusals,
            }
        small, large = weeks.values()
        refused = "pages were refused" if small.refusals or large.refusals else ""
        shallow = "too slow to reach" if any(week.reached < week.deep_rank for week in weeks.values()) else ""
        for page, fault in zip(PAGES, (refused, refused or shallow), strict=True):
            ratios[f"{store.lower()}_{page}"] = Ratio(large.median_ms(page), small.median_ms(page), MOST, fault)
    print_table("entries", rows)
    return print_targets(ratios)
