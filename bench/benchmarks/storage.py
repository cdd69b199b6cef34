"""Bytes stored for a finished match, with its history rows and their indexes."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from .rig.load import ROOMS_ONLY, load
from .rig.output import Figures, note, print_table
from .rig.postgres import postgres
from .rig.process import BenchError
from .rig.servers import Target, deepsix
from .rig.sqlite import sqlite

MATCHES = 500
LONGEST_PLAY_S = 300
ENDED = "SELECT count(*) FROM matches WHERE ended IS NOT NULL"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--matches", type=int, default=MATCHES, help="the fewest matches to play out")


def play_out(target: Target, matches: int, ended: Callable[[], str], *flags: str) -> None:
    """Plays whole battles flat out until at least `matches` have ended."""
    stages = ["max"] * LONGEST_PLAY_S
    with load(target, matches, stages, 1, "--whole-battles", *flags, warm_up_s=0) as running:
        for _ in stages:
            running.event("measured")
            if int(ended()) >= matches:
                return
    raise BenchError(f"{matches} matches did not end in {LONGEST_PLAY_S} seconds")


def weigh(sql: Callable[[str], str], vacuum: str, size: str) -> Figures:
    """How much smaller the compacted database is without its ended matches."""
    matches = int(sql(ENDED))
    events = float(sql("SELECT avg(last_seq) FROM matches"))
    sql(vacuum)
    full = int(sql(size))
    for statement in ("DELETE FROM history", "DELETE FROM matches WHERE ended IS NOT NULL", vacuum):
        sql(statement)
    return {"bytes a match": round((full - int(sql(size))) / matches), "events a match": events, "matches": matches}


def on_postgres(matches: int) -> Figures:
    with postgres() as database:
        with deepsix(database) as target:
            play_out(target, matches, lambda: database.sql(ENDED), *ROOMS_ONLY)
        size = "SELECT pg_total_relation_size('matches') + pg_total_relation_size('history')"
        return weigh(database.sql, "VACUUM FULL matches, history", size)


def on_sqlite(matches: int) -> Figures:
    with sqlite() as database:
        with deepsix(database) as target:
            play_out(target, matches, lambda: database.sql(ENDED), *ROOMS_ONLY)
        return weigh(database.sql, "VACUUM", "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")


def run(options: Namespace) -> Figures:
    note(f"Playing {options.matches} matches out on each store")
    rows = {"Postgres": on_postgres(options.matches), "SQLite": on_sqlite(options.matches)}
    print_table("store", rows)
    return {f"{store.lower()}_bytes": row["bytes a match"] for store, row in rows.items()}
