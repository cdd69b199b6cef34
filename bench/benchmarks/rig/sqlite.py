"""A throwaway SQLite file, with the same methods for seeding as a Postgres."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .process import scratch


@dataclass(frozen=True)
class Sqlite:
    file: Path

    @property
    def url(self) -> str:
        return f"sqlite://{self.file}"

    def sql(self, *statements: str) -> str:
        """Runs the statements in one session, and gives their first columns, a row a line."""
        with closing(sqlite3.connect(self.file, isolation_level=None)) as connection:
            connection.create_function("uuid", 1, lambda head: head.to_bytes(4) + bytes.fromhex("000040008" + "0" * 15))
            return "\n".join(str(row[0]) for statement in statements for row in connection.execute(statement))

    def columns(self, table: str) -> list[str]:
        return self.sql(f"SELECT name FROM pragma_table_info('{table}')").split()

    def uuid(self, head: str) -> str:
        """SQL for the id that starts with these 32 bits."""
        return f"uuid({head})"

    def numbers(self, count: int) -> str:
        """A query for `n` from 0 up."""
        return f"WITH RECURSIVE up(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM up LIMIT {count}) SELECT n FROM up"

    def fill(self, *inserts: str) -> None:
        """Runs inserts that don't read each other's rows."""
        self.sql("PRAGMA synchronous = OFF", "PRAGMA cache_size = -500000", *inserts)

    def tidy(self) -> None:
        """Does now the upkeep that many writes would bring on later."""
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def sqlite() -> Iterator[Sqlite]:
    with scratch() as folder:
        yield Sqlite(folder / "deepsix.db")
