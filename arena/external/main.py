"""The process in which a bot's class plays: `python -P -m carl_sc2.arena.external.main JOB`, where JOB is JSON.

It may be the bot's own Python. Unless the bot is built on CARL, that needs only python-sc2, and may be as old as 3.9.
"""

import asyncio
import contextlib
import json
import pickle
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import aiohttp

from ...common.bot_loading import load_bot_class
from ...common.digests import file_digest
from ...common.errors import InputError
from ..match.timing import Socket, TimedSocket
from .tracer import trace_files


class MatchSocket:
    """The socket to the match. Beside the API's binary frames it carries the bot's notes, as JSON text."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.notes: list[dict[str, Any]] = []
        self._socket = socket

    async def flush(self) -> None:
        while self.notes:
            await self._socket.send_json(self.notes.pop(0))

    async def fetch_advisor(self) -> Any:
        """Reading the networks' files takes torch, which would be most of this process's start, game after game."""
        await self._socket.send_json({"wants": "advisor"})
        return pickle.loads(await self._socket.receive_bytes())

    async def send_bytes(self, data: bytes) -> None:
        await self.flush()
        await self._socket.send_bytes(data)

    async def receive_bytes(self) -> bytes:
        return await self._socket.receive_bytes()

    async def close(self) -> None:
        await self._socket.close()


@contextlib.asynccontextmanager
async def connect(url: str) -> AsyncIterator[MatchSocket]:
    """Bad input that is met in the block, such as a mistake in an opening file, is told to the match."""
    async with aiohttp.ClientSession() as http, http.ws_connect(url, max_msg_size=0) as socket:
        to_match = MatchSocket(socket)
        try:
            yield to_match
        except InputError as error:
            to_match.notes.append({"input_error": str(error)})
        finally:
            if not socket.closed:
                await to_match.flush()


async def report_input_error(error: InputError, url: str) -> None:
    async with connect(url):
        raise error


async def play_class(kind: type, job: dict[str, Any]) -> None:
    async with connect(job["url"]) as to_match:
        built_on_carl = any(base.__module__ == "carl_sc2.bot.carl_bot" for base in kind.__mro__)
        if built_on_carl:
            from ...learning.advice import Advisor
            from ..match.context import MatchContext
            from ..match.own_bot import check_race, close_bot, make_bot

            advisor = await to_match.fetch_advisor() if job["shares_python"] else Advisor.load()
            context = MatchContext(**job["context"])
            ai = make_bot(kind, context, advisor, lambda made: to_match.notes.append({"decision": made}))
            check_race(ai, job["race"])
            ai.on_goal = lambda goal: to_match.notes.append({"goal": goal})
            if job["explains"]:
                ai.on_explanation = lambda told: to_match.notes.append({"explanation": told})
        else:
            ai = kind()
        timed = TimedSocket(to_match, ai)
        try:
            await _play(timed, ai, job["race"], job["realtime"])
        finally:
            report = close_bot(ai) if built_on_carl else {}
            to_match.notes.append({"report": {**report, "step_ms": timed.step_ms}})


async def _play(socket: Socket, ai: Any, race: str, realtime: bool) -> None:
    from sc2.data import Race
    from sc2.main import play_from_websocket
    from sc2.player import Bot

    # The slot sets the ports.
    await play_from_websocket(socket, Bot(Race[race], ai), realtime, None, should_close=False)  # type: ignore[arg-type]


def main(job: dict[str, Any]) -> None:
    file = Path(job["file"])
    if job["trace"]:
        trace_files(**job["trace"], digest=file_digest)
    if file.is_relative_to(Path.cwd()):  # Then `bots/mine.py` may import a `lib` that lies beside `bots`.
        sys.path.append(str(Path.cwd()))
    try:
        kind = load_bot_class(Path(job["project"]), job["file_in_project"], job["class"])
    except InputError as error:
        asyncio.run(report_input_error(error, job["url"]))
    else:
        asyncio.run(play_class(kind, job))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
