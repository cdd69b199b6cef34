"""Filling a database, mostly by cloning rows that a server has written, so that the other columns are right."""

from .api import call
from .load import battles
from .postgres import Postgres
from .process import BenchError
from .servers import Database, deepsix

NAME_PREFIX = "seed"
MATCHES_A_REGULAR = 100
"""Match n is between player n and a regular, so that the regulars have full pages of history."""
ENTRIES_A_PLAYER = 5
SCATTER = 2654435761
"""Odd, so that multiplying by it shuffles the 32-bit numbers."""


def clone(database: Database, table: str, condition: str, numbers: str, **changes: str) -> str:
    """SQL that inserts a copy of one real row for each `n`, changing only the columns named."""
    columns = database.columns(table)
    if missing := changes.keys() - columns:
        raise BenchError(f"can't seed {table}, which has no {', '.join(sorted(missing))}")
    values = ", ".join(changes.get(column, f"template.{column}") for column in columns)
    return f"""INSERT INTO {table} ({", ".join(columns)})
        SELECT {values} FROM (SELECT * FROM {table} WHERE {condition} LIMIT 1) template, ({numbers}) numbers"""


def clone_players(database: Database, condition: str, count: int, uuid: str) -> str:
    name = f"'{NAME_PREFIX}' || n"
    return clone(database, "players", condition, database.numbers(count), id=uuid, name=name, name_key=name)


def ordered_id(database: Database, n: str, count: int) -> str:
    """In order, which loads quickly, yet spread over all ids, so that new rows land all over the indexes."""
    return database.uuid(f"({n}) * {2**32 // count}")


def recount_ratings(database: Database, whole_point: str) -> None:
    """Seeding either skips the triggers that count ratings, or leaves the server a million changes to add up."""
    database.sql(
        "DELETE FROM rating_count_changes",
        "DELETE FROM rating_counts",
        f"""INSERT INTO rating_counts
        SELECT ruleset, bot, board, {whole_point}, count(*) FROM ratings WHERE listed GROUP BY 1, 2, 3, 4""",
    )


def seed_ladder(database: Database, size: int, year: str) -> str:
    """Gives an empty database `size` established players, and a caller of 1500.1. Returns the caller's token.

    `year` is SQL for that span. Ratings lie in a triangle from 1000 to 2000, so the caller's point is the fullest.
    """
    with deepsix(database, graceful=True) as target:
        token = str(call(target, "guests", "POST")["token"])
    database.sql("UPDATE players SET registered = created")
    player = ordered_id(database, "n", size)

    def ratings(player: str, rating: str, rows: str) -> str:
        return f"""INSERT INTO ratings
            (player, ruleset, rating, deviation, volatility, games, updated, settled_until, bot, listed, board)
        SELECT {player}, 'classic', {rating}, 60, 0.06, 30, created, created + {year}, FALSE, TRUE, 'established'
        FROM (SELECT id, created FROM players LIMIT 1) template {rows}"""

    database.sql(ratings("id", "1500.1", ""))
    # A fraction under a half, since Postgres rounds a cast and SQLite truncates it.
    rating = "1000 + n % 499 + n / 499 % 503 + n % 97 / 200.0"
    database.fill(
        clone_players(database, "TRUE", size, player), ratings(player, rating, f", ({database.numbers(size)}) numbers")
    )
    recount_ratings(database, "CAST(rating AS bigint)")
    database.tidy()
    return token


