"""Runs someone's bot in a process of its own, and serves it the game on loopback as the ladder would."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import WSMsgType, web
from google.protobuf.message import DecodeError

from ...common.errors import InputError
from ...common.startup import PACKAGE, child_environment
from ..errors import EngineError, StartError
from ..match.context import MatchContext
from ..match.results import PlayerReport
from ..match.slot import PlayerSlot
from ..players import ExternalBot
from . import tracer
from .file_trace import FileUse, read_trace, trace_options
from .hosting import LOOPBACK, BotProcess, bot_process, ladder_arguments, open_endpoint
from .ladder_bots import ladder_entry
from .watchdog import Hang, HungError, Watchdog

START_SECONDS = 120
EXIT_SECONDS = 30
"""How long a bot may take to save its data and exit once its socket is closed."""
HANGS = {
    Hang.SILENT: "it sent nothing",
    Hang.NOT_STEPPING: "it did not step the game",
    Hang.NOT_READING: "it read no answer",
}


@dataclass(frozen=True)
class SessionSettings:
    context: MatchContext
    realtime: bool
    silence_seconds: int
    is_first: bool
    traces_files: bool
    on_goal: Callable[[dict[str, Any]], None] = lambda goal: None
    on_decision: Callable[[dict[str, Any]], None] = lambda decision: None
    on_output: Callable[[str], None] = lambda line: None


class BotSession:
    """One game of one external bot."""

    def __init__(self, bot: ExternalBot, slot: PlayerSlot, settings: SessionSettings) -> None:
        self.bot = bot
        self.slot = slot
        self.settings = settings
        self.report = PlayerReport()
        self._input_error: str | None = None

    async def play(self) -> PlayerReport:
        """A bot that fails before it joins raises StartError. One that fails later has crashed, and loses."""
        bot = self.bot
        with contextlib.ExitStack() as files:
            try:
                file = bot.path if bot.class_name else files.enter_context(ladder_entry(bot.path))
            except InputError as error:
                raise StartError(str(error), self.settings.is_first) from error
            unpacked = None if bot.class_name or bot.path.is_dir() else file.parent
            trace = Path(files.enter_context(TemporaryDirectory()), "files") if self.settings.traces_files else None
            async with open_endpoint() as endpoint, self._process(file, endpoint.port, unpacked, trace) as process:
                socket = await endpoint.wait_for(process, START_SECONDS)
                fault = f"it did not connect to port {endpoint.port}" if socket is None else await self._serve(socket)
                finished = self.slot.result is not None
                await self.slot.leave()
                endpoint.close()
                if fault is None:
                    await asyncio.wait([process.exited], timeout=EXIT_SECONDS)
                cause = self._input_error or (process.last_error() if process.exited.done() or fault is None else fault)
            used = read_trace(trace) if trace else FileUse()
        if not self.slot.player_id:
            raise StartError(f"the bot {bot.name} did not join the game: {cause}", self.settings.is_first)
        return replace(self.report, crash=None if finished else cause, files=used)

    async def _serve(self, socket: web.WebSocketResponse) -> str | None:
        """Serve the bot until it closes its socket. If it has to be dropped instead, say why."""
        limit = self.settings.silence_seconds
        watchdog = Watchdog(socket, self.slot, limit, limit)
        try:
            while (message := await watchdog.receive()).type in (WSMsgType.BINARY, WSMsgType.TEXT):
                if message.type is WSMsgType.TEXT:
                    self._take_note(json.loads(message.data))
                else:
                    with watchdog.timing():
                        answer = await self.slot.serve(message.data)
                    await watchdog.send(answer)
        except HungError as error:
            return f"{HANGS[error.hang]} for {limit} seconds"
        except (DecodeError, ValueError, TypeError):
            return "it sent something that is not a request"
        except ConnectionError:
            pass
        except EngineError:
            if self.slot.failure:
                raise
        return None

    def _take_note(self, note: dict[str, Any]) -> None:
        if "goal" in note:
            self.settings.on_goal(note["goal"])
        if "decision" in note:
            self.settings.on_decision(note["decision"])
        if "report" in note:
            self.report = PlayerReport(**note["report"])
        if "input_error" in note:
            self._input_error = str(note["input_error"])

    def _process(
        self, file: Path, port: int, unpacked: Path | None, trace: Path | None
    ) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        tracing = trace and trace_options(trace, (unpacked, self.settings.context.cases))
        if self.bot.class_name:
            job = self._job(file, port) | {"trace": tracing}
            folder, words = None, ["-P", "-m", f"{PACKAGE}.arena.external.main", json.dumps(job)]
        else:
            wrapper = ["-P", tracer.__file__, json.dumps(tracing)] if tracing else []
            arguments = ladder_arguments(port, self.settings.context.opponent) + ["--RealTime"] * self.settings.realtime
            folder, words = file.parent, [*wrapper, file.name, *arguments]
        return bot_process(
            (sys.executable, "-u", *words),
            self.settings.on_output,
            env=child_environment() | {"PYTHONIOENCODING": "utf-8"},
            temp_folder=unpacked,
            cwd=folder,
        )

    def _job(self, file: Path, port: int) -> dict[str, Any]:
        settings = self.settings
        return {
            "file": str(file),
            "class": self.bot.class_name,
            "race": self.bot.race.name,
            "url": f"ws://{LOOPBACK}:{port}/sc2api",
            "realtime": settings.realtime,
            "context": asdict(settings.context),
        }
