"""The process in which a bot's class plays: `python -P -m carl_sc2.arena.external.main JOB`, where JOB is JSON."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

import aiohttp

from ...common.bot_loading import load_bot_class
from ...common.digests import file_digest
from ...common.errors import InputError
from ..match.timing import Socket, TimedSocket
from .bot_files import locate_bot
from .tracer import trace_files


class Uplink:
    """The socket to the match. Beside the API's binary frames it carries the bot's notes, as JSON text."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.notes: list[dict[str, Any]] = []
        self._socket = socket

    async def flush(self) -> None:
        while self.notes:
            await self._socket.send_json(self.notes.pop(0))

    async def send_bytes(self, data: bytes) -> None:
        await self.flush()
        await self._socket.send_bytes(data)

    async def receive_bytes(self) -> bytes:
        return await self._socket.receive_bytes()

    async def close(self) -> None:
        await self._socket.close()


async def play_class(kind: type, job: dict[str, Any]) -> None:
    async with aiohttp.ClientSession() as http, http.ws_connect(job["url"], max_msg_size=0) as socket:
        uplink = Uplink(socket)
        built_on_carl = any(base.__module__ == "carl_sc2.bot.carl_bot" for base in kind.__mro__)
        if built_on_carl:
            from ..match.context import MatchContext
            from ..match.own_bot import check_race, close_bot, make_bot

            ai = make_bot(kind, MatchContext(**job["briefing"]), lambda made: uplink.notes.append({"decision": made}))
            check_race(ai, job["race"])
            ai.on_goal = lambda goal: uplink.notes.append({"goal": goal})
        else:
            ai = kind()
        timed = TimedSocket(uplink, ai)
        try:
            await _play(timed, ai, job["race"], job["realtime"])
        finally:
            account = close_bot(ai) if built_on_carl else {}
            uplink.notes.append({"account": {**account, "step_ms": timed.step_ms}})
            if not socket.closed:
                await uplink.flush()


async def _play(socket: Socket, ai: Any, race: str, realtime: bool) -> None:
    from sc2.data import Race
    from sc2.main import play_from_websocket
    from sc2.player import Bot

    # The seat sets the ports.
    await play_from_websocket(socket, Bot(Race[race], ai), realtime, None, should_close=False)  # type: ignore[arg-type]


def main(job: dict[str, Any]) -> None:
    file = Path(job["file"])
    if job["trace"]:
        trace_files(**job["trace"], digest=file_digest)
    if file.is_relative_to(Path.cwd()):  # Then `bots/mine.py` may import a `lib` that lies beside `bots`.
        sys.path.append(str(Path.cwd()))
    asyncio.run(play_class(load_bot_class(*locate_bot(file), job["class"]), job))


if __name__ == "__main__":
    try:
        main(json.loads(sys.argv[1]))
    except InputError as mistake:  # Such as one in the bot's opening file.
        sys.exit(str(mistake))
