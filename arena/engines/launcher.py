"""A socket to one process of an installed game."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import aiohttp

from ...common.errors import InputError
from ...common.game_process import GameProcess, started_game
from ...common.installation import Installation
from ..match.timing import Socket

START_SECONDS = 180
SECONDS_BETWEEN_TRIES = 0.25
SILENCE_SECONDS = 600
"""A game that gives no answer for this long has hung. It may be loading, or waiting for the other player."""


@contextlib.asynccontextmanager
async def launched(installation: Installation) -> AsyncIterator[Socket]:
    installation.check_startable()
    with contextlib.ExitStack() as stack:
        async with aiohttp.ClientSession() as http:
            try:
                game = stack.enter_context(started_game(installation))
                async with asyncio.timeout(START_SECONDS):
                    socket = await _connect(game, http)
            except OSError as error:
                cause = str(error) or f"nothing answered at {game.url} in {START_SECONDS} seconds"
                raise InputError(
                    f"{installation.executable} did not start ({cause}); {installation.repair}, or use --engine sim"
                ) from error
            game.note_listening()
            async with socket:
                yield socket


async def _connect(game: GameProcess, http: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
    timeout = aiohttp.ClientWSTimeout(ws_receive=SILENCE_SECONDS, ws_close=1)
    while game.running:
        await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        with contextlib.suppress(aiohttp.ClientError):
            return await http.ws_connect(game.url, timeout=timeout, max_msg_size=0)
    raise OSError(f"it exited with status {game.exit_status}")
