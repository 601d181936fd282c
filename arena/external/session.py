"""Runs someone's bot in a process of its own, and serves it the game on loopback as the ladder would."""

import asyncio
import contextlib
import json
import pickle
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import WSMsgType, web
from google.protobuf.message import DecodeError

from ...common.errors import InputError
from ...common.startup import PACKAGE
from ...learning.advice import Advisor
from ..errors import EngineError, StartError
from ..match.context import MatchContext
from ..match.results import PlayerReport
from ..match.slot import PlayerSlot
from ..players import PYTHON_OPTIONS, ExternalBot
from . import tracer
from .bot_files import import_root, locate_bot
from .bot_log import BotLog, plain_line
from .file_trace import read_trace, trace_options
from .hosting import LOOPBACK, BotProcess, bot_process, ladder_arguments, open_endpoint
from .interpreter import OWN_PYTHON, bot_environment, lend_carl
from .ladder_bots import ladder_entry
from .remedies import TRACEBACK, BotSetup, remedies, whole_error
from .watchdog import Hang, HungError, Watchdog

START_SECONDS = 120
EXIT_SECONDS = 30
"""How long a bot may take to save its data and exit once its socket is closed."""
TRACE = "files"
HOW_TO_JOIN = "A ladder bot's run.py must join the game that --LadderServer and --GamePort name, and start none itself."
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
    logs: Path | None
    """The folder for its log. None for the user's own."""
    shows_output: bool
    """Whether the user sees each line as it comes, so that an error need not repeat them."""
    on_goal: Callable[[dict[str, Any]], None] = lambda goal: None
    on_decision: Callable[[dict[str, Any]], None] = lambda decision: None
    on_output: Callable[[str], None] = lambda line: None
    on_explanation: Callable[[dict[str, Any]], None] | None = None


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
        bot, settings = self.bot, self.settings
        with contextlib.ExitStack() as files:
            try:
                file = bot.path if bot.class_name else files.enter_context(ladder_entry(bot.path))
            except InputError as error:
                raise StartError(str(error), settings.is_first) from error
            setup = self._setup(file)
            scratch = Path(files.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            about = f"in {setup.python}, on {settings.context.map_name} against {settings.context.opponent}"
            log = files.enter_context(contextlib.closing(BotLog(settings.logs, bot.name, about)))
            async with open_endpoint() as endpoint, self._process(file, endpoint.port, setup, scratch, log) as process:
                socket = await endpoint.wait_for(process, START_SECONDS)
                fault = f"it did not connect to port {endpoint.port}" if socket is None else await self._serve(socket)
                # Some launchers leave the game after an exception, which is no resignation.
                has_failed = self.slot.has_resigned and self.slot.commands.last_error_loop == self.slot.game_loop
                finished = self.slot.result is not None and not has_failed
                await self.slot.leave()
                endpoint.close()
                if fault is None:
                    await asyncio.wait([process.exited], timeout=EXIT_SECONDS)
                # After an exception in on_start, python-sc2 calls on_end, whose own exception would hide it.
                fails_at_start = bool(self.slot.player_id) and not finished and not self.slot.commands.steps
                raised = process.errors()[0 if fails_at_start else -1]
                cause = self._input_error or (raised if process.exited.done() or fault is None else fault)
            printed = list(process.last_lines)
            if not self.slot.player_id:
                raise StartError(self._failed_start(cause, printed, setup, log), settings.is_first)
            return replace(
                self.report,
                crash=None if finished else cause,
                start_error=self._failed_start(cause, printed, setup, log) if fails_at_start else None,
                files=read_trace(scratch / TRACE),
                log=log.path,
            )

    def _setup(self, file: Path) -> BotSetup:
        bot = self.bot
        folder = import_root(file) if bot.class_name else file.parent
        zip_file = None if bot.class_name or bot.path.is_dir() else bot.path
        return BotSetup(folder, bot.python or OWN_PYTHON, PYTHON_OPTIONS[self.settings.is_first], zip_file)

    def _failed_start(self, cause: str, printed: list[str], setup: BotSetup, log: BotLog) -> str:
        has_joined = bool(self.slot.player_id)
        failure = "stopped in its first step" if has_joined else "did not join the game"
        lines = [f"the bot {self.bot.name} {failure}: {cause}"]
        if self._input_error:
            return lines[0]
        if not self.settings.shows_output:
            lines += [f"  | {line}" for line in whole_error(printed)]
        advice = remedies(cause, printed, setup)
        if not (advice or has_joined or self.bot.class_name or any(TRACEBACK in line for line in printed)):
            advice = [HOW_TO_JOIN]
        lines += [f"It ran in {setup.python}.", *advice]
        return "\n".join([*lines, f"Its output is in {log.path}"] if log.path else lines)

    def _note_output(self, log: BotLog, line: str) -> None:
        log.write(plain_line(line))
        if TRACEBACK in line and self.slot.result is None:
            self.slot.commands.note_error()
        self.settings.on_output(line)

    async def _serve(self, socket: web.WebSocketResponse) -> str | None:
        """Serve the bot until it closes its socket. If it has to be dropped instead, say why."""
        limit = self.settings.silence_seconds
        watchdog = Watchdog(socket, self.slot, limit, limit)
        try:
            while (message := await watchdog.receive()).type in (WSMsgType.BINARY, WSMsgType.TEXT):
                if message.type is WSMsgType.BINARY:
                    with watchdog.timing():
                        answer = await self.slot.serve(message.data)
                    await watchdog.send(answer)
                elif (note := json.loads(message.data)) == {"wants": "advisor"}:
                    await watchdog.send(pickle.dumps(Advisor.load()))
                else:
                    self._take_note(note)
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
        if "explanation" in note and self.settings.on_explanation:
            self.settings.on_explanation(note["explanation"])
        if "report" in note:
            self.report = PlayerReport(**note["report"])
        if "input_error" in note:
            self._input_error = str(note["input_error"])

    def _process(
        self, file: Path, port: int, setup: BotSetup, scratch: Path, log: BotLog
    ) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        bot, settings, python = self.bot, self.settings, setup.python
        unpacked = setup.folder if setup.zip_file else None
        lent = lend_carl(scratch) if bot.python and bot.class_name else None
        untraced = (unpacked, lent, settings.context.cases)
        tracing = trace_options(scratch / TRACE, untraced) if settings.traces_files else None
        if bot.class_name:
            job = self._job(file, port) | {"trace": tracing}
            folder, words = None, [*python.safe_path, "-m", f"{PACKAGE}.arena.external.main", json.dumps(job)]
        else:
            wrapper = [*python.safe_path, tracer.__file__, json.dumps(tracing)] if tracing else []
            arguments = ladder_arguments(port, settings.context.opponent) + ["--RealTime"] * settings.realtime
            folder, words = file.parent, [*wrapper, file.name, *arguments]
        return bot_process(
            (python.path, "-u", *words),
            partial(self._note_output, log),
            env=bot_environment(bot.python, lent) | {"PYTHONIOENCODING": "utf-8"},
            temp_folders=[unpacked, scratch] if unpacked else [scratch],
            cwd=folder,
        )

    def _job(self, file: Path, port: int) -> dict[str, Any]:
        settings, (project, file_in_project) = self.settings, locate_bot(file)
        return {
            "file": str(file),
            "project": str(project),
            "file_in_project": file_in_project,
            "class": self.bot.class_name,
            "race": self.bot.race.name,
            "url": f"ws://{LOOPBACK}:{port}/sc2api",
            "realtime": settings.realtime,
            "explains": settings.on_explanation is not None,
            "shares_python": self.bot.python is None,  # Another Python's NumPy may not read this one's pickles.
            "context": asdict(settings.context),
        }
