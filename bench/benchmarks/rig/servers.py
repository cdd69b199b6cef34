"""The servers under test. Each is started afresh, and lasts for a `with` block."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

from .postgres import Postgres, postgres
from .process import START_TIMEOUT_S, BenchError, Process, accepts, find, free_port, service
from .programs import PEERS, deepsix_binary, driver_binary, node_binary
from .sqlite import Sqlite, sqlite

Database = Postgres | Sqlite
STORES: dict[str, Callable[[], AbstractContextManager[Database]]] = {"Postgres": postgres, "SQLite": sqlite}


@dataclass(frozen=True)
class Target:
    port: int
    driver: Sequence[object]
    """The command that loads it, less the plan."""
    servers: Sequence[Process]
    backing: Sequence[Process] = ()
    """Its database and broker."""

    @property
    def processes(self) -> list[Process]:
        return [*self.servers, *self.backing]

    def memory_kib(self) -> int:
        return sum(server.memory_kib() for server in self.servers)


def is_serving(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == HTTPStatus.OK
    except OSError:
        return False


def wait_until_serving(target: Target) -> None:
    """For a server that its load may have driven into a recovery."""
    deadline = time.monotonic() + START_TIMEOUT_S
    while not is_serving(target.port):
        if time.monotonic() > deadline:
            raise BenchError(f"the server did not recover in {START_TIMEOUT_S} seconds")
        time.sleep(0.2)


def processes_of(database: Database) -> list[Process]:
    return [database.process] if isinstance(database, Postgres) else []


@contextmanager
def deepsix(
    database: Database,
    *flags: str,
    nodes: int = 1,
    rate_limits: bool = False,
    graceful: bool = False,
    binary: Path | None = None,
) -> Iterator[Target]:
    """With `graceful` it gives up its lease at the end, so that the next server on the database needn't wait.

    Another `binary` only serves. The driver is the same for all.
    """
    limits = [] if rate_limits else ["--no-rate-limits"]
    command = [binary or deepsix_binary(), "serve", "--database-url", database.url, *flags, *limits]
    stop = signal.SIGTERM if graceful else signal.SIGKILL
    with ExitStack() as stack:

        def start() -> tuple[int, Process]:
            port = free_port()
            node = service([*command, f"--listen=127.0.0.1:{port}"], lambda: is_serving(port), stop=stop)
            return port, stack.enter_context(node)

        started = dict(start() for _ in range(nodes))
        driver = [deepsix_binary(), "loadtest", *(f"--server=127.0.0.1:{port}" for port in started)]
        yield Target(next(iter(started)), driver, list(started.values()), processes_of(database))


@contextmanager
def deepsix_on_postgres(binary: Path | None = None, commit_delay_ms: int = 0) -> Iterator[Target]:
    with postgres(commit_delay_ms) as database, deepsix(database, binary=binary) as target:
        yield target


@contextmanager
def deepsix_on_sqlite(binary: Path | None = None) -> Iterator[Target]:
    with sqlite() as database, deepsix(database, binary=binary) as target:
        yield target


@contextmanager
def deepsix_cluster(binary: Path | None = None, nodes: int = 1) -> Iterator[Target]:
    """Its backing is Postgres and then NATS."""
    port = free_port()
    command = [find("nats-server", "install it", Path("/usr/sbin")), "--addr=127.0.0.1", f"--port={port}"]
    with (
        service(command, lambda: accepts(port)) as nats,
        postgres() as database,
        deepsix(database, f"--nats-url=nats://127.0.0.1:{port}", nodes=nodes, binary=binary) as target,
    ):
        yield replace(target, backing=[*target.backing, nats])


@contextmanager
def peer(name: str, *flags: str) -> Iterator[Target]:
    port = free_port()
    command = [node_binary(), PEERS / f"{name}.js", port, *flags]
    with service(command, lambda: accepts(port), env={"NODE_ENV": "production"}) as process:
        yield Target(port, [driver_binary(), port, name], [process])