def seed_population(database: Postgres, size: int) -> None:
    """Adds `size` rated players and `size` ended matches to a database that holds a ranked match."""
    regulars = max(1, size // MATCHES_A_REGULAR)
    own, regular = ordered_id(database, "n", size), ordered_id(database, f"n % {regulars}", size)
    every = database.numbers(size)
    ended = "now() - n * interval '1 second'"
    ranked = "rated AND ended IS NOT NULL"

    def history(player: str, opponent: str, numbers: str) -> str:
        changes = {"player": player, "opponent": opponent, "match_id": own, "ended": ended}
        return clone(database, "history", "rating IS NOT NULL", numbers, **changes)

    rating = {
        "rating": "1000 + 500 * (random() + random())",
        "deviation": "60",
        "board": "'established'",
        "settled_until": "now() + interval '1 year'",
    }
    # Postgres keeps a whole battle's moves apart from its row, and only a replay reads them. They would take gigabytes.
    database.sql(f"UPDATE matches SET log = NULL WHERE {ranked}")
    database.fill(
        clone(database, "matches", ranked, every, id=own, player0=own, player1=regular, ended=ended),
        clone_players(database, "registered IS NOT NULL", size, own),
        clone(database, "ratings", "listed", every, player=own, **rating),
        clone(database, "player_states", "TRUE", every, player=own),
        history(regular, own, f"SELECT * FROM ({every}) every ORDER BY n % {regulars}, n DESC"),
        history(own, regular, f"SELECT * FROM ({every}) every WHERE n >= {regulars}"),
    )
    recount_ratings(database, "floor(rating)")
    database.tidy()


def seed_idle_matches(database: Database, count: int, *flags: str) -> None:
    """Gives an empty database `count` untimed battles under way, each between two guests of its own.

    `flags` are for the driver's `battles`.
    """
    with deepsix(database, graceful=True) as target:
        battles(target, {"repeats": "waste"}, "--events=6", *flags)
    if database.sql("SELECT count(*) FROM events") != "0":
        raise BenchError("the match to clone has outgrown its row in live_matches")

    def uuid(n: str) -> str:
        # Real ids are random, so a walk along an index jumps about the table.
        return database.uuid(f"({n}) * {SCATTER} % {2**32}")

    copies = count - 1
    matches, players = database.numbers(copies), database.numbers(2 * copies)
    database.sql("UPDATE live_matches SET check_at = wake_at")
    database.fill(
        clone_players(database, "TRUE", 2 * copies, uuid("n")),
        clone(database, "matches", "TRUE", matches, id=uuid("n"), player0=uuid("2 * n"), player1=uuid("2 * n + 1")),
        clone(database, "live_matches", "TRUE", matches, id=uuid("n")),
        clone(database, "player_states", "TRUE", players, player=uuid("n")),
        clone(database, "participants", "TRUE", players, player=uuid("n"), match_id=uuid("n / 2")),
    )
    database.tidy()


def seed_week(database: Database, entries: int) -> str:
    """Gives this week's event about that many entries, half of them won, and returns the route of its standings."""
    with deepsix(database, graceful=True) as target:
        call(target, "guests", "POST")
        week = call(target, "events")["events"][0]["week"]
    players = entries // ENTRIES_A_PLAYER
    player = ordered_id(database, f"n / {ENTRIES_A_PLAYER}", players)
    opponent = ordered_id(database, f"(n / {ENTRIES_A_PLAYER} + n % {ENTRIES_A_PLAYER} + 1) % {players}", players)
    numbers = database.numbers(players * ENTRIES_A_PLAYER)
    result = "CASE WHEN n * n % 1009 % 2 = 0 THEN 'won' ELSE 'lost' END"
    database.fill(
        clone_players(database, "TRUE", players, ordered_id(database, "n", players)),
        f"""INSERT INTO entries (contest, player, slot, match_id, scores, result, shots, ended)
        SELECT 'weekly:{week}', {player}, {opponent}, {database.uuid("n")}, TRUE, {result}, 50, template.created
        FROM (SELECT created FROM players LIMIT 1) template, ({numbers}) numbers""",
    )
    database.fill(
        f"""INSERT INTO standings (contest, player, points, games, sort_key)
        SELECT contest, player, points, games, games - points * {2**32} FROM (
            SELECT contest, player, count(*) FILTER (WHERE result = 'won') AS points, count(*) AS games
            FROM entries GROUP BY contest, player
        ) totals"""
    )
    database.tidy()
    return f"events/{week}"
