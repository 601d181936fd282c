"""Stands between one bot and the engine as the ladder's match controller does, and holds it to the rules."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from aiohttp import WSMsgType
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race, Result

from ..arena.external.hosting import BotProcess, Endpoint, bot_process, ladder_arguments, open_endpoint
from ..arena.external.ladder_bots import ENTRY
from ..arena.external.watchdog import Hang, HungError, Watchdog
from ..arena.match.slot import PlayerSlot, Referee
from . import guard, image
from .rules import Fault, GameRecord, LadderBot, MatchRules

INHERITED = (
    *("APPDATA", "HOME", "LANG", "LD_LIBRARY_PATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PYTHONUSERBASE"),
    *("SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "USERNAME", "USERPROFILE"),
)
"""All that a bot gets of the environment: what Python needs to start. The ladder has none of the author's."""

OPPONENT_ID = "0b0a7e57-c4ec-4ca5-9e5d-5c2a11add3e2"
LOG_LINES, LOG_LINE_LENGTH = 5000, 5000

Watcher = Callable[[GameRecord, BotProcess], None]
"""Is called at each observation of the first bot."""


class BrokenRuleError(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        self.fault, self.detail = fault, detail


class Proxy:
    """Starts one bot, and stands between it and its slot."""

    def __init__(self, ladder_bot: LadderBot, rules: MatchRules, slot: PlayerSlot, referee: Referee) -> None:
        self.ladder_bot, self.rules, self.slot, self.referee = ladder_bot, rules, slot, referee
        self.record = GameRecord()
        self.watcher: Watcher | None = None

    async def run(self) -> GameRecord:
        record = self.record
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as guard_folder:
            # The ladder's ports end in 1 and 2, and its rule for the join depends on the last digit.
            async with (
                open_endpoint(lambda port: port % 10 in (1, 2)) as endpoint,
                self._launch(endpoint, guard_folder) as bot,
            ):
                try:
                    await self._serve_game(endpoint, bot)
                except BrokenRuleError as broken:
                    record.fault, record.detail = broken.fault, broken.detail
                except HungError as error:
                    record.fault = Fault.SILENCE if error.hang is Hang.SILENT else Fault.STALL
                with contextlib.suppress(OSError):
                    record.threads = len(list(Path(f"/proc/{bot.process.pid}/task").iterdir()))
                endpoint.drop()
                await self.slot.leave()
                if record.fault in (None, Fault.CRASH):
                    await asyncio.wait([bot.exited], timeout=self.rules.exit_seconds)
                record.exit_status = bot.process.returncode
                if record.fault is Fault.CRASH or (record.fault is Fault.NO_CONNECTION and bot.exited.done()):
                    record.detail = bot.last_error()
        record.debug_cheats = self.slot.ignored_debug_commands
        if self.slot.player_id and self.slot.result:
            record.result = self.slot.result.name.lower()
        return record

    def _launch(self, endpoint: Endpoint, guard_folder: str) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        ladder_bot = self.ladder_bot
        shutil.copy(guard.__file__, Path(guard_folder, "sitecustomize.py"))
        Path(guard_folder).chmod(0o755)
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= {"PYTHONPATH": guard_folder, guard.VARIABLE: " ".join(image.IMPORTABLE)}
        environment |= {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        identity: dict[str, Any] = {}
        if ladder_bot.user is not None:
            identity = {"user": ladder_bot.user, "group": ladder_bot.user, "extra_groups": []}
        command = [ladder_bot.python, ENTRY, *ladder_arguments(endpoint.port, OPPONENT_ID)]
        return bot_process(command, self._note_line, cwd=ladder_bot.folder, env=environment, **identity)

    def _note_line(self, line: str) -> None:
        log = self.record.log
        log.append(line[:LOG_LINE_LENGTH])
        if len(log) > 2 * LOG_LINES:
            del log[LOG_LINES // 2 : -LOG_LINES // 2]

    async def _serve_game(self, endpoint: Endpoint, bot: BotProcess) -> None:
        """Serve the bot until the game is over for it."""
        record, launched = self.record, perf_counter()
        if (socket := await endpoint.wait_for(bot, self.rules.connect_seconds)) is None:
            raise BrokenRuleError(Fault.NO_CONNECTION)
        record.start_seconds = perf_counter() - launched
        watchdog = Watchdog(socket, self.slot, self.rules.silence_seconds, self.rules.stall_seconds)
        while True:
            request = await self._next_request(watchdog)
            with watchdog.timing(in_full=request.HasField("query")):
                answer = await (self._serve(request) if self.slot.player_id else self._admit(request, endpoint.port))
            try:
                await watchdog.send(answer)
            except ConnectionError as error:
                raise BrokenRuleError(Fault.CRASH) from error
            if request.HasField("observation") and self.watcher:
                self.watcher(record, bot)
            if record.resigned or (request.HasField("observation") and self.slot.result):
                return

    async def _next_request(self, watchdog: Watchdog) -> api.Request:
        record, began = self.record, perf_counter()
        try:
            message = await watchdog.receive()
        finally:
            waited = perf_counter() - began
            record.longest_silence_seconds = max(record.longest_silence_seconds, waited)
            record.thinking_seconds += waited
        if message.type not in (WSMsgType.BINARY, WSMsgType.TEXT):
            raise BrokenRuleError(Fault.CRASH)
        try:
            return api.Request.FromString(message.data)
        except (DecodeError, TypeError) as error:
            raise BrokenRuleError(Fault.NOT_A_REQUEST) from error

    async def _admit(self, request: api.Request, start_port: int) -> bytes:
        kind, join = request.WhichOneof("request"), request.join_game
        if kind not in ("ping", "join_game"):
            raise BrokenRuleError(Fault.BEFORE_JOINING, str(kind))
        if kind == "join_game":
            given = join.client_ports[0].base_port if join.client_ports else None
            if given is None or given // 10 != start_port // 10:
                raise BrokenRuleError(Fault.WRONG_PORTS, f"{given or 'none'}, when --StartPort was {start_port}")
            self.slot.player = replace(
                self.slot.player, race=self.ladder_bot.race or Race(join.race or Race.Random.value)
            )
            self.record.race = self.slot.player.race.name.lower()
            join.options.raw_affects_selection = True
        return await self.slot.serve(request.SerializeToString())

    async def _serve(self, request: api.Request) -> bytes:
        record = self.record
        match request.WhichOneof("request"):
            case "observation":
                return await self._observe(request)
            case "game_info":
                return self._masked(await self.slot.serve(request.SerializeToString()))
            case "action":
                messages = (action.action_chat.message for action in request.action.actions)
                record.tags += [message.removeprefix("Tag:") for message in messages if message.startswith("Tag:")]
            case "leave_game" | "quit":
                record.resigned = True
        return await self.slot.serve(request.SerializeToString())

    async def _observe(self, request: api.Request) -> bytes:
        data = await self.slot.serve(request.SerializeToString())
        self.record.game_loops = self.slot.game_loop
        if self.slot.result is not Result.Tie:
            return data
        if self.rules.win_at_limit:
            self.referee.results = {True: Result.Victory, False: Result.Defeat}
            return await self.slot.serve(request.SerializeToString())
        answer = api.Response.FromString(data)
        answer.observation.ClearField("player_result")
        return answer.SerializeToString()

    def _masked(self, data: bytes) -> bytes:
        """A Random opponent's race is not told."""
        answer = api.Response.FromString(data)
        for player in answer.game_info.player_info:
            if player.player_id != self.slot.player_id:
                player.race_actual = player.race_requested
        return answer.SerializeToString()
