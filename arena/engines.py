"""Starts an engine, and gives each player a socket to it."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterator

from s2clientprotocol import sc2api_pb2 as api
from sc2.sc2process import SC2Process

from arena.errors import EngineError
from arena.home import maps_folder
from arena.installation import Installation
from arena.timing import Socket
from gamedata.names import InputError


async def exchange(socket: Socket, request: bytes) -> bytes:
    try:
        await socket.send_bytes(request)
        return await socket.receive_bytes()
    except (ConnectionError, TypeError) as error:  # aiohttp raises TypeError for a frame that closes the socket.
        raise EngineError("the engine closed its connection before the game was over") from error


async def ask(socket: Socket, request: api.Request) -> api.Response:
    return api.Response.FromString(await exchange(socket, request.SerializeToString()))


@contextlib.asynccontextmanager
async def running_engine(installation: Installation | None, clients: int) -> AsyncIterator[list[Socket]]:
    """One process of the installation for each client or, with none, the simulator in this process."""
    async with contextlib.AsyncExitStack() as stack:
        sockets: list[Socket] = []
        if installation is None:
            from simulator.api.local import LocalConnection
            from simulator.api.server import Server

            server = Server(maps_folder())
            sockets += [LocalConnection(server) for _ in range(clients)]
            for socket in sockets:
                stack.push_async_callback(socket.close)
        else:
            sockets += [await _launch(installation, stack) for _ in range(clients)]
        yield sockets


async def _launch(installation: Installation, stack: contextlib.AsyncExitStack) -> Socket:
    # python-sc2 takes Ctrl-C for itself when it starts the game, and leaves it unhandled when it stops it.
    on_interrupt = signal.getsignal(signal.SIGINT)
    stack.callback(signal.signal, signal.SIGINT, on_interrupt)
    process = SC2Process()
    starting = asyncio.ensure_future(stack.enter_async_context(process))
    try:
        while not starting.done():
            await asyncio.wait([starting], timeout=0.1)
            signal.signal(signal.SIGINT, on_interrupt)
            if process._process is not None and (status := process._process.poll()):
                raise OSError(f"it exited with status {status}")
        return starting.result()._ws
    except OSError as error:
        raise InputError(
            f"{installation.executable} did not start ({error}); repair it, or use --engine sim"
        ) from error
    finally:
        starting.cancel()
        await asyncio.wait([starting])
