"""Runs someone's bot in a process of its own, and serves it a seat on loopback as the ladder would."""

import asyncio
import contextlib
import json
import os
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from aiohttp import WSMessage, WSMsgType, web
from google.protobuf.message import DecodeError

from arena.briefing import Briefing
from arena.errors import EngineError
from arena.ladder_bots import ladder_entry
from arena.outcome import Account
from arena.players import Guest
from arena.seat import Seat
from gamedata.names import InputError

LOOPBACK = "127.0.0.1"
START_SECONDS = 120
PARTING_SECONDS = 30
"""How long a bot may take to save its data and exit once its socket is closed."""
LINES_KEPT = 40
LONGEST_LINE = 1 << 24


@dataclass(frozen=True)
class Terms:
    briefing: Briefing
    realtime: bool
    silence_seconds: int
    on_decision: Callable[[dict[str, Any]], None]
    on_output: Callable[[str], None]


class Visit:
    """One game of one guest."""

    def __init__(self, guest: Guest, seat: Seat, terms: Terms) -> None:
        self.guest = guest
        self.seat = seat
        self.terms = terms
        self.account = Account()
        self._output: deque[str] = deque(maxlen=LINES_KEPT)
        self._connected: asyncio.Future[web.WebSocketResponse] = asyncio.get_running_loop().create_future()
        self._over = asyncio.Event()

    async def play(self) -> Account:
        """A bot that fails before it joins is bad input. One that fails later has crashed, and loses."""
        with contextlib.ExitStack() as files:
            guest = self.guest
            file = guest.path if guest.class_name else files.enter_context(ladder_entry(guest.path))
            async with self._listening() as port, self._process(file, port) as exited:
                await asyncio.wait([self._connected, exited], timeout=START_SECONDS, return_when="FIRST_COMPLETED")
                fault = await self._converse() if self._connected.done() else f"it did not connect to port {port}"
                finished = self.seat.result is not None
                await self.seat.leave()
                self._over.set()
                if fault is None:
                    await asyncio.wait([exited], timeout=PARTING_SECONDS)
                cause = self._last_error() if exited.done() or fault is None else fault
        if not self.seat.player_id:
            raise InputError(f"the bot {guest.name} did not join the game: {cause}")
        return replace(self.account, crash=None if finished else cause)

    async def _converse(self) -> str | None:
        """Serve the bot until it closes its socket. If it has to be dropped instead, say why."""
        socket = self._connected.result()
        while message := await self._next_message(socket):
            try:
                if message.type is WSMsgType.BINARY:
                    await socket.send_bytes(await self.seat.serve(message.data))
                elif message.type is WSMsgType.TEXT:
                    self._take_note(json.loads(message.data))
                else:
                    return None
            except ConnectionError:
                return None
            except EngineError:
                if self.seat.failure:
                    raise
                return None
            except (DecodeError, ValueError, TypeError):
                return "it sent something that is not a request"
        return f"it sent nothing for {self.terms.silence_seconds} seconds"

    async def _next_message(self, socket: web.WebSocketResponse) -> WSMessage | None:
        # Counted second by second, so that time in which the other player holds this process is not charged.
        for _ in range(self.terms.silence_seconds):
            with contextlib.suppress(TimeoutError):
                return await socket.receive(timeout=1)
        return None

    def _take_note(self, note: dict[str, Any]) -> None:
        if "decision" in note:
            self.terms.on_decision(note["decision"])
        if "account" in note:
            self.account = Account(**note["account"])

    def _last_error(self) -> str:
        """The last line that names an exception, or else the last line."""
        lines = [line for line in self._output if line.strip()] or ["it stopped and printed nothing"]
        errors = [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception"))]
        return (errors or lines)[-1].strip()

    @contextlib.asynccontextmanager
    async def _listening(self) -> AsyncIterator[int]:
        application = web.Application()
        application.router.add_get("/sc2api", self._accept)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, LOOPBACK, 0).start()
            yield runner.addresses[0][1]
        finally:
            self._over.set()
            await runner.cleanup()

    async def _accept(self, request: web.Request) -> web.WebSocketResponse:
        if self._connected.done():
            raise web.HTTPConflict(text="This seat is taken")
        socket = web.WebSocketResponse(compress=False, max_msg_size=0)
        await socket.prepare(request)
        self._connected.set_result(socket)
        await self._over.wait()
        return socket

    @contextlib.asynccontextmanager
    async def _process(self, file: Path, port: int) -> AsyncIterator[asyncio.Future[Any]]:
        """Gives a future that is done when the process has exited and all its output is read."""
        paths = filter(None, (os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1])))
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-m", "arena.guest_main", json.dumps(self._job(file, port))),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8"},
            limit=LONGEST_LINE,
        )
        exited = asyncio.ensure_future(self._read_output(process))
        try:
            yield exited
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await asyncio.wait([exited], timeout=1)
            exited.cancel()

    async def _read_output(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout is not None
        async for data in process.stdout:
            self._output.append(data.decode(errors="replace").rstrip())
            self.terms.on_output(self._output[-1])
        await process.wait()

    def _job(self, file: Path, port: int) -> dict[str, Any]:
        terms = self.terms
        ladder = {"LadderServer": LOOPBACK, "GamePort": port, "StartPort": port, "OpponentId": terms.briefing.opponent}
        arguments = [word for name, value in ladder.items() for word in (f"--{name}", str(value))]
        return {
            "file": str(file),
            "class": self.guest.class_name,
            "url": f"ws://{LOOPBACK}:{port}/sc2api",
            "realtime": terms.realtime,
            "briefing": asdict(terms.briefing),
            "arguments": arguments + ["--RealTime"] * terms.realtime,
        }
