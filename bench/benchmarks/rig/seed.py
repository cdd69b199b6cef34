"""Filling Postgres with rated players and stored matches, by cloning rows that real play has written."""

from concurrent.futures import ThreadPoolExecutor

from .postgres import Postgres

NAME_PREFIX = "seed"
MATCHES_A_REGULAR = 100
"""Match n is between player n and a regular, so that the regulars have full pages of history."""


def clone(table: str, condition: str, numbers: str, changes: str) -> str:
    """Inserts a copy of one real row for each `n`, changing only the columns named."""
    return f"""INSERT INTO {table} SELECT copy.*
        FROM (SELECT {table} AS real FROM {table} WHERE {condition} LIMIT 1) template, ({numbers}) numbers,
        jsonb_populate_record(real, jsonb_build_object({changes})) copy"""


def seed(database: Postgres, size: int) -> None:
    """Adds `size` rated players and `size` ended matches to a database that holds a ranked match."""

    def uuid(n: str) -> str:
        # In order, which loads quickly, yet spread over all ids, so that new rows land all over the indexes.
        return f"(lpad(to_hex(({n})::bigint * {2**32 // size}), 8, '0') || '000040008000000000000000')::uuid"

    regulars = max(1, size // MATCHES_A_REGULAR)
    every = f"SELECT generate_series(0, {size - 1}) n"
    ended = "now() - n * interval '1 second'"
    name = f"'{NAME_PREFIX}' || n"
    ranked = "rated AND ended IS NOT NULL"

    def history(player: str, opponent: str, numbers: str) -> str:
        changes = f"'player', {uuid(player)}, 'opponent', {uuid(opponent)}, 'match_id', {uuid('n')}, 'ended', {ended}"
        return clone("history", "rating IS NOT NULL", numbers, changes)

    rating = "'rating', 1000 + 500 * (random() + random()), 'deviation', 60, 'settled_until', now() + interval '1 year'"
    seats = f"'player0', {uuid('n')}, 'player1', {uuid(f'n % {regulars}')}"
    jobs = [
        clone("matches", ranked, every, f"'id', {uuid('n')}, {seats}, 'ended', {ended}"),
        clone("players", "password IS NOT NULL", every, f"'id', {uuid('n')}, 'name', {name}, 'name_key', {name}"),
        clone("ratings", "listed", every, f"'player', {uuid('n')}, {rating}"),
        clone("player_states", "TRUE", every, f"'player', {uuid('n')}"),
        history(f"n % {regulars}", "n", f"SELECT * FROM ({every}) every ORDER BY n % {regulars}, n DESC"),
        history("n", f"n % {regulars}", f"SELECT generate_series({regulars}, {size - 1}) n"),
    ]
    # Postgres keeps a whole battle's moves apart from its row, and only a replay reads them. They would take gigabytes.
    database.sql(f"UPDATE matches SET log = NULL WHERE {ranked}")
    # As a replica, a session skips the foreign keys' checks, so the tables can be filled at once.
    settings = "SET session_replication_role = replica; SET work_mem = '128MB'; SET jit = off"
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda job: database.sql(settings, job), jobs))
    database.sql("VACUUM ANALYZE", "CHECKPOINT")
