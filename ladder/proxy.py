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

from ..arena.external.hosting import BotProcess, Door, bot_process, ladder_arguments, open_door
from ..arena.external.ladder_bots import ENTRY
from ..arena.match.slot import PlayerSlot, Referee
from . import guard, image
from .rules import Entrant, Fault, Rules, Showing

INHERITED = (
    *("APPDATA", "HOME", "LANG", "LD_LIBRARY_PATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PYTHONUSERBASE"),
    *("SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "USERNAME", "USERPROFILE"),
)
"""All that a bot gets of the environment: what Python needs to start. The ladder has none of the author's."""

OPPONENT_ID = "0b0a7e57-c4ec-4ca5-9e5d-5c2a11add3e2"
LOG_LINES, LOG_LINE_LENGTH = 5000, 5000

Watcher = Callable[[Showing, BotProcess], None]
"""Is called at each observation of the first bot."""


class BrokenRuleError(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        self.fault, self.detail = fault, detail


class Proxy:
    """Starts one bot, and stands between it and its seat."""

    def __init__(self, entrant: Entrant, rules: Rules, seat: PlayerSlot, referee: Referee) -> None:
        self.entrant, self.rules, self.seat, self.referee = entrant, rules, seat, referee
        self.showing = Showing()
        self.watcher: Watcher | None = None
        self._furthest_loop = 0
        self._reached_at = 0.0
        """When the game got to that loop, put off by the time that the bot has since waited for its opponent."""

    async def run(self) -> Showing:
        showing = self.showing
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as guard_folder:
            # The ladder's ports end in 1 and 2, and its rule for the join depends on the last digit.
            async with open_door(lambda port: port % 10 in (1, 2)) as door, self._launch(door, guard_folder) as bot:
                try:
                    await self._converse(door, bot)
                except BrokenRuleError as broken:
                    showing.fault, showing.detail = broken.fault, broken.detail
                with contextlib.suppress(OSError):
                    showing.threads = len(list(Path(f"/proc/{bot.process.pid}/task").iterdir()))
                door.drop()
                await self.seat.leave()
                if showing.fault in (None, Fault.CRASH):
                    await asyncio.wait([bot.exited], timeout=self.rules.parting_seconds)
                showing.exit_status = bot.process.returncode
                if showing.fault is Fault.CRASH or (showing.fault is Fault.NO_CONNECTION and bot.exited.done()):
                    showing.detail = bot.last_error()
        showing.debug_cheats = self.seat.ignored_debug_commands
        if self.seat.player_id and self.seat.result:
            showing.result = self.seat.result.name.lower()
        return showing

    def _launch(self, door: Door, guard_folder: str) -> contextlib.AbstractAsyncContextManager[BotProcess]:
        entrant = self.entrant
        shutil.copy(guard.__file__, Path(guard_folder, "sitecustomize.py"))
        Path(guard_folder).chmod(0o755)
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= {"PYTHONPATH": guard_folder, guard.VARIABLE: " ".join(image.IMPORTABLE)}
        environment |= {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        identity: dict[str, Any] = {}
        if entrant.user is not None:
            identity = {"user": entrant.user, "group": entrant.user, "extra_groups": []}
        command = [entrant.python, ENTRY, *ladder_arguments(door.port, OPPONENT_ID)]
        return bot_process(command, self._note_line, cwd=entrant.folder, env=environment, **identity)

    def _note_line(self, line: str) -> None:
        log = self.showing.log
        log.append(line[:LOG_LINE_LENGTH])
        if len(log) > 2 * LOG_LINES:
            del log[LOG_LINES // 2 : -LOG_LINES // 2]

    async def _converse(self, door: Door, bot: BotProcess) -> None:
        """Serve the bot until the game is over for it."""
        showing, launched = self.showing, perf_counter()
        if not await door.is_called_by(bot, self.rules.connect_seconds):
            raise BrokenRuleError(Fault.NO_CONNECTION)
        self._reached_at = perf_counter()
        showing.start_seconds = self._reached_at - launched
        while True:
            request, asked_at = await self._next_request(door), perf_counter()
            answer = await (self._serve(request) if self.seat.player_id else self._admit(request, door.port))
            self._note_progress(request, perf_counter() - asked_at)
            try:
                # A bot that asks and never reads fills the socket.
                async with asyncio.timeout(self.rules.stall_seconds):
                    await door.connected.result().send_bytes(answer)
            except TimeoutError as error:
                raise BrokenRuleError(Fault.STALL) from error
            except ConnectionError as error:
                raise BrokenRuleError(Fault.CRASH) from error
            if request.HasField("observation") and self.watcher:
                self.watcher(showing, bot)
            if showing.resigned or (request.HasField("observation") and self.seat.result):
                return

    def _note_progress(self, request: api.Request, seconds: float) -> None:
        """Only a new loop is progress, since a step may be refused."""
        if self.seat.stepped_loop > self._furthest_loop:
            self._furthest_loop, self._reached_at = self.seat.stepped_loop, perf_counter()
        elif request.WhichOneof("request") in ("join_game", "step") and self.referee.ports:
            self._reached_at += seconds

    async def _next_request(self, door: Door) -> api.Request:
        showing, began = self.showing, perf_counter()
        message = await door.next_message(self.rules.silence_seconds)
        waited = perf_counter() - began
        showing.longest_silence_seconds = max(showing.longest_silence_seconds, waited)
        showing.thinking_seconds += waited
        if message is None:
            raise BrokenRuleError(Fault.SILENCE)
        if perf_counter() - self._reached_at > self.rules.stall_seconds:
            raise BrokenRuleError(Fault.STALL)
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
            self.seat.player = replace(self.seat.player, race=self.entrant.race or Race(join.race or Race.Random.value))
            self.showing.race = self.seat.player.race.name.lower()
            join.options.raw_affects_selection = True
        return await self.seat.serve(request.SerializeToString())

    async def _serve(self, request: api.Request) -> bytes:
        showing = self.showing
        match request.WhichOneof("request"):
            case "observation":
                return await self._observe(request)
            case "game_info":
                return self._masked(await self.seat.serve(request.SerializeToString()))
            case "action":
                messages = (action.action_chat.message for action in request.action.actions)
                showing.tags += [message.removeprefix("Tag:") for message in messages if message.startswith("Tag:")]
            case "leave_game" | "quit":
                showing.resigned = True
        return await self.seat.serve(request.SerializeToString())

    async def _observe(self, request: api.Request) -> bytes:
        data = await self.seat.serve(request.SerializeToString())
        self.showing.game_loops = self.seat.game_loop
        if self.seat.result is not Result.Tie:
            return data
        if self.rules.win_at_limit:
            self.referee.results = {True: Result.Victory, False: Result.Defeat}
            return await self.seat.serve(request.SerializeToString())
        answer = api.Response.FromString(data)
        answer.observation.ClearField("player_result")
        return answer.SerializeToString()

    def _masked(self, data: bytes) -> bytes:
        """A Random opponent's race is not told."""
        answer = api.Response.FromString(data)
        for player in answer.game_info.player_info:
            if player.player_id != self.seat.player_id:
                player.race_actual = player.race_requested
        return answer.SerializeToString()
