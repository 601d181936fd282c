"""Runs someone's bot in a process of its own, and serves it a seat on loopback as the ladder would."""

import asyncio
import contextlib
import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import WSMessage, WSMsgType
from google.protobuf.message import DecodeError

from ...common.errors import InputError
from ...common.startup import child_environment
from ..errors import EngineError, StartError
from ..match.context import MatchContext
from ..match.results import PlayerReport
from ..match.slot import PlayerSlot
from ..players import ExternalBot
from . import tracer
from .file_trace import FileUse, read_trace, trace_options
from .hosting import LOOPBACK, BotProcess, Door, bot_process, ladder_arguments, open_door
from .ladder_bots import ladder_entry

START_SECONDS = 120
PARTING_SECONDS = 30
"""How long a bot may take to save its data and exit once its socket is closed."""


@dataclass(frozen=True)
class Terms:
    briefing: MatchContext
    realtime: bool
    silence_seconds: int
    is_first: bool
    traces_files: bool
    on_goal: Callable[[dict[str, Any]], None] = lambda goal: None
    on_decision: Callable[[dict[str, Any]], None] = lambda decision: None
    on_output: Callable[[str], None] = lambda line: None


class Visit:
    """One game of one guest."""

    def __init__(self, guest: ExternalBot, seat: PlayerSlot, terms: Terms) -> None:
        self.guest = guest
        self.seat = seat
        self.terms = terms
        self.account = PlayerReport()

    async def play(self) -> PlayerReport:
        """A bot that fails before it joins raises StartError. One that fails later has crashed, and loses."""
        guest = self.guest
        with contextlib.ExitStack() as files:
            try:
                file = guest.path if guest.class_name else files.enter_context(ladder_entry(guest.path))
            except InputError as error:
                raise StartError(str(error), self.terms.is_first) from error
            unpacked = None if guest.class_name or guest.path.is_dir() else file.parent
            trace = Path(files.enter_context(TemporaryDirectory()), "files") if self.terms.traces_files else None
            async with open_door() as door, self._process(file, door.port, unpacked, trace) as bot:
                connected = await door.is_called_by(bot, START_SECONDS)
                fault = await self._converse(door) if connected else f"it did not connect to port {door.port}"
                finished = self.seat.result is not None
                await self.seat.leave()
                door.close()
                if fault is None:
                    await asyncio.wait([bot.exited], timeout=PARTING_SECONDS)
                cause = bot.last_error() if bot.exited.done() or fault is None else fault
            used = read_trace(trace) if trace else FileUse()
        if not self.seat.player_id:
            raise StartError(f"the bot {guest.name} did not join the game: {cause}", self.terms.is_first)
        return replace(self.account, crash=None if finished else cause, files=used)

    async def _converse(self, door: Door) -> str | None:
        """Serve the bot until it closes its socket. If it has to be dropped instead, say why."""
        limit, silent_seconds, stalled_seconds = self.terms.silence_seconds, 0, 0.0
        while silent_seconds < limit:
            began, reached = time.monotonic(), self._progress()
            if (message := await door.next_message(1)) is None:
                silent_seconds += 1
            elif stalled_seconds >= limit:
                return f"it did not step the game for {limit} seconds"
            else:
                silent_seconds = 0
                try:
                    if not await self._answer(message, door):
                        return None
                except TimeoutError:
                    return f"it read no answer for {limit} seconds"
                except (DecodeError, ValueError, TypeError):
                    return "it sent something that is not a request"
            # At most a second at a time, since the other player may have held this process for longer.
            stalled_seconds = stalled_seconds + min(1, time.monotonic() - began) if self._progress() == reached else 0
        return f"it sent nothing for {limit} seconds"

    def _progress(self) -> tuple[int, ...]:
        """Changes while the bot keeps its game going, and not once that is over."""
        seat = self.seat
        return () if seat.result else (seat.player_id, seat.stepped_loop, seat.game_loop)

    async def _answer(self, message: WSMessage, door: Door) -> bool:
        """False once the bot or its game has gone."""
        try:
            if message.type is WSMsgType.BINARY:
                answer = await self.seat.serve(message.data)
                async with asyncio.timeout(self.terms.silence_seconds):
                    await door.connected.result().send_bytes(answer)
            elif message.type is WSMsgType.TEXT:
                self._take_note(json.loads(message.data))
        except ConnectionError:
            return False
        except EngineError:
            if self.seat.failure:
                raise
            return False
        return message.type in (WSMsgType.BINARY, WSMsgType.TEXT)

    def _take_note(self, note: dict[str, Any]) -> None:
        if "goal" in note:
            self.terms.on_goal(note["goal"])
        if "decision" in note:
            self.terms.on_decision(note["decision"])
        if "account" in note:
            self.account = PlayerReport(**note["account"])

    def _process(
        self, file: Path, port: int, unpacked: Path | None, trace: Path | None
    ) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        tracing = trace and trace_options(trace, (unpacked, self.terms.briefing.cases))
        if self.guest.class_name:
            job = self._job(file, port) | {"trace": tracing}
            folder, words = None, ["-P", "-m", f"{__package__}.main", json.dumps(job)]
        else:
            wrapper = ["-P", tracer.__file__, json.dumps(tracing)] if tracing else []
            arguments = ladder_arguments(port, self.terms.briefing.opponent) + ["--RealTime"] * self.terms.realtime
            folder, words = file.parent, [*wrapper, file.name, *arguments]
        return bot_process(
            (sys.executable, "-u", *words),
            self.terms.on_output,
            env=child_environment() | {"PYTHONIOENCODING": "utf-8"},
            debris=unpacked,
            cwd=folder,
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
        }
