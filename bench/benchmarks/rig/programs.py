"""Finding, and if need be building, what the benchmarks run."""

import os
from functools import cache
from pathlib import Path

from .output import note
from .process import ROOT, BenchError, find, output_of

PEERS = ROOT / "bench" / "peers"
OLDEST_NODE = 22


def built(variable: str, path: str, *selection: str) -> Path:
    """The program that the variable names, or else a release build."""
    if chosen := os.environ.get(variable):
        return Path(find(chosen, f"${variable} names it")).resolve()
    note(f"Building {Path(path).name}")
    output_of([find("cargo", "install Rust"), "build", "--release", "--locked", *selection])
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / path


@cache
def deepsix_binary() -> Path:
    return built("DEEPSIX_BIN", "deepsix")


@cache
def driver_binary() -> Path:
    name = "deepsix-bench-driver"
    return built("BENCH_DRIVER", f"examples/{name}", "--example", name)


@cache
def node_binary() -> str:
    """A Node that is new enough for Colyseus: $NODE, or the one on the path, or else one from conda-forge."""
    node = find(os.environ.get("NODE", "node"), "install Node.js")
    if int(output_of([node, "-p", "parseInt(process.versions.node)"])) >= OLDEST_NODE:
        return node
    remedy = f"Colyseus needs Node {OLDEST_NODE} or newer; set $NODE to one"
    if "NODE" in os.environ:
        raise BenchError(remedy)
    prefix = ROOT / "target" / "bench" / "node"
    if not (prefix / "bin" / "node").exists():
        note("Installing Node from conda-forge")
        output_of([find("micromamba", remedy), "create", "-qy", "-p", prefix, "-c", "conda-forge", "nodejs=26"])
    return str(prefix / "bin" / "node")


def install_peers() -> None:
    installed = PEERS / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (PEERS / "package-lock.json").stat().st_mtime:
        note("Installing the peers from npm")
        output_of([find("npm", "install Node.js"), "ci", "--no-audit", "--no-fund"], PEERS)
