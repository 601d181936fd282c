"""Plays trials of a territory scenario. One game holds several, since the API's debug commands can reset the map."""

from collections.abc import Iterable

from s2clientprotocol import debug_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race

from ...bot.agent import Agent
from ...common.engines import SIMULATOR
from ...gamedata.units import UNITS
from ...layers.geometry import Point
from ...layers.goals import Goal, Stance
from ...layers.parts import Parts
from ...layers.reactive.planner import Routine
from ...layers.strategic.controller import Situation
from ...layers.strategic.planner import Strategy
from ...layers.view import View
from ..errors import EngineError
from ..match.agent_client import AgentClient, GameOverError
from ..match.slot import PlayerSlot
from ..players import Carl
from .opponent import Opponent, Script, mobile_tags
from .scenario import TROOP, Scenario, ScenarioVariant, lay_out
from .territory.commander import TerritoryCommander
from .territory.features import PAPER_FEATURES
from .territory.state import TrialState
from .trial import WEIGHTS, Trial

STEP_LOOPS = 16
SIDES = Carl(Race.Protoss), Carl(Race.Protoss, "Scripted opponent")
RESET_LOOPS = 96
"""Long enough for the opponent to have seen the map as it is, and for StarCraft II to carry out a debug command."""
MOST_RESET_LOOPS = 10 * RESET_LOOPS
STALEMATE_LOOPS = 250 * STEP_LOOPS
"""StarCraft II has been seen to call a tie some 6,400 loops after anything was last mined, made or destroyed."""


class NoEconomy(Strategy):
    every_loops = 1 << 30

    def plan(self, view: View, situation: Situation) -> Goal:
        return Goal("territories", Stance.PRESS, (), {}, view.terrain.home.pos)


class TrialPlayer:
    """Drives CARL with no economy. Each side keeps its first townhall, out of the way, so that the game goes on."""

    def __init__(self, slot: PlayerSlot, commander: TerritoryCommander, engine: str) -> None:
        parts = Parts(strategy=NoEconomy, commander=commander, routines=lambda view: [Routine(commander.carry_out)])
        self.client = AgentClient(slot, Agent(parts, library_name=""))
        self.client.agent.game_step = STEP_LOOPS
        self.opponent = Opponent()
        self.trials: list[Trial] = []
        self._commander = commander
        self._has_stalemates = engine != SIMULATOR

    async def play(self, variant: ScenarioVariant, seeds: Iterable[int]) -> None:
        """A trial for each seed. The agent is never finished, since the game's own result means nothing."""
        client = self.client
        try:
            map_name = (await client.start()).map_name
            assert client.agent.view is not None
            scenario = lay_out(client.agent.view.terrain, variant, map_name)
            for seed in seeds:
                await self._clear()
                await self._place_troops(scenario, Script(scenario, seed))
                self.trials.append(await self._play_trial())
                self.opponent.script = None
        except GameOverError:
            raise EngineError("the game ended before its trials did") from None
        await client.slot.leave()

    async def _clear(self) -> None:
        """Remove all that moves."""
        client, began = self.client, self.client.loop
        if self.trials:
            await client.advance()
        while (tags := self._own_tags() + self.opponent.mobile_tags) or client.loop - began < RESET_LOOPS:
            if client.loop - began > MOST_RESET_LOOPS:
                raise EngineError("the engine ignores debug commands, which a scenario needs")
            if tags:
                await self._kill(tags)
            await client.advance()

    async def _place_troops(self, scenario: Scenario, script: Script) -> None:
        """Create both sides' troops, and begin the trial once ours are there."""
        client, began, size = self.client, self.client.loop, scenario.size
        self.opponent.script, player_id = script, client.slot.player_id
        sides = (player_id, scenario.our_troops().items()), (3 - player_id, script.troops())
        await self._debug([_creation(TROOP, count, at, side) for side, groups in sides for at, count in groups])
        while len(self._own_tags()) != size.troops:
            if client.loop - began > MOST_RESET_LOOPS:
                raise EngineError("the engine did not create the scenario's troops")
            await client.advance()
        view = client.agent.observe(client.observation)
        view.memory.enemy_units.clear()
        view.memory.seen_loops.fill(-1)
        self._commander.begin(
            TrialState(scenario.territories, scenario.ours, size.enemy_troops, size.time_limit_seconds, view)
        )

    async def _play_trial(self) -> Trial:
        client, began, trial = self.client, self.client.loop, self._commander.trial
        while True:
            await client.advance()
            await client.act()
            if trial.is_over:
                break
            if self._has_stalemates:
                await self._put_off_stalemate(trial.view, client.loop - began)
        if not (self.opponent.script and self.opponent.script.has_begun):
            raise EngineError("the engine did not create the opponent's troops")
        self._commander.finish(trial.view, 0.0)
        measures = {name: PAPER_FEATURES[name](trial) for name in WEIGHTS}
        return Trial.of(measures, trial.seconds, self._commander.tactics)

    async def _put_off_stalemate(self, view: View, trial_loops: int) -> None:
        """A probe is made at home, and removed as soon as it appears."""
        if view.workers:
            await self._kill([probe.tag for probe in view.workers])
        elif trial_loops % STALEMATE_LOOPS == 0:
            await self._debug([_creation("Probe", 1, view.terrain.home.mineral_line, self.client.slot.player_id)])

    def _own_tags(self) -> list[int]:
        return mobile_tags(self.client.observation.observation)

    async def _kill(self, tags: list[int]) -> None:
        await self._debug([debug_pb2.DebugCommand(kill_unit=debug_pb2.DebugKillUnit(tag=tags))])

    async def _debug(self, commands: list[debug_pb2.DebugCommand]) -> None:
        await self.client.ask(api.Request(debug=api.RequestDebug(debug=commands)))


def _creation(unit_name: str, count: int, at: Point, owner: int) -> debug_pb2.DebugCommand:
    create = debug_pb2.DebugCreateUnit(unit_type=UNITS[unit_name].id, owner=owner, quantity=count)
    create.pos.x, create.pos.y = at.real, at.imag
    return debug_pb2.DebugCommand(create_unit=create)
