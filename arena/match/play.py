"""Plays one game, on either engine."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from s2clientprotocol import sc2api_pb2 as api
from sqlalchemy.exc import DBAPIError

from ...bot.agent import Agent
from ...common.engines import SIMULATOR
from ...common.errors import InputError
from ...common.outputs import Output
from ...learning.cases.store import CaseStore
from ..built_in import make_agent
from ..engines.choice import EngineChoice
from ..engines.connection import prepare_engine
from ..errors import EngineError
from ..external.session import BotSession, SessionSettings
from ..players import Carl, Computer, ExternalBot, Human, Player, Scripted, opponent_id
from ..scenarios.host import ScenarioHost
from ..scenarios.run import ScenarioRun
from ..scenarios.scenario import Scenario
from ..transfer.trials import built_in_territory_agent
from .agent_client import AgentClient
from .artifacts import Artifacts, check_outputs, recording_output, refusals_by_side, replay_output
from .commands import CommandMonitor
from .context import MatchContext
from .human import follow_human
from .lobby import NO_HUMAN, open_lobby, play_together
from .recorder import Recorder
from .results import MatchResult, PlayerReport, learning_fields
from .slot import PlayerSlot
from .statistics import StatisticsMeter
from .timing import StepTimes

log = logging.getLogger(__name__)

LADDER_LIMIT_SECONDS = 3600
STEPS_BETWEEN_PAUSES = 32
"""A game with no socket never waits, so it pauses this often for the event loop to take a Ctrl-C."""


@dataclass(frozen=True)
class Match:
    engine_choice: EngineChoice
    bot: Carl | ExternalBot
    opponent: Player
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
    scenario: Scenario | None = None
    logs: Path | None = None
    """The folder for the output of external bots. None for the user's own."""

    @property
    def outputs(self) -> tuple[Output | None, Output | None]:
        """Its recording and its replay."""
        command = "arena" if self.in_series else "play"
        record = recording_output(self.record, command) if self.record else None
        return record, replay_output(self.save_replay, command) if self.save_replay else None

    @property
    def needs_sockets(self) -> bool:
        """Otherwise it is a `LocalGame`: the same game, without the cost of requests and of the event loop."""
        choice = self.engine_choice
        has_client = any(isinstance(side, ExternalBot | Human) for side in (self.bot, self.opponent))
        has_client |= self.scenario is not None
        return has_client or any((choice.installation, choice.start_loop, self.realtime, self.record, self.save_replay))

    def context(self, engine: str, *, first: bool) -> MatchContext:
        """Only the first player learns in the case file."""
        cases = str(self.cases.absolute()) if first and self.cases else None
        other = opponent_id(self.opponent if first else self.bot)
        return MatchContext(cases, engine, self.engine_choice.map_name, other, self.seed + (not first))


class Spectator:
    """Follows a game as it goes, from the first player's side. This one does nothing."""

    def engine_found(self, engine: str) -> None:
        """`sc2` or `sim`, from the engine's answer to `ping`."""

    def stepped(self, observation: api.Observation) -> None:
        """Each observation of the first player."""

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
    if isinstance(match.bot, Carl) and not match.bot.uses_cases:
        match = replace(match, cases=None)
    runner = _MatchRunner(match, spectator or Spectator())
    prepare_engine(match.engine_choice.installation)
    return asyncio.run(runner.play_by_sockets() if match.needs_sockets else runner.play_locally())


