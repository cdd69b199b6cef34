"""Child processes that are always stopped, and what they cost."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
START_TIMEOUT_S = 60
STOP_TIMEOUT_S = 20
QUIET_WINDOW_S = 0.25
QUIET_CORES = 0.05
QUIET_TIMEOUT_S = 120


class BenchError(Exception):
    """A benchmark can't go on. The text says why."""


def find(program: str, remedy: str, *also_in: Path) -> str:
    path = shutil.which(program, path=os.pathsep.join([*map(str, also_in), os.environ.get("PATH", "")]))
    if path is None:
        raise BenchError(f"{program} was not found: {remedy}")
    return path


def output_of(command: Sequence[object], cwd: Path = ROOT, user: pwd.struct_passwd | None = None) -> str:
    words = [str(word) for word in command]
    uid, gid = (user.pw_uid, user.pw_gid) if user else (None, None)
    done = subprocess.run(words, cwd=cwd, user=uid, group=gid, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{Path(words[0]).name} failed:\n{done.stderr[-2000:]}")
    return done.stdout.strip()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="deepsix-bench-") as folder:
        yield Path(folder)


def read_proc(pid: int, name: str) -> str:
    """Empty for a process that has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def stat_of(pid: int) -> list[str]:
    """The fields after the name, which may hold spaces."""
    return read_proc(pid, "stat").rpartition(")")[2].split()


def own_cpu_seconds(pid: int) -> float:
    """To the nanosecond, where /proc counts in hundredths of a second. Zero for a process that has gone."""
    try:
        # The id that clock_getcpuclockid(3) gives, which Python doesn't wrap.
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0


@dataclass(frozen=True)
class Process:
    """A running program, with all that it has started."""

    pid: int

    def family(self) -> list[int]:
        everyone = (int(entry) for entry in os.listdir("/proc") if entry.isdigit())
        parents = {pid: int(stat[1]) for pid in everyone if (stat := stat_of(pid))}
        family = [self.pid]
        for member in family:
            family += [pid for pid, parent in parents.items() if parent == member]
        return family

    def cpu_seconds(self) -> float:
        """User and system time. A child that has exited is in its parent's count."""
        family = self.family()
        exited = sum(int(ticks) for pid in family for ticks in stat_of(pid)[13:15]) / os.sysconf("SC_CLK_TCK")
        return exited + sum(map(own_cpu_seconds, family))

    def memory_kib(self) -> int:
        """Resident memory that no file backs, with a page that processes share counted once."""
        lines = (line for pid in self.family() for line in read_proc(pid, "smaps_rollup").splitlines())
        return sum(int(line.split()[1]) for line in lines if line.startswith(("Pss_Anon:", "Pss_Shmem:")))


def cpu_seconds(processes: Sequence[Process]) -> float:
    return sum(process.cpu_seconds() for process in processes)


def cpu_seconds_once_quiet(processes: Sequence[Process]) -> float:
    """Waits until they have all but stopped working, and gives their CPU time as it was when they did."""
    deadline = time.monotonic() + QUIET_TIMEOUT_S
    after = cpu_seconds(processes)
    while time.monotonic() < deadline:
        time.sleep(QUIET_WINDOW_S)
        before, after = after, cpu_seconds(processes)
        if after - before < QUIET_CORES * QUIET_WINDOW_S:
            return before
    raise BenchError(f"the server was still busy after {QUIET_TIMEOUT_S} seconds with no load")


@contextmanager
def service(
    command: Sequence[object],
    is_ready: Callable[[], bool],
    *,
    env: Mapping[str, str] | None = None,
    user: pwd.struct_passwd | None = None,
    stop: signal.Signals = signal.SIGKILL,
) -> Iterator[Process]:
    """Runs a server for the length of a `with` block. Its log is shown if it dies."""
    words = [str(word) for word in command]
    uid, gid = (user.pw_uid, user.pw_gid) if user else (None, None)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(words, stdout=log, stderr=log, cwd="/", env=env or {}, user=uid, group=gid)

        def failure(what: str) -> BenchError:
            log.seek(0)
            return BenchError(f"{Path(words[0]).name} {what}:\n{log.read()[-2000:]}")

        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while not is_ready():
                if child.poll() is not None or time.monotonic() > deadline:
                    raise failure("did not start")
                time.sleep(0.05)
            try:
                yield Process(child.pid)
            finally:
                if child.poll():
                    raise failure("died")
        finally:
            child.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                child.wait(STOP_TIMEOUT_S)
            child.kill()
            child.wait()
