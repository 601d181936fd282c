"""The simulator behind `ws://HOST:PORT/sc2api`, and the relay by which two such processes play one game."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator

import aiohttp
from aiohttp import web

from ...common.errors import InputError
from .refusal import RefusalError, RequestError
from .server import Server
from .session import Session

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
PATH = "/sc2api"
RELAYED_HEADER = "X-Simulator-Relayed"
LARGEST_REQUEST_BYTES = 64 << 20
HIGHEST_PORT = 65535
HOST_WAIT_SECONDS = 120
"""How long a joining process looks for the one that hosts."""
RETRY_SECONDS = 0.05
SHUTDOWN_SECONDS = 0.1


class Listener:
    """Serves a `Server` on a port, and on a second one while it hosts a game for another process."""

    def __init__(self, server: Server, host: str) -> None:
        self.server = server
        self.host_name = host
        self.port = 0
        self.quit = asyncio.Event()
        """Set once a client has asked the simulator to quit."""
        application = web.Application()
        application.router.add_get(PATH, self._converse)
        self._runner = web.AppRunner(
            application, access_log=None, handler_cancellation=True, shutdown_timeout=SHUTDOWN_SECONDS
        )
        self._second_site: web.TCPSite | None = None
        self._second_site_port = 0

    @property
    def url(self) -> str:
        host = f"[{self.host_name}]" if ":" in self.host_name else self.host_name
        return f"ws://{host}:{self.port}{PATH}"

    async def open(self, port: int) -> None:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, self.host_name, port).start()
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot listen on {self.host_name}:{port} ({error}); choose another port") from error
        self.port = self._runner.addresses[0][1]
        self.server.network = self

    async def close(self) -> None:
        await self._runner.cleanup()

    async def host(self, port: int) -> None:
        if port == self._second_site_port:
            return
        if self._second_site is not None:
            await self._second_site.stop()
        self._second_site, self._second_site_port = web.TCPSite(self._runner, LOOPBACK, port), port
        try:
            await self._second_site.start()
        except (OSError, OverflowError) as error:
            # The other client may yet come to this server's own port, so the game stays open.
            log.warning("Another process cannot join through port %d: %s", port, error)
            self._second_site_port = 0

    async def reach(self, port: int) -> "HostConnection":
        if not 0 < port <= HIGHEST_PORT or port in (self.port, self._second_site_port):
            raise RefusalError("NetworkError", f"no other simulator can host a game on port {port}")
        return await HostConnection.open(port)

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        if _foreign_origin(request):
            raise web.HTTPForbidden(text="Web pages may not drive the simulator")
        socket = web.WebSocketResponse(compress=False, max_msg_size=LARGEST_REQUEST_BYTES, decode_text=False)
        await socket.prepare(request)
        session = Session(self.server, relayed=RELAYED_HEADER in request.headers)
        try:
            async for message in socket:
                # pysc2 sends its requests in text frames.
                if message.type in (aiohttp.WSMsgType.BINARY, aiohttp.WSMsgType.TEXT):
                    await socket.send_bytes(await session.handle(message.data))
                if session.quit:
                    break
            await socket.close()
        except ConnectionError:
            log.info("A client went away before its answer")
        finally:
            await session.close()
            if session.quit:
                self.quit.set()
        return socket


def _foreign_origin(request: web.Request) -> bool:
    """Whether a page in a browser opened the socket. Some API clients send an origin too, but it is the server."""
    return request.headers.get("Origin", request.host).rpartition("//")[2] != request.host


class HostConnection:
    """From the process that joins a game to the process that hosts it, on the same machine."""

    def __init__(self, http: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._http = http
        self._socket = socket

    @classmethod
    async def open(cls, port: int) -> "HostConnection":
        deadline = time.monotonic() + HOST_WAIT_SECONDS
        async with contextlib.AsyncExitStack() as cleanup:
            http = await cleanup.enter_async_context(aiohttp.ClientSession(headers={RELAYED_HEADER: "1"}))
            while time.monotonic() < deadline:
                try:
                    socket = await http.ws_connect(f"ws://{LOOPBACK}:{port}{PATH}", max_msg_size=0)
                except aiohttp.ClientConnectorError:
                    await asyncio.sleep(RETRY_SECONDS)
                except aiohttp.ClientError:
                    break
                else:
                    cleanup.pop_all()
                    return cls(http, socket)
        raise RefusalError(
            "NetworkError", f"no game was created here, and no simulator of this machine hosts one on port {port}"
        )

    async def ask(self, request: bytes) -> bytes:
        try:
            await self._socket.send_bytes(request)
            return await self._socket.receive_bytes()
        except (ConnectionError, TypeError) as error:
            raise RequestError("The simulator that hosts this game has gone") from error

    async def close(self) -> None:
        async with self._http:
            await self._socket.close()


async def serve_until_quit(server: Server, host: str, port: int) -> None:
    async with listening(server, host, port) as listener:
        await listener.quit.wait()


@contextlib.asynccontextmanager
async def listening(server: Server, host: str = LOOPBACK, port: int = 0) -> AsyncIterator[Listener]:
    """Serve for as long as the block runs. Port 0 takes a free one; see the listener's `port` and `url`."""
    listener = Listener(server, host)
    try:
        await listener.open(port)
        yield listener
    finally:
        await listener.close()
