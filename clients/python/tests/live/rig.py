"""A real server on loopback, behind a relay that keeps one address across restarts and can lose frames."""

import asyncio
import contextlib
import os
import sqlite3

PASSWORD = "a long password"
SMALL = {"grid": 7, "fleet": [2]}


def sweep(view):
    return view.enemy.open[: view.shots]


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.database = folder / "deepsix.db"
        self.flags = ["--no-rate-limits"]
        self.process = None
        self.losing = None
        self.losses = 0
        self.passable = asyncio.Event()
        self.passable.set()
        self.writers = set()
        self.relays = set()

    async def open(self):
        await self.start()
        self.listener = await asyncio.start_server(self.relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}"

    async def close(self):
        self.listener.close()
        self.passable.set()
        await self.kill()
        self.cut()
        await asyncio.gather(*self.relays)

    async def deepsix(self, subcommand, *args, **options):
        settings = {"DEEPSIX_TIMING_PAIRING": "20ms", "DEEPSIX_TIMING_SWEEP": "100ms"}
        command = [os.environ["DEEPSIX_BIN"], subcommand, "--database-url", f"sqlite://{self.database}", *args]
        with (self.folder / "log").open("a") as log:
            return await asyncio.create_subprocess_exec(*command, env=settings, cwd=self.folder, stderr=log, **options)

    async def start(self):
        self.process = await self.deepsix("serve", "--listen", "127.0.0.1:0", *self.flags, stdout=-1)
        greeting = await self.process.stdout.readline()
        assert greeting, (self.folder / "log").read_text()
        self.port = int(greeting.rsplit(b":", 1)[1])

    async def kill(self):
        """`kill -9`."""
        self.port = None
        if self.process.returncode is None:
            self.process.kill()
        await self.process.communicate()

    async def admin(self, *args):
        assert await (await self.deepsix("admin", *args, stdout=asyncio.subprocess.DEVNULL)).wait() == 0

    def back_up(self):
        with contextlib.closing(sqlite3.connect(self.database)) as live:
            live.execute("VACUUM INTO ?", [str(self.folder / "backup.db")])

    async def restore(self):
        await self.kill()
        self.database = self.folder / "backup.db"
        await self.start()

    def cut(self):
        for writer in self.writers:
            writer.transport.abort()

    @contextlib.contextmanager
    def outage(self):
        """Cuts all who came through the relay, and holds them off meanwhile."""
        self.passable.clear()
        self.cut()
        yield
        self.passable.set()

    @contextlib.contextmanager
    def lose(self, what):
        """Cuts a socket at its next "command", or at the "reply" to that, of which it sees nothing."""
        self.losing, losses = what, self.losses
        yield
        assert self.losses == losses + 1

    async def relay(self, client_reader, client):
        self.relays.add(asyncio.current_task())
        writers = [client]
        self.writers.add(client)
        with contextlib.suppress(OSError):
            await self.passable.wait()
            if self.port:
                server_reader, server = await asyncio.open_connection("127.0.0.1", self.port)
                writers.append(server)
                request = await client_reader.read(1 << 16)
                server.write(request)
                is_socket = request.startswith(b"GET /api/v1/ws ")
                await asyncio.gather(
                    self.pump(client_reader, server, is_socket and "command"),
                    self.pump(server_reader, client, is_socket and "reply"),
                )
        for writer in writers:
            writer.transport.abort()
        self.writers.discard(client)

    async def pump(self, reader, writer, carries):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                if self.losing != carries:
                    writer.write(data)
                elif carries == "command" or b'"type":"ok"' in data:
                    self.losing = None
                    self.losses += 1
                    break
        writer.close()
