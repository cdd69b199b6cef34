"""The servers under test. Each is started afresh, and lasts for a `with` block."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection

from .postgres import Postgres, postgres
from .process import Process, accepts, free_port, scratch, service
from .programs import PEERS, deepsix_binary, driver_binary, node_binary


@dataclass(frozen=True)
class Target:
    port: int
    driver: Sequence[object]
    """The command that loads it, less the plan."""
    servers: Sequence[Process]
    backing: Sequence[Process] = ()
    """Its database and broker."""

    def memory_kib(self) -> int:
        return sum(server.memory_kib() for server in self.servers)


def is_serving(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == HTTPStatus.OK
    except OSError:
        return False


@contextmanager
def deepsix(database: Postgres | str, *flags: str, nodes: int = 1, rate_limits: bool = False) -> Iterator[Target]:
    url, backing = (database, []) if isinstance(database, str) else (database.url, [database.process])
    command = [deepsix_binary(), "serve", "--database-url", url, *flags, *([] if rate_limits else ["--no-rate-limits"])]
    with ExitStack() as stack:

        def start() -> tuple[int, Process]:
            port = free_port()
            node = service([*command, f"--listen=127.0.0.1:{port}"], lambda: is_serving(port))
            return port, stack.enter_context(node)

        started = dict(start() for _ in range(nodes))
        driver = [deepsix_binary(), "loadtest", *(f"--server=127.0.0.1:{port}" for port in started)]
        yield Target(next(iter(started)), driver, list(started.values()), backing)


@contextmanager
def deepsix_on_postgres(commit_delay_ms: int = 0) -> Iterator[Target]:
    with postgres(commit_delay_ms) as database, deepsix(database) as target:
        yield target


@contextmanager
def deepsix_on_sqlite() -> Iterator[Target]:
    with scratch() as folder, deepsix(f"sqlite://{folder}/deepsix.db") as target:
        yield target


@contextmanager
def peer(name: str, *flags: str) -> Iterator[Target]:
    port = free_port()
    command = [node_binary(), PEERS / f"{name}.js", port, *flags]
    with service(command, lambda: accepts(port), env={"NODE_ENV": "production"}) as process:
        yield Target(port, [driver_binary(), port, name], [process])
