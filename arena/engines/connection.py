"""Starts an engine, and gives each player a socket to it."""

import contextlib
import threading
from collections.abc import AsyncIterator

from s2clientprotocol import sc2api_pb2 as api

from ...common.home import maps_folder
from ...common.installation import Installation
from ...gamedata.patch import Patch
from ..errors import EngineError
from ..match.timing import Socket
from .launcher import launched

_warming = threading.Lock()
"""A Dask worker plays a game in each of its threads, and a kernel can be prepared only once."""


async def exchange(socket: Socket, request: bytes) -> bytes:
    try:
        await socket.send_bytes(request)
        return await socket.receive_bytes()
    except TimeoutError as error:
        raise EngineError("the engine stopped answering") from error
    except (ConnectionError, TypeError) as error:  # aiohttp raises TypeError for a frame that closes the socket.
        raise EngineError("the engine closed its connection before the game was over") from error


async def ask(socket: Socket, request: api.Request) -> api.Response:
    return api.Response.FromString(await exchange(socket, request.SerializeToString()))


def prepare_engine(installation: Installation | None) -> None:
    """Call it before the event loop starts, which would put off a Ctrl-C for as long as the simulator compiles."""
    if installation is None:
        with _warming:
            from ...simulator.api.warmup import warm_up

            warm_up()


@contextlib.asynccontextmanager
async def running_engine(
    installation: Installation | None, clients: int, patch: Patch | None = None
) -> AsyncIterator[list[Socket]]:
    """One process of the installation for each client or, with none, the simulator in this process."""
    async with contextlib.AsyncExitStack() as stack:
        sockets: list[Socket] = []
        if installation is None:
            from ...simulator.api.local import LocalConnection
            from ...simulator.api.server import Server

            server = Server(maps_folder(), patch=patch)
            sockets += [LocalConnection(server) for _ in range(clients)]
            for socket in sockets:
                stack.push_async_callback(socket.close)
        else:
            sockets += [await stack.enter_async_context(launched(installation)) for _ in range(clients)]
        yield sockets
