"""CARL as a plain function of observations. It knows no socket and no event loop."""

import copy
import operator
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol, Self

from s2clientprotocol import error_pb2, sc2api_pb2

from ..layers.commands import UnitOrder
from ..layers.decision_points import DecisionPoint, Intervention
from ..layers.faults import Faults
from ..layers.goals import Goal, Mission
from ..layers.parts import Parts
from ..layers.roles import Roles
from ..layers.stack import Stack
from ..layers.strategic.controller import Advice, Forecaster
from ..layers.tactical.operations.control import Operations
from ..layers.view import View
from ..learning.cases.store import CaseStore
from .explanation import Explainer
from .naming import script_name
from .perception import Perception
from .report import Report
from .sending import Sender, actions_for
from .user_orders import UserOrders

Listener = Callable[[dict[str, Any]], None]

WIN_PROBABILITY_LOOPS = 112
"""How often the report notes the win probability."""

OUR_PARTS = Parts()
LEFT_OUT_OF_COPIES = ("on_decision", "on_goal", "on_explanation", "intervention", "_explainer", "bot")
NOT_STARTED = "call Agent.start(game_info, data, observation) first"


class LiveAdvice(Advice, Protocol):
    """What the bot asks of `learning.advice.Advisor`, which it does not import, so that it loads without torch."""

    @property
    def queries(self) -> int: ...

    def start(self, game_info: sc2api_pb2.ResponseGameInfo, player_id: int, data: sc2api_pb2.ResponseData) -> None: ...

    def observe(self, observation: sc2api_pb2.ResponseObservation) -> None: ...


