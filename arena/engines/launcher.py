"""One process of an installed game."""

import asyncio
import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import AsyncIterator, Iterator

import aiohttp
from sc2 import paths
from sc2.sc2process import SC2Process

from ...bot.python_sc2 import clean_up_game, launch_game
from ...common.errors import InputError
from ...common.processes import family
from ..match.timing import Socket
from .installation import Installation

START_SECONDS = 180
SECONDS_BETWEEN_TRIES = 0.25
SILENCE_SECONDS = 600
"""A game that gives no answer for this long has hung. It may be loading, or waiting for the other player."""

_starting = threading.Lock()


@contextlib.asynccontextmanager
async def launched(installation: Installation) -> AsyncIterator[Socket]:
    """python-sc2 starts and stops the process, but its `async with` is not used.

    That takes Ctrl-C for itself, fails outside the main thread, waits three minutes for a process that has died,
    and refuses an answer of over 4 MB, such as a long replay.
    """
    game = _GameProcess()
    with family() as members, _stopped_at_the_end(game):
        async with aiohttp.ClientSession() as http:
            try:
                child = game.start(installation)
                members.adopt(child.pid)
                async with asyncio.timeout(START_SECONDS):
                    socket = await _connect(child, game.url, http)
            except OSError as error:
                cause = str(error) or f"nothing answered at {game.url} in {START_SECONDS} seconds"
                remedy = "set SC2CLIENTHOST and SC2SERVERHOST" if paths.PF == "WSL2" else "repair it"
                raise InputError(
                    f"{installation.executable} did not start ({cause}); {remedy}, or use --engine sim"
                ) from error
            async with socket:
                yield socket


class _GameProcess:
    def __init__(self) -> None:
        self._process = SC2Process()
        self._child: subprocess.Popen | None = None
        self.url = self._process.ws_url

    def start(self, installation: Installation) -> subprocess.Popen:
        """python-sc2 would read SC2PATH by itself, and leave a relative one to be read from the game's own folder."""
        inner = paths.CWD[paths.PF]
        places = {
            "BASE": installation.folder,
            "EXECUTABLE": installation.executable,
            "CWD": installation.folder / inner if inner else None,
        }
        with _starting:
            for name, place in places.items():
                setattr(paths.Paths, name, place)
            try:
                self._child = launch_game(self._process)
            finally:
                for name in places:
                    delattr(paths.Paths, name)
        return self._child

    def stop(self) -> None:
        with contextlib.suppress(OSError):  # Windows may not yet let go of the game's temporary folder.
            clean_up_game(self._process)
        if self._child is not None and not paths.PF.startswith("WSL"):
            self._child.kill()  # python-sc2 only asks it to end, which a hung game ignores.
            self._child.wait()


async def _connect(child: subprocess.Popen, url: str, http: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
    # Under Wine and WSL the process is a starter, which exits with 0 while the game runs on.
    is_starter = "WINE" in os.environ or paths.PF.startswith("WSL")
    timeout = aiohttp.ClientWSTimeout(ws_receive=SILENCE_SECONDS, ws_close=1)
    while (status := child.poll()) is None or (is_starter and status == 0):
        await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        with contextlib.suppress(aiohttp.ClientError):
            return await http.ws_connect(url, timeout=timeout, max_msg_size=0)
    raise OSError(f"it exited with status {status}")


@contextlib.contextmanager
def _stopped_at_the_end(game: _GameProcess) -> Iterator[None]:
    """Also when this process is told to terminate, since a game left behind holds gigabytes."""

    def terminate(*_: object) -> None:
        game.stop()
        signal.signal(signal.SIGTERM, previous)
        signal.raise_signal(signal.SIGTERM)

    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, terminate)
            stack.callback(signal.signal, signal.SIGTERM, previous)
        stack.callback(game.stop)
        yield
