"""A throwaway Postgres that keeps its promises: fsync and synchronous commits are on."""

import os
import pwd
import signal
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .process import Process, find, free_port, output_of, scratch, service

LOG_FILES = 16
LOG_FILE_MB = 16
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "1GB",
    "min_wal_size": f"{LOG_FILES * LOG_FILE_MB}MB",
    "max_wal_size": "4GB",
}


def tool(name: str) -> str:
    debian = sorted(Path("/usr/lib/postgresql").glob("[0-9][0-9]/bin"), reverse=True)
    return find(name, "install PostgreSQL's server", *debian)


@dataclass(frozen=True)
class Postgres:
    url: str
    process: Process

    def sql(self, *statements: str) -> str:
        """Runs the statements in one session, and gives their rows, one a line."""
        return output_of([tool("psql"), "-XAtq", "-vON_ERROR_STOP=1", *(f"-c{each}" for each in statements), self.url])

    def columns(self, table: str) -> list[str]:
        own = "table_schema = current_schema()"
        return self.sql(
            f"SELECT column_name FROM information_schema.columns WHERE {own} AND table_name = '{table}'"
        ).split()

    def uuid(self, head: str) -> str:
        """SQL for the id that starts with these 32 bits."""
        return f"(lpad(to_hex({head}), 8, '0') || '000040008000000000000000')::uuid"

    def numbers(self, count: int) -> str:
        """A query for `n` from 0 up."""
        return f"SELECT generate_series(0::bigint, {count - 1}) n"

    def fill(self, *inserts: str) -> None:
        """Runs inserts that don't read each other's rows."""
        # As a replica, a session skips the foreign keys' checks, so the tables can be filled at once.
        settings = "SET session_replication_role = replica; SET work_mem = '128MB'; SET jit = off"
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda insert: self.sql(settings, insert), inserts))

    def tidy(self) -> None:
        """Does now the upkeep that many writes would bring on later."""
        self.sql("VACUUM ANALYZE", "CHECKPOINT")

    def recycle_log_files(self) -> None:
        """Gives it old log files to reuse, as a database in service has. Making a new one stalls every commit."""
        fill_one = "SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()"
        self.sql(*[fill_one] * LOG_FILES, "CHECKPOINT")


@contextmanager
def postgres(commit_delay_ms: int = 0) -> Iterator[Postgres]:
    # With no siblings required, Postgres sleeps before every flush of its log, holding the lock, as on a slow disk.
    slowing = {"commit_delay": commit_delay_ms * 1000, "commit_siblings": 0} if commit_delay_ms else {}
    # Postgres refuses to run as root.
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    with scratch() as folder:
        if user:
            os.chown(folder, user.pw_uid, user.pw_gid)
        output_of([tool("initdb"), "-Ubench", "-Atrust", "-EUTF8", "--no-locale", "--no-sync", folder], Path("/"), user)
        port = free_port()
        url = f"postgres://bench@127.0.0.1:{port}/postgres"
        settings = [f"--{key}={value}" for key, value in {**SETTINGS, **slowing, "port": port}.items()]

        def is_ready() -> bool:
            return subprocess.run([tool("pg_isready"), "-qd", url], check=False).returncode == 0

        with service([tool("postgres"), "-D", folder, *settings], is_ready, user=user, stop=signal.SIGQUIT) as process:
            database = Postgres(url, process)
            database.recycle_log_files()
            yield database
