"""Runs someone's bot in a process of its own, and serves it a seat on loopback as the ladder would."""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType
from google.protobuf.message import DecodeError

from arena.briefing import Briefing
from arena.errors import EngineError
from arena.hosting import LOOPBACK, BotProcess, Door, bot_process, ladder_arguments, open_door
from arena.ladder_bots import ladder_entry
from arena.outcome import Account
from arena.players import Guest
from arena.seat import Seat
from gamedata.names import InputError

START_SECONDS = 120
PARTING_SECONDS = 30
"""How long a bot may take to save its data and exit once its socket is closed."""


@dataclass(frozen=True)
class Terms:
    briefing: Briefing
    realtime: bool
    silence_seconds: int
    on_goal: Callable[[dict[str, Any]], None] = lambda goal: None
    on_decision: Callable[[dict[str, Any]], None] = lambda decision: None
    on_output: Callable[[str], None] = lambda line: None


class Visit:
    """One game of one guest."""

    def __init__(self, guest: Guest, seat: Seat, terms: Terms) -> None:
        self.guest = guest
        self.seat = seat
        self.terms = terms
        self.account = Account()

    async def play(self) -> Account:
        """A bot that fails before it joins is bad input. One that fails later has crashed, and loses."""
        with contextlib.ExitStack() as files:
            guest = self.guest
            file = guest.path if guest.class_name else files.enter_context(ladder_entry(guest.path))
            async with open_door() as door, self._process(file, door.port) as bot:
                connected = await door.is_called_by(bot, START_SECONDS)
                fault = await self._converse(door) if connected else f"it did not connect to port {door.port}"
                finished = self.seat.result is not None
                await self.seat.leave()
                door.close()
                if fault is None:
                    await asyncio.wait([bot.exited], timeout=PARTING_SECONDS)
                cause = bot.last_error() if bot.exited.done() or fault is None else fault
        if not self.seat.player_id:
            raise InputError(f"the bot {guest.name} did not join the game: {cause}")
        return replace(self.account, crash=None if finished else cause)

    async def _converse(self, door: Door) -> str | None:
        """Serve the bot until it closes its socket. If it has to be dropped instead, say why."""
        socket = door.connected.result()
        while message := await door.next_message(self.terms.silence_seconds):
            try:
                if message.type is WSMsgType.BINARY:
                    await socket.send_bytes(await self.seat.serve(message.data))
                elif message.type is WSMsgType.TEXT:
                    self._take_note(json.loads(message.data))
                else:
                    return None
            except ConnectionError:
                return None
            except EngineError:
                if self.seat.failure:
                    raise
                return None
            except (DecodeError, ValueError, TypeError):
                return "it sent something that is not a request"
        return f"it sent nothing for {self.terms.silence_seconds} seconds"

    def _take_note(self, note: dict[str, Any]) -> None:
        if "goal" in note:
            self.terms.on_goal(note["goal"])
        if "decision" in note:
            self.terms.on_decision(note["decision"])
        if "account" in note:
            self.account = Account(**note["account"])

    def _process(self, file: Path, port: int) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        paths = filter(None, (os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1])))
        return bot_process(
            (sys.executable, "-P", "-u", "-m", "arena.guest_main", json.dumps(self._job(file, port))),
            self.terms.on_output,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8"},
        )

    def _job(self, file: Path, port: int) -> dict[str, Any]:
        terms = self.terms
        return {
            "file": str(file),
            "class": self.guest.class_name,
            "race": self.guest.race.name,
            "url": f"ws://{LOOPBACK}:{port}/sc2api",
            "realtime": terms.realtime,
            "briefing": asdict(terms.briefing),
            "arguments": ladder_arguments(port, terms.briefing.opponent) + ["--RealTime"] * terms.realtime,
        }