class _MatchRunner:
    def __init__(self, match: Match, spectator: Spectator) -> None:
        self.match = match
        self.spectator = spectator
        self.case_file = CaseStore(match.cases) if match.cases else None
        self.cases_before = self.case_file.count() if self.case_file else 0
        self.engine, self.patch = SIMULATOR, match.engine_choice.patch.name
        self.meter = StatisticsMeter(1 if match.scenario else match.engine_choice.start_loop)
        """What a scenario's set-up removes is no loss."""
        self.run = ScenarioRun(match.scenario) if match.scenario else None

    async def play_locally(self) -> MatchResult:
        from ..local_game import AgentPlayer, LocalGame  # A game on StarCraft II need not load numba.

        match = self.match
        self.spectator.engine_found(self.engine)
        assert isinstance(match.bot, Carl) and isinstance(match.opponent, Carl | Computer)
        first = AgentPlayer(match.bot.race, self._agent(match.bot, first=True), match.bot.name)
        first.agent.on_decision = self.spectator.decided
        second: AgentPlayer | Computer
        if isinstance(other := match.opponent, Carl):
            second = AgentPlayer(other.race, self._agent(other, first=False), other.name)
        else:
            second = other
        with _faults_end_the_game(), contextlib.ExitStack() as stack:
            stack.callback(first.agent.finish, None)  # After a Ctrl-C it still saves what it has learned.
            choice = match.engine_choice
            game = LocalGame(choice.map_path, first, second, match.seed, match.time_limit_seconds, choice.patch)
            side = game.sides[1]
            while game.result is None:
                game.step()
                self.meter.observe(side.observation.observation)
                self.spectator.stepped(side.observation.observation)
                if side.times.steps % STEPS_BETWEEN_PAUSES == 0:
                    await asyncio.sleep(0)
        self.meter.observe(side.observe_end().observation)
        for each in list(game.sides.values())[1:]:
            each.observe_end()
        reports = [_with_commands(_report_of(each.agent, each.times), each.commands) for each in game.sides.values()]
        return self._result(game.result, game.loop, reports, refusals_by_side(game.simulation.unmodelled, 1))

    async def play_by_sockets(self) -> MatchResult:
        match, choice = self.match, self.match.engine_choice
        async with contextlib.AsyncExitStack() as stack:
            lobby = await stack.enter_async_context(
                open_lobby(choice, match.bot, match.opponent, match.seed, match.time_limit_seconds, match.realtime)
            )
            slots, self.engine, self.patch = lobby.slots, lobby.engine, lobby.patch
            slots[0].may_debug = not match.in_series
            for slot in slots:
                slot.commands = CommandMonitor(choice.start_loop)
            self.spectator.engine_found(self.engine)
            about = lobby.about(choice.map_name, match.seed, match.bot, match.opponent)
            about |= {"command": "arena"} if match.in_series else {}
            about |= {"scenario": match.scenario.name} if match.scenario else {}
            self.recorder = Recorder(slots, about, match.record)
            stack.callback(self.recorder.close)
            artifacts = Artifacts(slots[0], self.engine, match.outputs[1])
            stack.callback(artifacts.close)
            slots[0].on_observation.append(self._stepped)
            host = self.run and ScenarioHost(self.run, lobby, match.seed, realtime=match.realtime)
            playing = [self._play_slot(slot, first=slot is slots[0]) for slot in slots]
            reports = await (host.play(playing) if host else play_together(playing))
        assert slots[0].result is not None
        result = self._result(slots[0].result.name.lower(), slots[0].game_loop, reports, artifacts.refused_abilities)
        unsaved = self.recorder.unsaved + artifacts.unsaved + result.unsaved
        if host and match.scenario:
            result = replace(result, scenario=match.scenario.name, score=host.result().score)
        return replace(result, saved_map=artifacts.saved_map, unsaved=unsaved)

    async def _play_slot(self, slot: PlayerSlot, *, first: bool) -> PlayerReport:
        match = self.match
        if isinstance(slot.player, ExternalBot):
            listeners = (self.recorder.note_goal, self._decided, self.spectator.printed, self.recorder.on_explanation)
            shows_output = first and not match.in_series
            rules = (match.realtime, match.silence_seconds, first, match.traces_files, match.logs, shows_output)
            settings = SessionSettings(match.context(self.engine, first=first), *rules, *(listeners if first else ()))
            report = await BotSession(slot.player, slot, settings).play()
        elif isinstance(slot.player, Carl):
            client = AgentClient(slot, agent := self._agent(slot.player, first=first), realtime=match.realtime)
            if first:
                agent.on_goal, agent.on_decision = self.recorder.note_goal, self._decided
                agent.on_explanation = self.recorder.on_explanation
            with _faults_end_the_game():
                await client.play()
            report = _report_of(agent, client.times)
        elif self.run and isinstance(slot.player, Scripted):
            await AgentClient(slot, self.run.script, realtime=match.realtime).play()
            await slot.leave()
            return PlayerReport()  # It may rightly give no command for minutes, and so never counts as frozen.
        else:
            await follow_human(slot)
            return PlayerReport()
        if slot.failure:
            raise slot.failure
        await slot.leave()
        return replace(_with_commands(report, slot.commands), ignored_debug_commands=slot.ignored_debug_commands)

    def _agent(self, bot: Carl, *, first: bool) -> Agent:
        context = self.match.context(self.engine, first=first)
        if first and self.run and self.run.scenario.territories:
            return built_in_territory_agent(self.run, bot, context.seed, context.open_cases())
        return make_agent(bot, context.seed, context.open_cases())

    def _result(
        self, result: str, game_loops: int, reports: list[PlayerReport], refused: dict[str, dict[str, int]]
    ) -> MatchResult:
        match, cases_after = self.match, self.cases_before
        with contextlib.suppress(DBAPIError):
            cases_after = self.case_file.count() if self.case_file else 0
        return MatchResult(
            result=result,
            engine=self.engine,
            patch=self.patch,
            map=match.engine_choice.map_name,
            seed=match.seed,
            game_loops=game_loops,
            statistics=self.meter.statistics(),
            bot=reports[0],
            opponent=reports[1] if len(reports) > 1 else PlayerReport(),
            cases_before=self.cases_before,
            cases_after=cases_after,
            refused_abilities=refused,
            saved_map=None,
            unsaved=[f"{match.cases}: {reports[0].unsaved_cases}"] if reports[0].unsaved_cases else [],
        )

    async def _stepped(self, answer: api.Response, data: bytes) -> None:
        self.meter.observe(answer.observation.observation)
        self.spectator.stepped(answer.observation.observation)

    def _decided(self, decision: dict[str, Any]) -> None:
        self.recorder.note_decision(decision)
        self.spectator.decided(decision)


def _report_of(agent: Agent, times: StepTimes) -> PlayerReport:
    return PlayerReport(**learning_fields(agent), step_ms=times.step_ms)


def _with_commands(report: PlayerReport, commands: CommandMonitor) -> PlayerReport:
    return replace(report, refused_commands=dict(commands.refused.most_common()), freeze=commands.freeze)


@contextlib.contextmanager
def _faults_end_the_game() -> Iterator[None]:
    """A fault of the simulator, or one that a built-in bot cannot survive, is nobody's defeat, and a series goes on."""
    try:
        yield
    except (InputError, EngineError):
        raise
    except Exception as error:
        log.exception("The game failed")
        raise EngineError(f"the game failed: {error!r}") from error
