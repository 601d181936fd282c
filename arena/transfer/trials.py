"""Plays trials of a territory scenario. One game holds several, since the API's debug commands can reset the field."""

from collections.abc import Awaitable, Callable
from typing import Any

from sc2.data import Race, Result
from sc2.ids.unit_typeid import UnitTypeId
from sc2.position import Point2

from ...bot.carl_bot import CarlBot
from ...common.engines import SIMULATOR
from ...common.errors import InputError
from ...gamedata.units import UNITS
from ...layers.goals import Goal, Stance
from ...layers.parts import Parts
from ...layers.reactive.planner import Routine
from ...layers.strategic.controller import Situation
from ...layers.strategic.planner import Strategy
from ...layers.view import View
from ..errors import EngineError
from ..players import Carl
from .opponent import Opponent, Script, mobile_tags
from .scenario import TROOP, ScenarioVariant, lay_out
from .territory.commander import TerritoryCommander
from .territory.features import PAPER_FEATURES
from .territory.state import TrialState
from .trial import WEIGHTS, Trial

Stage = Callable[[int], Awaitable[None]]

STEP_LOOPS = 16
SIDES = Carl(Race.Protoss), Carl(Race.Protoss, "Scripted opponent")
RESET_LOOPS = 96
"""Long enough for the opponent to have seen the field as it is, and for StarCraft II to carry out a debug command."""
MOST_RESET_LOOPS = 10 * RESET_LOOPS
STALEMATE_LOOPS = 250 * STEP_LOOPS
"""StarCraft II has been seen to call a tie some 6,400 loops after anything was last mined, made or destroyed."""


class NoEconomy(Strategy):
    every_loops = 1 << 30

    def plan(self, view: View, situation: Situation) -> Goal:
        return Goal("territories", Stance.PRESS, (), {}, view.terrain.home.pos)


class TrialBot(CarlBot):
    """CARL with no economy. Each side keeps its first townhall, out of the way, so that the game goes on."""

    library_name = ""

    def __init__(self, commander: TerritoryCommander, variant: ScenarioVariant, seeds: list[int], engine: str) -> None:
        super().__init__()
        self.parts = Parts(
            strategy=NoEconomy, commander=commander, routines=lambda view: [Routine(commander.carry_out)]
        )
        self.opponent = Opponent()
        self.trials: list[Trial] = []
        self.refusal: InputError | EngineError | None = None
        """Why it left early. Raised inside python-sc2, it would be printed with a traceback."""
        self._has_stalemates = engine != SIMULATOR
        self._commander, self._variant, self._seeds = commander, variant, seeds
        self._stage: Stage = self._clear
        self._stage_loop = 0

    async def on_start(self) -> None:
        await super().on_start()
        assert self.view is not None
        self.client.game_step = STEP_LOOPS
        try:
            self._scenario = lay_out(self.view.terrain, self._variant, self.game_info.map_name)
        except InputError as error:
            self.refusal = error

    async def on_step(self, iteration: int) -> None:
        if self.refusal is None:
            try:
                await self._stage(iteration)
            except EngineError as error:
                self.refusal = error
        if self.refusal or len(self.trials) == len(self._seeds):
            await self.client.leave()

    async def on_end(self, game_result: Result) -> None:
        """Each trial has had its own end, and the game's result means nothing."""

    def _enter(self, stage: Stage) -> None:
        self._stage, self._stage_loop = stage, self.state.game_loop

    @property
    def _stage_loops(self) -> int:
        return self.state.game_loop - self._stage_loop

    async def _clear(self, iteration: int) -> None:
        """Remove all that moves, and then place both sides' troops."""
        if self._stage_loops > MOST_RESET_LOOPS:
            raise EngineError("the engine ignores debug commands, which a scenario needs")
        if tags := mobile_tags(self.state.observation) + self.opponent.mobile_tags:
            await self.client.debug_kill_unit(tags)
        elif self._stage_loops >= RESET_LOOPS:
            self.opponent.script = script = Script(self._scenario, self._seeds[len(self.trials)])
            sides = (self.player_id, self._scenario.our_troops().items()), (3 - self.player_id, script.troops())
            troop = UnitTypeId(UNITS[TROOP].id)
            orders: list[Any] = [
                (troop, count, Point2((at.real, at.imag)), side) for side, groups in sides for at, count in groups
            ]
            await self.client.debug_create_unit(orders)
            self._enter(self._muster)

    async def _muster(self, iteration: int) -> None:
        scenario, size = self._scenario, self._scenario.size
        if self._stage_loops > MOST_RESET_LOOPS:
            raise EngineError("the engine did not create the scenario's troops")
        if len(mobile_tags(self.state.observation)) == size.troops:
            view = self.agent.observe(self.state.response_observation)
            view.memory.enemy_units.clear()
            view.memory.seen_loops.fill(-1)
            self._commander.begin(
                TrialState(scenario.territories, scenario.ours, size.enemy_troops, size.time_limit_seconds, view)
            )
            self._enter(self._play)

    async def _play(self, iteration: int) -> None:
        await super().on_step(iteration)
        trial = self._commander.trial
        if trial.is_over:
            if not (self.opponent.script and self.opponent.script.has_begun):
                raise EngineError("the engine did not create the opponent's troops")
            self._commander.finish(trial.view, 0.0)
            measures = {name: PAPER_FEATURES[name](trial) for name in WEIGHTS}
            self.trials.append(Trial.of(measures, trial.seconds, self._commander.tactics))
            self.opponent.script = None
            self._enter(self._clear)
        elif self._has_stalemates:
            await self._put_off_stalemate(trial.view)

    async def _put_off_stalemate(self, view: View) -> None:
        """A probe is made at home, and removed as soon as it appears."""
        if view.workers:
            await self.client.debug_kill_unit([probe.tag for probe in view.workers])
        elif self._stage_loops % STALEMATE_LOOPS == 0:
            at = view.terrain.home.mineral_line
            order: Any = UnitTypeId.PROBE, 1, Point2((at.real, at.imag)), self.player_id
            await self.client.debug_create_unit([order])
