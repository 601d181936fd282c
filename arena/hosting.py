"""The two things that a ladder gives a bot: a process to run in, and a websocket on loopback to call."""

import asyncio
import contextlib
import socket
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from aiohttp import WSMessage, web

from dataset.processes import kill_family

LOOPBACK = "127.0.0.1"
LINES_KEPT = 40
LONGEST_LINE = 1 << 24


class Door:
    """A websocket that admits one caller."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.connected: asyncio.Future[web.WebSocketResponse] = asyncio.get_running_loop().create_future()
        self._closed = asyncio.Event()
        self._transport: asyncio.Transport | None = None

    async def is_called_by(self, bot: "BotProcess", patience_seconds: int) -> bool:
        """Wait until the bot has connected, has exited or has had its time."""
        outcomes: list[asyncio.Future[Any]] = [self.connected, bot.exited]
        await asyncio.wait(outcomes, timeout=patience_seconds, return_when="FIRST_COMPLETED")
        return self.connected.done()

    async def next_message(self, patience_seconds: int) -> WSMessage | None:
        # Counted second by second, so that time in which the other player holds this process is not charged.
        for _ in range(patience_seconds):
            with contextlib.suppress(TimeoutError):
                return await self.connected.result().receive(timeout=1)
        return None

    def close(self) -> None:
        self._closed.set()

    def drop(self) -> None:
        """End the connection without the websocket's closing handshake."""
        if self._transport is not None:
            self._transport.close()
        self.close()

    async def accept(self, request: web.Request) -> web.WebSocketResponse:
        if self.connected.done():
            raise web.HTTPConflict(text="This seat is taken")
        caller = web.WebSocketResponse(compress=False, max_msg_size=0)
        await caller.prepare(request)
        self._transport = request.transport
        self.connected.set_result(caller)
        await self._closed.wait()
        return caller


@contextlib.asynccontextmanager
async def open_door(suits: Callable[[int], bool] = lambda port: True) -> AsyncIterator[Door]:
    """On a free port that suits."""
    with contextlib.ExitStack() as unsuitable:
        while not suits((listener := socket.create_server((LOOPBACK, 0))).getsockname()[1]):
            unsuitable.enter_context(listener)
    door = Door(listener.getsockname()[1])
    application = web.Application()
    application.router.add_get("/sc2api", door.accept)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield door
    finally:
        door.close()
        await runner.cleanup()


class BotProcess:
    def __init__(self, process: asyncio.subprocess.Process, on_output: Callable[[str], None]) -> None:
        self.process = process
        self.last_lines: deque[str] = deque(maxlen=LINES_KEPT)
        self.exited = asyncio.ensure_future(self._read(on_output))
        """Done when the process has exited and all its output is read."""

    def last_error(self) -> str:
        """The last line that names an exception, or else the last line."""
        lines = [line for line in self.last_lines if line.strip()] or ["it stopped and printed nothing"]
        errors = [line for line in lines if line.partition(":")[0].endswith(("Error", "Exception"))]
        return (errors or lines)[-1].strip()

    def kill(self) -> None:
        if self.process.returncode is None:
            kill_family(self.process.pid)

    async def _read(self, on_output: Callable[[str], None]) -> None:
        assert self.process.stdout is not None
        async for data in self.process.stdout:
            self.last_lines.append(data.decode(errors="replace").rstrip())
            on_output(self.last_lines[-1])
        await self.process.wait()


@contextlib.asynccontextmanager
async def bot_process(
    command: Sequence[str], on_output: Callable[[str], None], **options: Any
) -> AsyncIterator[BotProcess]:
    """It is killed when the block ends. The options are those of `subprocess.Popen`."""
    pipes = asyncio.subprocess
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipes.DEVNULL, stdout=pipes.PIPE, stderr=pipes.STDOUT, limit=LONGEST_LINE, **options
    )
    bot = BotProcess(process, on_output)
    try:
        yield bot
    finally:
        bot.kill()
        await asyncio.wait([bot.exited], timeout=1)
        bot.exited.cancel()


def ladder_arguments(port: int, opponent_id: str) -> list[str]:
    return ["--GamePort", str(port), "--LadderServer", LOOPBACK, "--StartPort", str(port), "--OpponentId", opponent_id]
