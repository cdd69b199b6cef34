"""A real server, with one match that has ended."""

import asyncio
import os
import subprocess
from dataclasses import dataclass

import httpx
import pytest
from deepsix import Api, Radar, Session, play_match


@dataclass
class Served:
    url: str
    match: str
    name: str
    token: str

    def text(self, route):
        return httpx.get(f"{self.url}/api/v1/{route}").raise_for_status().text

    def save(self, route, folder):
        (folder / route).write_text(self.text(route))
        return folder / route


def scan_and_sweep(view):
    """Under advanced simultaneous rules, this gives most kinds of event."""
    return Radar("C3") if view.fuel >= 2 else view.enemy.open[: view.shots]


async def play(url):
    async with Api(url) as api:
        await api.register("ada", "a long password")
        async with Session(api) as session:
            match = await session.bot_start("easy", rules={"advanced": True, "shots": "salvo_3"})
            await play_match(session, match, scan_and_sweep)
            return Served(url, match, session.player["name"], api.token)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    command = [os.environ["DEEPSIX_BIN"], "serve", "--listen", "127.0.0.1:0", "--no-rate-limits"]
    command += ["--database-url", f"sqlite://{folder}/deepsix.db"]
    with subprocess.Popen(command, cwd=folder, env={}, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            yield asyncio.run(play(url))
        finally:
            server.kill()
