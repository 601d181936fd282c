"""CARL as a python-sc2 bot."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

from s2clientprotocol import error_pb2, sc2api_pb2
from sc2.data import Result
from sc2.protocol import ProtocolError

from ..gamedata.units import Race
from ..layers.commands import Commands
from ..layers.faults import Faults
from ..layers.goals import Goal
from ..layers.parts import Parts
from ..layers.races import race_data
from ..layers.stack import Stack
from ..layers.strategic.controller import Advice
from ..layers.view import View
from ..learning.cases.store import CaseStore
from .catalogue import Catalogue
from .naming import class_name, defining_module, file_of, script_name
from .pace import Pace
from .perception import Perception
from .sending import Sender, request
from .tolerant import TolerantBotAI

RESULTS = {Result.Victory: "victory", Result.Defeat: "defeat", Result.Tie: "tie"}
RACES = {race.value: race for race in Race if race != Race.NEUTRAL}
WIN_PROBABILITY_LOOPS = 112
"""How often the report notes the win probability."""
OUR_PARTS = Parts()


class Advisor(Advice, Protocol):
    """What the bot asks of `learning.advice.Advisor`, which it does not import, so that it loads without torch."""

    @property
    def queries(self) -> int: ...

    def start(self, game_info: sc2api_pb2.ResponseGameInfo, player_id: int) -> None: ...

    def observe(self, observation: sc2api_pb2.ResponseObservation) -> None: ...


@dataclass
class Report:
    """How the game is going. It is up to date after every step."""

    errors: int = 0
    """Exceptions survived."""
    tactics: Counter[str] = field(default_factory=Counter)
    model_queries: int = 0
    win_probability: list[tuple[int, float]] = field(default_factory=list)
    """By loop."""
    opening: str = ""
    strategy: str = ""
    tactic: str = ""
    """The main squad's."""
    refusals: Counter[str] = field(default_factory=Counter)
    """Commands that the game refused, by ability and cause."""