class Agent:
    """Plays one game, as whichever race it is given: `start`, then `step` for each observation, then `finish`."""

    def __init__(
        self,
        parts: Parts = OUR_PARTS,
        *,
        cases: CaseStore | None = None,
        advisor: LiveAdvice | None = None,
        seed: int = 0,
        on_decision: Listener | None = None,
        library_name: str | None = None,
        library_file: Path | None = None,
    ) -> None:
        """With no `cases`, what is learned lasts one game. With no `advisor`, the models are off.

        `library_name` says whose cases and openings these are. By default they are CARL's, or with other `parts` the
        running script's. `library_file` is the file that the name was made from, if any.
        """
        self.parts = parts
        self.cases = cases or CaseStore()
        """Where its cases and results are kept."""
        self.advisor = advisor
        self.seed = operator.index(seed)
        self.on_decision = on_decision
        """Gets a JSON-able dict for each tactical decision."""
        self.on_goal: Listener | None = None
        """Gets a JSON-able dict for each goal of the strategy."""
        self.on_explanation: Listener | None = None
        """Gets what the bot had in mind, for a recording. Without it, none of that is worked out."""
        self.intervention: Intervention | None = None
        """Gets each choice of the cases, and may put another in its place. `carl practice cases` branches by it."""
        self.game_step = 4
        """The loops of a step in which something needs close control."""
        self.calm_step_loops = 8
        """While nothing does, a step lasts at least this long."""
        self.report = Report()
        """Its opening, tactics, errors and refused commands so far."""
        self.faults = Faults()
        self.roles = Roles()
        """Who commands each unit."""
        self.user_orders = UserOrders()
        self.sender = Sender()
        self.view: View | None = None
        """The game as it saw it in its last step."""
        self.bot: Any = None
        """The `CarlBot` that it plays for, if any."""
        if library_name is None:
            library_name = "" if parts == OUR_PARTS else script_name(Agent.__name__)
        self._library = library_name, library_file
        self._perception: Perception | None = None
        self._stack: Stack | None = None
        self._explainer: Explainer | None = None
        self._is_finished = False
        self._is_calm = False
        self._dead: set[int] = set()
        """Since the last view."""
        self._sent: list[list[UnitOrder]] = []
        """The commands behind each action of the last step."""

    def start(
        self,
        game_info: sc2api_pb2.ResponseGameInfo,
        data: sc2api_pb2.ResponseData,
        observation: sc2api_pb2.ResponseObservation,
    ) -> None:
        """Study the map and choose an opening. `data` is the answer to `AGENT_DATA`."""
        if self._perception is not None:
            raise RuntimeError("an Agent plays one game; make another for the next")
        first = observation.observation
        fight_model = self.advisor.fights if isinstance(self.advisor, Forecaster) else None
        self._perception = perception = Perception(game_info, data, first, self.parts, self.roles, fight_model)
        if self.advisor is not None:
            with self.faults.survive("advisor"):
                self.advisor.start(game_info, first.player_common.player_id, data)
        self.view = perception.see(first, set())
        self.view.bot = self.bot
        self.cases.belong_to(*self._library)
        given = (self.cases, self.advisor, self.seed, self.faults, self._note_decision, self._intervene)
        self._stack = Stack(self.parts, self.view, perception.stated_enemy_race, *given, perception.is_random)
        self.report.opening = self.report.strategy = self._stack.opening.name

    def step(
        self, observation: sc2api_pb2.ResponseObservation, skipped: sc2api_pb2.ResponseObservation | None = None
    ) -> list[sc2api_pb2.Action]:
        """The actions to send now. `skipped` is an observation since the last step that there was no time to act on."""
        stack = self._started_stack()
        self._sent = []
        if self._is_finished:
            return []
        actions: list[sc2api_pb2.Action] = []
        try:
            view, goal = self.observe(observation, skipped), stack.goal
            if self.on_explanation is not None and self._explainer is None:
                self._explainer, stack.acted = Explainer(), {}
            self._sent = self.sender.batches(view, stack.step(view))
            actions = actions_for(self._sent)
            self.user_orders.release_finished(view)
            if stack.goal is not goal:
                self._note_goal(view, stack.goal)
            self._note_win_probability(view, stack.goal)
            self._is_calm = bool(self.calm_step_loops) and view.is_calm
            if self.on_explanation is not None:
                self._explain(view, self.on_explanation)
        except Exception:
            self.faults.note("step")
        self.report.errors = self.faults.total
        return actions

    def observe(
        self, observation: sc2api_pb2.ResponseObservation, skipped: sc2api_pb2.ResponseObservation | None = None
    ) -> View:
        """Take in an observation without acting on it. `step` does this itself."""
        if self._perception is None:
            raise RuntimeError(NOT_STARTED)
        if skipped is not None:
            self.note_events(skipped)
        self.note_events(observation)
        dead, self._dead = self._dead, set()
        self.view = self._perception.see(observation.observation, dead)
        self.view.bot = self.bot
        return self.view

    def note_events(self, observation: sc2api_pb2.ResponseObservation) -> None:
        """For an observation that is given to neither `step` nor `observe`, since the game tells each death once."""
        self._dead.update(observation.observation.raw_data.event.dead_units)
        if self.advisor is not None:
            try:
                self.advisor.observe(observation)
            except Exception:
                self.faults.note("advisor")

    def note_results(self, results: Iterable[Any]) -> None:
        """The game's answer to each action of the last step. What it refused is left alone for a while."""
        for batch, result in zip(self._sent, results, strict=False):
            if result != error_pb2.Success and self.view is not None:
                self.report.refusals[f"{batch[0].ability} {error_pb2.ActionResult.Name(result)}"] += 1
                for command in batch:
                    self._started_stack().lessons.note_refusal(command.unit.tag, command.ability, self.view.loop)
        self._sent = []

    @property
    def step_loops(self) -> int:
        """How many loops the game should now advance."""
        return max(self.game_step, self.calm_step_loops) if self._is_calm else self.game_step

    @property
    def goal(self) -> Goal:
        """The strategic layer's latest orders."""
        return self._started_stack().goal

    @property
    def missions(self) -> list[Mission]:
        """The tactical layer's latest orders."""
        return self._started_stack().missions

    @property
    def operations(self) -> Operations:
        """Those under way and those on offer."""
        if (operations := self._started_stack().operations) is None:
            raise RuntimeError("a bot with a `commander` of its own has no operations")
        return operations

    def finish(self, result: str | None) -> None:
        """Learn from `victory`, `defeat`, `tie` or None for a game that was cut off, and save. Only one call counts."""
        if result not in ("victory", "defeat", "tie", None):
            raise ValueError(f"a result is 'victory', 'defeat', 'tie' or None, not {result!r}")
        if self._stack is not None and not self._is_finished:
            self._is_finished = True
            self._stack.finish(result)
            self.report.errors = self.faults.total

    def copy(self, seed: int | None = None) -> Self:
        """An agent that plays on exactly alike, or with a new seed. It is `copy.deepcopy`, and pickle gives the same.

        The copy learns only in its own copy of the cases, which `CaseStore.absorb` can keep. It has no listeners.
        """
        twin = copy.deepcopy(self)
        if seed is not None:
            twin.reseed(seed)
        return twin

    def reseed(self, seed: int) -> None:
        """From now on, draw the learner's random tactics from this seed."""
        self.seed = seed = operator.index(seed)
        if self._stack is not None:
            self._stack.reseed(seed)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(LEFT_OUT_OF_COPIES)

    def _started_stack(self) -> Stack:
        if self._stack is None:
            raise RuntimeError(NOT_STARTED)
        return self._stack

    def _note_goal(self, view: View, goal: Goal) -> None:
        report, chance = self.report, None
        report.strategy = goal.name
        if self.advisor is not None:
            report.model_queries, chance = self.advisor.queries, float(goal.win_probability)
        if self.on_goal is not None:
            told = {"loop": view.loop, "strategy": goal.name, "stance": str(goal.stance), "win_probability": chance}
            with self.faults.survive("on_goal"):
                self.on_goal(told | {"rally": {"x": goal.rally.real, "y": goal.rally.imag}})

    def _explain(self, view: View, listener: Listener) -> None:
        with self.faults.survive("on_explanation"):
            if self._explainer and (told := self._explainer.explain(view, self._started_stack(), self.faults)):
                listener(told)

    def _note_win_probability(self, view: View, goal: Goal) -> None:
        curve = self.report.win_probability
        if self.advisor is not None and (not curve or view.loop >= curve[-1][0] + WIN_PROBABILITY_LOOPS):
            curve.append((view.loop, float(goal.win_probability)))

    def _intervene(self, point: DecisionPoint) -> str | None:
        return self.intervention(point) if self.intervention else None

    def _note_decision(self, decision: dict[str, Any]) -> None:
        if told := decision.get("operation"):
            others = [one for one in self.report.operations if one["id"] != told["id"]]
            self.report.operations = sorted([*others, told], key=lambda one: one["id"])
        else:
            self.report.tactics[decision["tactic"]] += 1
        if decision["squad"]["main"]:
            self.report.tactic = decision["tactic"]
        if self.on_decision is not None:
            with self.faults.survive("on_decision"):
                self.on_decision(decision)
