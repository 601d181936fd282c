"""Plays one game, on either engine."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from s2clientprotocol import sc2api_pb2 as api
from sc2 import player as sc2_player
from sc2.main import play_from_websocket
from sqlalchemy.exc import DBAPIError

from ...common.errors import InputError
from ...common.outputs import Output
from ...learning.cases.store import CaseStore
from ..engines.choice import EngineChoice
from ..engines.connection import prepare_engine
from ..external.session import BotSession, SessionSettings
from ..players import Carl, Computer, ExternalBot, Human, opponent_id
from .artifacts import Artifacts, check_outputs, recording_output, replay_output
from .context import MatchContext
from .human import attend
from .lobby import NO_HUMAN, open_lobby, play_together
from .recorder import Recorder
from .results import MatchResult, PlayerReport
from .slot import PlayerSlot
from .timing import TimedSocket

log = logging.getLogger(__name__)

LADDER_LIMIT_SECONDS = 3600


@dataclass(frozen=True)
class Match:
    engine_choice: EngineChoice
    bot: Carl | ExternalBot
    opponent: Computer | Human | ExternalBot
    seed: int
    cases: Path | None = None
    """With None, the bot starts afresh and keeps nothing."""
    time_limit_seconds: float = LADDER_LIMIT_SECONDS
    realtime: bool = False
    record: Path | None = None
    save_replay: Path | None = None
    silence_seconds: int = 60
    """An external bot that does not step the game for this long has hung, and loses."""
    in_series: bool = False
    """Then the first player's debug commands are ignored, as the opponent's always are."""
    traces_files: bool = False
    """Whether to find out which files the external bots read."""

    @property
    def outputs(self) -> tuple[Output | None, Output | None]:
        """Its recording and its replay."""
        command = "arena" if self.in_series else "play"
        record = recording_output(self.record, command) if self.record else None
        return record, replay_output(self.save_replay, command) if self.save_replay else None


class Spectator:
    """Is told of a game as it goes, from the first player's side. This one does nothing."""

    def engine_found(self, engine: str) -> None:
        """`sc2` or `sim`, by the engine's own word."""

    def stepped(self, observation: api.Observation) -> None:
        """Each observation."""

    def decided(self, decision: dict[str, Any]) -> None:
        """Each decision of CARL, or of a bot built on it."""

    def printed(self, line: str) -> None:
        """Each line that an external bot prints."""


def play(match: Match, spectator: Spectator | None = None) -> MatchResult:
    """Raises InputError for what cannot be played, and EngineError if the engine fails."""
    if isinstance(match.opponent, Human):
        if match.engine_choice.installation is None:
            raise InputError(NO_HUMAN)
        match = replace(match, realtime=True)
    bots = [side.path for side in (match.bot, match.opponent) if isinstance(side, ExternalBot)]
    check_outputs(match.outputs, inputs=(match.cases, Path(match.engine_choice.map_path), *bots))
    game = _Game(match, spectator or Spectator())
    prepare_engine(match.engine_choice.installation)
    return asyncio.run(game.play())


class _Game:
    def __init__(self, match: Match, spectator: Spectator) -> None:
        self.match = match
        self.spectator = spectator
        self.library = CaseStore(match.cases)
        self.cases_before = self.library.count()
        self.engine = ""

    async def play(self) -> MatchResult:
        match = self.match
        async with contextlib.AsyncExitStack() as stack:
            lobby = await stack.enter_async_context(
                open_lobby(
                    match.engine_choice, match.bot, match.opponent, match.seed, match.time_limit_seconds, match.realtime
                )
            )
            slots, self.engine = lobby.slots, lobby.engine
            slots[0].may_debug = not match.in_series
            self.spectator.engine_found(self.engine)
            about = {"engine": self.engine, "map": match.engine_choice.map_name, "seed": match.seed}
            about |= {"bot": match.bot.name, "opponent": match.opponent.name, "base_build": lobby.base_build}
            about |= {"command": "arena"} if match.in_series else {}
            self.recorder = Recorder(slots, about, match.record)
            stack.callback(self.recorder.close)
            self.artifacts = Artifacts(slots[0], self.engine, match.outputs[1])
            stack.callback(self.artifacts.close)
            slots[0].on_observation.append(self._stepped)
            reports = await play_together(self._play_slot(slot, first=slot is slots[0]) for slot in slots)
        assert slots[0].result is not None
        cases_after, unsaved = self.cases_before, self.recorder.unsaved + self.artifacts.unsaved
        with contextlib.suppress(DBAPIError):
            cases_after = self.library.count()
        if reports[0].unsaved_cases:
            unsaved.append(f"{match.cases}: {reports[0].unsaved_cases}")
        return MatchResult(
            result=slots[0].result.name.lower(),
            engine=self.engine,
            map=match.engine_choice.map_name,
            seed=match.seed,
            game_loops=slots[0].game_loop,
            bot=reports[0],
            opponent=reports[1] if len(reports) > 1 else PlayerReport(),
            cases_before=self.cases_before,
            cases_after=cases_after,
            refused_abilities=self.artifacts.refused_abilities,
            saved_map=self.artifacts.saved_map,
            unsaved=unsaved,
        )

    async def _play_slot(self, slot: PlayerSlot, *, first: bool) -> PlayerReport:
        match = self.match
        cases = str(match.cases.absolute()) if first and match.cases else None
        other = match.opponent if first else match.bot
        context = MatchContext(
            cases, self.engine, match.engine_choice.map_name, opponent_id(other), match.seed + (not first)
        )
        if isinstance(slot.player, ExternalBot):
            listeners = (self.recorder.note_goal, self._decided, self.spectator.printed)
            rules = (match.realtime, match.silence_seconds, first, match.traces_files)
            settings = SessionSettings(context, *rules, *(listeners if first else ()))
            report = await BotSession(slot.player, slot, settings).play()
        elif isinstance(slot.player, Human):
            await attend(slot)
            return PlayerReport()
        else:
            report = await self._play_carl(slot, context)
        if slot.failure:
            raise slot.failure
        await slot.leave()
        return replace(report, ignored_debug_commands=slot.ignored_debug_commands)

    async def _play_carl(self, slot: PlayerSlot, context: MatchContext) -> PlayerReport:
        # A game between other bots need not wait for torch to load.
        from ...bot.carl_bot import CarlBot
        from .own_bot import close_bot, make_bot

        bot = make_bot(CarlBot, context, self._decided)
        bot.on_goal = self.recorder.note_goal
        timed = TimedSocket(slot, bot)
        crash = "it failed before its first step"
        try:
            player = sc2_player.Bot(slot.player.race, bot)
            await play_from_websocket(timed, player, self.match.realtime, None)  # type: ignore[arg-type]
        except InputError:
            raise
        except Exception as error:
            if slot.result is None and slot.failure is None:
                log.exception("The bot stopped")
            crash = f"{type(error).__name__}: {error}"
        finally:
            told = close_bot(bot, slot.result)
        return PlayerReport(**told, step_ms=timed.step_ms, crash=None if slot.result else crash)

    async def _stepped(self, answer: api.Response, data: bytes) -> None:
        self.spectator.stepped(answer.observation.observation)

    def _decided(self, decision: dict[str, Any]) -> None:
        self.recorder.note_decision(decision)
        self.spectator.decided(decision)