class CarlBot(TolerantBotAI):
    """Plays whichever race it is given. Subclass it and set `parts` to replace any part of it."""

    parts = Parts()
    calm_step_loops = 8
    """While nothing needs close control, a step lasts at least this long, which spares most of its cost."""
    library_name: str | None = None
    """Whose cases and openings these are. By default, the class's and its file's. A subclass does not inherit it."""
    _defined_in: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._defined_in = defining_module()

    def __init__(
        self,
        cases: CaseStore | None = None,
        advisor: Advisor | None = None,
        seed: int = 0,
        on_decision: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        """With no `cases`, what is learned lasts one game. With no `advisor`, the models are off."""
        super().__init__()
        self.distance_calculation_method = 0  # Spares python-sc2 a table of all distances, which CARL does not use.
        self.cases = cases or CaseStore()
        self.cases.bot = self.class_library_name()
        self.advisor = advisor
        self.seed = seed
        self.on_decision = on_decision
        self.on_goal: Callable[[dict[str, Any]], None] | None = None
        self.report = Report()
        self.faults = Faults()
        self.view: View | None = None
        self._stack: Stack | None = None

    @classmethod
    def made_with(cls, **given: Any) -> Self:
        """Arguments that a subclass's `__init__` does not take, as is usual in python-sc2, are set after it."""
        taken = inspect.signature(cls).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
        bot = cls(**{name: value for name, value in given.items() if takes_all or name in taken})
        vars(bot).update({name: value for name, value in given.items() if not takes_all and name not in taken})
        if given.get("cases"):
            given["cases"].bot = cls.class_library_name()
        return bot

    @classmethod
    def class_library_name(cls) -> str:
        if (given := vars(cls).get("library_name")) is not None:
            return given
        return "" if cls is CarlBot else class_name(cls, cls._defined_in)

    def _library_name(self) -> str:
        """Only CARL as it is shipped has none."""
        if (given := vars(self).get("library_name")) is not None:
            return given
        is_changed = type(self) is CarlBot and self.parts != OUR_PARTS
        return script_name(CarlBot.__name__) if is_changed else self.class_library_name()

    async def on_start(self) -> None:
        self.report, self.faults, self._sender, self._pace = Report(), Faults(), Sender(), Pace()
        info, observation = self.game_info, self.state.observation
        units = [unit._proto for unit in self.game_data.units.values()]
        upgrades = [upgrade._proto for upgrade in self.game_data.upgrades.values()]
        race = RACES.get(self.race.value) or RACES[self.all_own_units.first.race.value]
        self._perception = Perception(info, observation, race_data(race), Catalogue(units, upgrades))
        enemy_race = self._perception.memory.enemy_race = RACES.get(self.enemy_race.value) if self.enemy_race else None
        if self.advisor is not None:
            with self.faults.survive("advisor"):
                self.advisor.start(info._proto, self.player_id)
        self.view = self._perception.see(observation, set())
        self.cases.belong_to(self._library_name(), file_of(self._defined_in))
        requested = {player.player_id: player.race_requested for player in info._proto.player_info}
        is_random = requested.get(self.player_id) not in RACES
        given = (self.cases, self.advisor, self.seed, self.faults, self._note_decision)
        self._stack = Stack(self.parts, self.view, enemy_race, *given, is_random)
        self.report.opening = self.report.strategy = self._stack.opening.name

    async def on_step(self, iteration: int) -> None:
        if self._stack is None:
            if self.view is None:
                raise RuntimeError("CARL was not started; call `await super().on_start()` in your on_start")
            return
        if self.advisor is not None:
            with self.faults.survive("advisor"):
                # After a late step in real time python-sc2 observes twice, and the game tells each event only once.
                if self.state.previous_observation:
                    self.advisor.observe(self.state.previous_observation)
                self.advisor.observe(self.state.response_observation)
        with self.faults.survive("step"):
            self.view = self._perception.see(self.state.observation, self.state.dead_units)
            goal = self._stack.goal
            await self._send(self.view, self._stack.step(self.view), self._stack)
            if self._stack.goal is not goal:
                self._note_goal(self.view, self._stack.goal)
            self._update_report(self.view, self._stack)
            self.client.game_step = self._pace.next_loops(self.view, self.client.game_step, self.calm_step_loops)
        self.report.errors = self.faults.counts.total()

    async def on_end(self, game_result: Result) -> None:
        self.finish(game_result)

    def finish(self, result: Result | None) -> None:
        """Learn from the end of the game, and save. Only the first call counts."""
        stack, self._stack = self._stack, None
        if stack is not None:
            stack.finish(RESULTS.get(result) if result else None)
            self.report.errors = self.faults.counts.total()

    async def _send(self, view: View, commands: Commands, stack: Stack) -> None:
        batches = self._sender.batches(view, commands)
        if not batches:
            return
        try:
            response = await self.client._execute(action=request(batches))
        except (ProtocolError, ConnectionError):
            return  # The game has ended or gone, which python-sc2 finds at its next request.
        for batch, result in zip(batches, response.action.result, strict=False):
            if result != error_pb2.Success:
                self.report.refusals[f"{batch[0].ability} {error_pb2.ActionResult.Name(result)}"] += 1
                for command in batch:
                    stack.lessons.note_refusal(command.unit.tag, command.ability, view.loop)

    def _update_report(self, view: View, stack: Stack) -> None:
        report = self.report
        report.strategy = stack.goal.name
        if self.advisor is not None:
            report.model_queries = self.advisor.queries
            if not report.win_probability or view.loop >= report.win_probability[-1][0] + WIN_PROBABILITY_LOOPS:
                report.win_probability.append((view.loop, float(stack.goal.win_probability)))

    def _note_goal(self, view: View, goal: Goal) -> None:
        if self.on_goal is not None:
            chance = None if self.advisor is None else float(goal.win_probability)
            told = {"loop": view.loop, "strategy": goal.name, "stance": str(goal.stance), "win_probability": chance}
            with self.faults.survive("on_goal"):
                self.on_goal(told | {"rally": {"x": goal.rally.real, "y": goal.rally.imag}})

    def _note_decision(self, decision: dict[str, Any]) -> None:
        self.report.tactics[decision["tactic"]] += 1
        if decision["squad"]["main"]:
            self.report.tactic = decision["tactic"]
        if self.on_decision is not None:
            with self.faults.survive("on_decision"):
                self.on_decision(decision)
