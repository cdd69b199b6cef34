"""What a run was measured on."""

import os
import re
import statistics
import time
from pathlib import Path

from .postgres import tool
from .process import output_of, scratch
from .programs import node_binary


def fsync_ms() -> float:
    """The median for overwriting one page, where the databases are kept."""
    times = []
    with scratch() as folder, (folder / "probe").open("wb", buffering=0) as file:
        for _ in range(100):
            os.pwrite(file.fileno(), os.urandom(8192), 0)
            start = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}, {memory_gib:.0f} GiB, "
        f"fsync {fsync_ms():.2f} ms, Postgres {output_of([tool('postgres'), '--version']).split()[2]}, "
        f"Node {output_of([node_binary(), '--version'])}"
    )
