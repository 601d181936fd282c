"""The two things that a ladder gives a bot: a process to run in, and a websocket on loopback to call."""

import asyncio
import contextlib
import os
import socket
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from aiohttp import web

from ...common.processes import family, kill_family
from .bot_log import plain_line

LOOPBACK = "127.0.0.1"
LINES_KEPT = 1000
LONGEST_LINE = 1 << 24
OUTPUT_SECONDS = 0.25
"""How long after a process has exited its last lines are waited for."""


class Endpoint:
    """The websocket server that one bot connects to."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.connected: asyncio.Future[web.WebSocketResponse] = asyncio.get_running_loop().create_future()
        self._closed = asyncio.Event()
        self._transport: asyncio.Transport | None = None

    async def wait_for(self, bot: "BotProcess", timeout_seconds: int) -> web.WebSocketResponse | None:
        """The bot's socket, or None if it exits or runs out of time before it connects."""
        outcomes: list[asyncio.Future[Any]] = [self.connected, bot.exited]
        await asyncio.wait(outcomes, timeout=timeout_seconds, return_when="FIRST_COMPLETED")
        if bot.process.returncode == 0:  # It may have been a launcher that left the bot running.
            outcomes = [self.connected, bot.output]
            await asyncio.wait(outcomes, timeout=timeout_seconds, return_when="FIRST_COMPLETED")
        return self.connected.result() if self.connected.done() else None

    def close(self) -> None:
        self._closed.set()

    def drop(self) -> None:
        """End the connection without the websocket's closing handshake."""
        if self._transport is not None:
            self._transport.close()
        self.close()

    async def accept(self, request: web.Request) -> web.WebSocketResponse:
        if self.connected.done():
            raise web.HTTPConflict(text="A bot is connected already")
        connection = web.WebSocketResponse(compress=False, max_msg_size=0)
        await connection.prepare(request)
        self._transport = request.transport
        self.connected.set_result(connection)
        await self._closed.wait()
        return connection


@contextlib.asynccontextmanager
async def open_endpoint(suits: Callable[[int], bool] = lambda port: True) -> AsyncIterator[Endpoint]:
    """On a free port for which `suits` holds."""
    with contextlib.ExitStack() as unsuitable:
        while not suits((listener := socket.create_server((LOOPBACK, 0))).getsockname()[1]):
            unsuitable.enter_context(listener)
    endpoint = Endpoint(listener.getsockname()[1])
    application = web.Application()
    application.router.add_get("/sc2api", endpoint.accept)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield endpoint
    finally:
        endpoint.close()
        await runner.cleanup()


class BotProcess:
    def __init__(self, process: asyncio.subprocess.Process, on_output: Callable[[str], None]) -> None:
        self.process = process
        self.last_lines: deque[str] = deque(maxlen=LINES_KEPT)
        self.output = asyncio.ensure_future(self._read(on_output))
        """Done when the process has exited, and so has each of its children that could still print."""
        self.exited = asyncio.ensure_future(self._exit())

    def errors(self) -> list[str]:
        """The lines that name an exception, or else the last line."""
        lines = [line.strip() for line in self.last_lines if line.strip()] or ["it stopped and printed nothing"]
        return [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception"))] or lines[-1:]

    def last_error(self) -> str:
        return self.errors()[-1]

    def kill(self) -> None:
        if self.process.returncode is None:
            kill_family(self.process.pid)

    async def _exit(self) -> None:
        """`Process.wait` would also wait for the children that share its output."""
        while self.process.returncode is None and not self.output.done():
            await asyncio.wait([self.output], timeout=OUTPUT_SECONDS)
        await asyncio.wait([self.output], timeout=OUTPUT_SECONDS)

    async def _read(self, on_output: Callable[[str], None]) -> None:
        assert self.process.stdout is not None
        while not self.process.stdout.at_eof():
            with contextlib.suppress(ValueError):  # A line over the limit is dropped.
                if data := await self.process.stdout.readline():
                    line = data.decode(errors="replace").rstrip()
                    self.last_lines.append(plain_line(line))
                    on_output(line)
        await self.process.wait()


@contextlib.asynccontextmanager
async def bot_process(
    command: Sequence[str],
    on_output: Callable[[str], None],
    *,
    env: Mapping[str, str] = os.environ,
    temp_folders: Sequence[Path] = (),
    **options: Any,
) -> AsyncIterator[BotProcess]:
    """It and all that it starts are killed when the block or this process ends. The options are `Popen`'s."""
    pipes = asyncio.subprocess
    options |= {"stdin": pipes.DEVNULL, "stdout": pipes.PIPE, "stderr": pipes.STDOUT, "start_new_session": True}
    with family(*temp_folders) as members:
        process = await asyncio.create_subprocess_exec(
            *command, limit=LONGEST_LINE, env={**env, **members.environment}, **options
        )
        members.adopt(process.pid)
        bot = BotProcess(process, on_output)
        try:
            yield bot
        finally:
            members.kill()
            await asyncio.wait([bot.output], timeout=1)
            bot.output.cancel()
            bot.exited.cancel()


def ladder_arguments(port: int, opponent_id: str) -> list[str]:
    return ["--GamePort", str(port), "--LadderServer", LOOPBACK, "--StartPort", str(port), "--OpponentId", opponent_id]
