"""The process in which someone's bot runs: `python -P -m carl_sc2.arena.external.main JOB`, where JOB is JSON.

The bot's folder goes first on the path, so its own `bot` or `ladder` module, or its copy of python-sc2, wins over ours.
"""

import asyncio
import importlib
import importlib.util
import json
import os
import runpy
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import aiohttp

from ...common.errors import InputError
from ..match.timing import Socket, TimedSocket
from .file_trace import trace_files

OUR_PACKAGES = ("arena", "bot", "carl", "dataset", "gamedata", "ladder", "layers", "learning", "simulator")
PROJECT_MARKS = ("pyproject.toml", ".git")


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


def put_first(folders: list[Path]) -> None:
    sys.path[:0] = map(str, dict.fromkeys(folders))
    for name in OUR_PACKAGES:
        spec = PathFinder.find_spec(name, [str(folder) for folder in folders])
        if spec is None:
            continue
        for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[loaded]
        # A folder with no __init__.py would lose to our package, wherever on the path that is.
        if spec.origin is None and any(any(Path(part).glob("*.py")) for part in spec.submodule_search_locations or ()):
            sys.modules[name] = importlib.util.module_from_spec(spec)


def import_root(file: Path) -> Path:
    """The folder above the packages that the file is in."""
    root = file.parent
    while root != root.parent and _is_package(root):
        root = root.parent
    return root


def _is_package(folder: Path) -> bool:
    """One such as `bot` often has no __init__.py. A project's own folder may have that name too, or be `carl`."""
    is_project = any((folder / mark).exists() for mark in PROJECT_MARKS)
    return (folder / "__init__.py").is_file() or (folder.name in OUR_PACKAGES and not is_project)


def load_class(file: Path, name: str, started_in: Path) -> type:
    root = import_root(file)
    put_first([root, file.parent])
    sys.path.append(str(started_in))
    module_name = ".".join((*file.parent.relative_to(root).parts, file.stem))
    if file.stem.isidentifier() and module_name not in sys.modules:
        names = vars(importlib.import_module(module_name))
    else:
        names = runpy.run_path(str(file))
    from sc2.bot_ai import BotAI

    bots = {key: kind for key, kind in names.items() if isinstance(kind, type) and issubclass(kind, BotAI)}
    if name not in bots:
        others = ", ".join(key for key, kind in bots.items() if kind is not BotAI) or "none"
        sys.exit(f"{file.name} has no python-sc2 bot named {name}; it has: {others}")
    return bots[name]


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
        trace_files(**job["trace"])
    if job["class"]:
        asyncio.run(play_class(load_class(file, job["class"], Path.cwd()), job))
    else:
        os.chdir(file.parent)
        put_first([file.parent])
        sys.argv = [file.name, *job["arguments"]]
        runpy.run_path(str(file), run_name="__main__")


if __name__ == "__main__":
    try:
        main(json.loads(sys.argv[1]))
    except InputError as mistake:  # Such as one in the bot's opening file.
        sys.exit(str(mistake))
