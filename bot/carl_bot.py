"""CARL as a python-sc2 bot."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Self, TypeVar

import sc2.unit
from s2clientprotocol import sc2api_pb2
from sc2.data import Race, Result
from sc2.unit_command import UnitCommand

from ..layers.faults import Faults
from ..layers.parts import Parts
from ..layers.roles import Tagged, tag_of
from ..layers.view import View
from ..learning.cases.store import CaseStore
from .agent import OUR_PARTS, Agent, Listener, LiveAdvice
from .naming import class_name, defining_module, file_of, script_name
from .python_sc2 import LazyBotAI
from .report import Report
from .user_orders import needs_protection

T = TypeVar("T")

NOT_STARTED = "CARL was not started; call `await super().on_start()` in your on_start"
RESULTS = {Result.Victory: "victory", Result.Defeat: "defeat", Result.Tie: "tie"}


class _OfAgent(Generic[T]):
    """Reads from the bot's agent. Unlike a property, it gives way to a subclass's own attribute of the same name."""

    def __init__(self, read: Callable[[Agent], T]) -> None:
        self._read = read

    def __get__(self, bot: "CarlBot | None", owner: type) -> T:
        if bot is None or bot._carl is None:
            raise AttributeError(NOT_STARTED)
        return self._read(bot._carl)


class CarlBot(LazyBotAI):
    """Plays whichever race it is given. Subclass it and set `parts` to replace any part of it."""

    parts = Parts()
    """The replaceable parts. Set it in a subclass."""
    calm_step_loops = 8
    """While nothing needs close control, a step lasts at least this long, which spares most of its cost."""
    library_name: str | None = None
    """Whose cases and openings these are. By default, the class's and its file's. A subclass does not inherit it."""
    agent = _OfAgent(lambda agent: agent)
    """The `Agent` that plays the game. `on_start` makes it."""
    roles = _OfAgent(lambda agent: agent.roles)
    """Who commands each unit. `roles.take(unit)` keeps one for your own code."""
    _defined_in: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._defined_in = defining_module()

    def __init__(
        self,
        cases: CaseStore | None = None,
        advisor: LiveAdvice | None = None,
        seed: int = 0,
        on_decision: Listener | None = None,
    ) -> None:
        """With no `cases`, what is learned lasts one game. With no `advisor`, the models are off."""
        super().__init__()
        self.distance_calculation_method = 0  # Spares python-sc2 a table of all distances, which CARL does not use.
        self.cases = cases or CaseStore()
        self.cases.bot = self.class_library_name()
        self.advisor = advisor
        self.seed = seed
        self.on_decision = on_decision
        """Gets a JSON-able dict for each tactical decision."""
        self.on_goal: Listener | None = None
        """Gets a JSON-able dict for each goal of the strategy."""
        self.on_explanation: Listener | None = None
        self.report = Report()
        """Its opening, tactics, errors and refused commands so far."""
        self.faults = Faults()
        self._carl: Agent | None = None
        self._given_step = self._orders_noted = 0
        self._carl_sent: tuple[int, list[sc2api_pb2.Action]] = -1, []
        """The loop of CARL's last step, and its actions."""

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

    @property
    def view(self) -> View | None:
        """The game as CARL saw it in its last step."""
        return self._carl.view if self._carl else None

    async def on_start(self) -> None:
        """Study the map and choose an opening. An override must call `await super().on_start()`."""
        agent = Agent(
            self.parts,
            cases=self.cases,
            advisor=self.advisor,
            seed=self.seed,
            library_name=self._library_name(),
            library_file=file_of(self._defined_in),
        )
        self.report, self.faults, self._given_step = agent.report, agent.faults, 0
        agent.bot, self._carl_sent = self, (-1, [])
        agent.start(*await self.game_messages(), self.state.response_observation)
        self._carl = agent

    async def on_step(self, iteration: int) -> None:
        """Play one step. An override calls `await super().on_step(iteration)`, before or after its own orders."""
        if (agent := self._carl) is None:
            raise RuntimeError(NOT_STARTED)
        agent.on_decision, agent.on_goal, agent.calm_step_loops = self.on_decision, self.on_goal, self.calm_step_loops
        agent.on_explanation = self.on_explanation
        if self.client.game_step != self._given_step:
            agent.game_step = self.client.game_step
        self._note_orders(agent)
        # After a late step in real time, python-sc2 observes twice.
        actions = agent.step(self.state.response_observation, self.state.previous_observation)
        self._orders_noted = len(self.actions)  # A behaviour that orders a unit about is asked again in the next step.
        self._carl_sent = self.state.game_loop, actions
        if actions:
            agent.note_results(await self.send_actions(actions))
        self.client.game_step = self._given_step = agent.step_loops
        if view := agent.view:
            self.count_created(view.own)
            if self.enemy_race == Race.Random and view.memory.enemy_race:
                self.enemy_race = Race(view.memory.enemy_race.value)

    def before_orders_are_sent(self) -> None:
        if agent := self._carl:
            self._note_orders(agent)
            # The user's `on_step` may have left CARL's out, or advanced the game.
            if self._carl_sent[0] != self.state.game_loop:
                for seen in filter(None, (self.state.previous_observation, self.state.response_observation)):
                    agent.note_events(seen)

    def _note_orders(self, agent: Agent) -> None:
        if self.actions:
            agent.user_orders.note(self.actions[self._orders_noted :], agent.roles, self.state.game_loop)
            agent.sender.forget(command.unit.tag for command in self.actions if needs_protection(command))
        self._orders_noted = 0

    def prevent_double_actions(self, action: UnitCommand) -> bool:  # type: ignore[misc, override]
        """python-sc2 drops an order that the unit was seen to have. It is needed if CARL has since sent another."""
        if super().prevent_double_actions(action):
            return True
        loop, sent = self._carl_sent
        is_displaced = any(action.unit.tag in one.action_raw.unit_command.unit_tags for one in sent)
        return loop == self.state.game_loop and is_displaced and needs_protection(action)

    def sc2_unit(self, unit: Tagged | int) -> sc2.unit.Unit:
        """python-sc2's `Unit` for one of CARL's, or for a tag. It raises KeyError if that is not in sight."""
        return self.all_units.by_tag(tag_of(unit))

    async def on_end(self, game_result: Result) -> None:
        """Call `finish`."""
        self.finish(game_result)

    def finish(self, result: Result | None) -> None:
        """Learn from the end of the game, and save. Only the first call counts."""
        if self._carl is not None:
            self._carl.finish(RESULTS.get(result) if result else None)
