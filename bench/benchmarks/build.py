"""The CPU time of a cold release build, beside that of an earlier commit."""

import io
import resource
import shutil
import subprocess
import tarfile
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .rig.output import Figures, Ratio, note, print_table, print_targets
from .rig.process import ROOT, BenchError, find, output_of, scratch

CPU = "CPU seconds"
BINARIES = ROOT / "target" / "bench"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--baseline", default="b7cf5a8", help="the commit to compare HEAD with")


def unpack(commit: str, folder: Path) -> None:
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode != 0:
        raise BenchError(f"git has no commit {commit}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(commit: str) -> Figures:
    """Keeps the binary, for the other benchmarks."""
    cargo = find("cargo", "install Rust")
    with scratch() as folder:
        unpack(commit, folder)
        output_of([cargo, "fetch", "--locked"], folder)
        note(f"Building {commit}")
        cpu_before, began = children_cpu_seconds(), time.monotonic()
        output_of([cargo, "build", "--release", "--locked", "--target-dir=target"], folder)
        spent = {CPU: children_cpu_seconds() - cpu_before, "seconds": time.monotonic() - began}
        BINARIES.mkdir(parents=True, exist_ok=True)
        binary = Path(shutil.copy(folder / "target/release/deepsix", BINARIES / f"deepsix-{commit.replace('/', '-')}"))
    note(f"Its binary is {binary}")
    return spent | {"MiB": binary.stat().st_size / 2**20}


def run(options: Namespace) -> Figures:
    rows = {commit: build(commit) for commit in (options.baseline, "HEAD")}
    print_table("commit", rows)
    return print_targets({"cpu": Ratio(rows["HEAD"][CPU], rows[options.baseline][CPU], 1)})
