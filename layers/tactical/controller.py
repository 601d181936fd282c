"""Forms squads, has the learner command each, and hands missions to the reactive layer."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

from ...common.errors import InputError
from ...common.names import choose
from ...gamedata.clock import LOOPS_PER_SECOND
from ...learning.cases.library import CaseLibrary
from ..decision_points import TACTIC, DecisionPoint, Intervention, Reward
from ..faults import Faults
from ..geometry import near_any
from ..goals import Goal, Mission, Mode, Stance
from ..options import Options
from ..roles import Role
from ..unit import Unit
from ..view import View
from .clearing import Clearing
from .explorers import Explorers
from .grouping import Grouping
from .guards import Guards
from .hunt import hunters
from .learner import OUR_TACTICS, SquadLearner, about, state_of
from .operations.control import Operations
from .operations.operation import Operation
from .parts import TacticalParts
from .planner import prior as usual_prior
from .squads import Squad
from .tactics import ATTACK, RETREAT, TACTICS, Tactic, attack, retreat

LEAST_DISCOUNT = 0.04
"""So that a learner which does not discount has a horizon too."""


class TacticalController:
    def __init__(
        self,
        parts: TacticalParts,
        library: CaseLibrary,
        options: Options,
        seed: int,
        faults: Faults,
        on_decision: Callable[[dict], None],
        intervene: Intervention,
    ) -> None:
        self._parts, self._intervene = parts, intervene
        self._tactic_names = {name: name for name in (*TACTICS, *parts.tactics)}
        self._library = library
        self._random = random.Random(seed)
        self._faults = faults
        self._on_decision = on_decision
        self._learners: dict[int, SquadLearner] = {}
        """By the squad's id."""
        self._grouping = Grouping()
        self._explorers = Explorers()
        self._guards = Guards()
        self._clearing = Clearing()
        self._our_tactics = {name for name, tactic in parts.tactics.items() if tactic is OUR_TACTICS.get(name)}
        kinds = {name: kind for name, kind in parts.operations.items() if kind.tactic in parts.tactics}
        self.operations = Operations(
            kinds, parts.choose_operation, options, self._grouping.new_id, faults, self._note_operation
        )
        self._calm_loop = 0
        """When the main squad last had no enemy in range."""
        self._gathering_loop: int | None = None
        """When it began to wait for the rest, in this attack."""
        self._score = 0.0

    def command(self, view: View, goal: Goal) -> list[Mission]:
        self._update_score(view)
        roles = view.roles
        missions = hunters(view, _spare(view)) if view.is_hunting else []
        roles.reassign(Role.HUNTER, (tag for mission in missions for tag in mission.tags))
        self._explorers.review(view)
        missions += self._guards.missions(view, goal, _spare(view, Role.HUNTER, Role.EXPLORER))
        detached = Role.HUNTER, Role.EXPLORER, Role.GUARD
        missions += self._clearing.missions(view, goal, _spare(view, *detached))
        squads = self._grouping.squads(view, goal, _spare(view, *detached, Role.CLEARER))
        learners: dict[int, SquadLearner] = {}
        for squad in squads:
            squad.main = None if squad is squads[0] else squads[0]
            if squad.main is None:
                squad.following_value = sum(other.value for other in squads[1:]) * self._may_gather(squad)
                self._calm_loop = self._calm_loop if squad.is_locked else view.loop
            squad.fought_seconds = (view.loop - self._calm_loop) / LOOPS_PER_SECOND
            if squad.value < squad.settings.smallest_squad_share * squads[0].value:
                missions += _reinforce(squad, learners[squads[0].id].tactic)
                continue
            learner = learners[squad.id] = self._take_learner(squad)
            learner.tags = squad.tags
            missions += (own := self._missions(squad, learner))
            is_waiting = learner.tactic == ATTACK and any(mission.mode == Mode.HOLD for mission in own)
            if is_waiting and squad.main is None and self._gathering_loop is None:
                self._gathering_loop = view.loop
        # What is left commanded squads that have died or merged. Only death ends a trial.
        for learner in self._learners.values():
            if not any(roles.of(tag) for tag in learner.tags):
                learner.finish(self._score)
        self._learners = learners
        missions = self._explorers.send(view, missions)
        return self._with_operations(view, goal, squads, missions)

    def finish(self, view: View, final_reward: float) -> None:
        self._update_score(view)
        self.operations.finish(view)
        for learner in self._learners.values():
            learner.finish(self._score + final_reward)

    def reseed(self, seed: int) -> None:
        self._random.seed(seed)
        for learner in self._learners.values():
            learner.cases.reseed(self._random.getrandbits(32))

    def _may_gather(self, main: Squad) -> bool:
        """It waits once between fights, or a steady stream of new units would keep it waiting for ever."""
        if main.goal.stance != Stance.PRESS or main.is_locked:
            self._gathering_loop = None
        most_loops = main.settings.gathering_seconds * LOOPS_PER_SECOND
        return self._gathering_loop is None or main.view.loop < self._gathering_loop + most_loops

    def _with_operations(self, view: View, goal: Goal, squads: list[Squad], missions: list[Mission]) -> list[Mission]:
        """CARL's own operations take no unit from an army that follows a user's tactic."""
        tactics = [learner.tactic for learner in self._learners.values()]
        lending = squads if self._our_tactics.issuperset(tactics) else []
        if not (own := self.operations.command(view, goal, squads[0] if squads else None, lending)):
            return missions
        held = view.roles.on_operation
        return [replace(one, tags=tuple(tag for tag in one.tags if tag not in held)) for one in missions] + own

    def _note_operation(self, squad: Squad, account: dict[str, Any]) -> None:
        """Its start and its end are told as decisions of its own squad."""
        told, tactic, state = about(squad), account["tactic"], {}
        with self._faults.survive("tactic"):
            state = state_of(squad, self._parts.features)
        told["squad"]["main"], told["loop"] = False, account["ended_loop"] or account["began_loop"]
        choice = {"utilities": {tactic: 0.0}, "curiosity": {tactic: 0.0}, "prior": {tactic: account["prior"]}}
        learned = {"explored": False, "features": state, "reward": account["reward"], "cases": []}
        self._on_decision(told | choice | learned | {"tactic": tactic, "operation": account})

    def _update_score(self, view: View) -> None:
        with self._faults.survive("score"):
            self._score = float(self._parts.score(view))

    def _missions(self, squad: Squad, learner: SquadLearner) -> list[Mission]:
        """While a user's part fails, CARL's own tactics and prior stand in, or the squad would stand idle."""
        with self._faults.survive("tactic"):
            name = self._tactic(squad, learner)
            return self._carry_out(squad, name, self._parts.tactics[name])
        name = _favourite(TACTICS, usual_prior(squad))
        return self._carry_out(squad, name, TACTICS[name])

    def _carry_out(self, squad: Squad, name: str, tactic: Tactic) -> list[Mission]:
        missions, is_ours = [], tactic in OUR_TACTICS.values()
        for order in tactic(squad):
            if isinstance(order, Operation):
                self.operations.propose(order.within(name), squad.view.loop)
            else:
                missions.append(order if is_ours else _checked(squad.view, order))
        return missions

    def _take_learner(self, squad: Squad) -> SquadLearner:
        if squad.id in self._learners:
            return self._learners.pop(squad.id)
        return SquadLearner(self._parts.parameters.learner(self._library, self._random.getrandbits(32)), self._score)

    def _tactic(self, squad: Squad, learner: SquadLearner) -> str:
        squad.tactic = learner.tactic
        prior = self._prior(squad)
        favourite = _favourite(self._parts.tactics, prior)
        is_due = squad.view.loop >= learner.decided_loop + squad.settings.decision_seconds * LOOPS_PER_SECOND
        if learner.tactic is None or is_due or favourite != learner.favourite:
            learner.favourite = favourite
            self._on_decision(told := learner.decide(squad, self._parts.features, prior, self._score))
            if squad.main is None:
                learner.tactic = self._intervene(self._decision_point(squad, told)) or learner.tactic
        assert learner.tactic is not None
        return learner.tactic

    def _decision_point(self, squad: Squad, told: dict[str, Any]) -> DecisionPoint:
        horizon = squad.settings.decision_seconds / max(1 - self._parts.parameters.gamma, LEAST_DISCOUNT)
        decided = tuple(told["features"].values()), told["prior"], told["tactic"]
        reward = Reward(self._parts.score, self._score)
        return DecisionPoint(TACTIC, squad.view.loop, self._library.task, *decided, reward, horizon)

    def _prior(self, squad: Squad) -> dict[str, float]:
        """Under the tactics' own names. CARL's prior also names those of its tactics that a bot has left out."""
        prior = {}
        for typed, head_start in self._parts.prior(squad).items():
            try:
                name = self._tactic_names.get(typed) or choose("tactic in the prior", typed, self._tactic_names)
                if math.isnan(head_start):
                    raise ValueError(f"the prior gives {name} a head start that is not a number")
                prior[name] = head_start
            except (InputError, ValueError):
                self._faults.note("prior")
        return prior


def _spare(view: View, *but: Role) -> list[Unit]:
    """The army, without those that have a job or one of these roles."""
    away = view.roles.busy.union(view.roles.on_operation, *map(view.roles.tags, but))
    return [unit for unit in view.army if unit.tag not in away] if away else list(view.army)


def _checked(view: View, mission: Mission) -> Mission:
    """Refuses what the reactive layer would pass over without a word."""
    for tag in mission.tags:
        if not isinstance(tag, Integral):
            raise TypeError(f"a mission needs the tags of units, such as `squad.tags`, and was given {tag!r}")
        if (unit := view.own.get(tag)) and not (unit.kind.is_army or unit.kind.is_transport):
            raise ValueError(f"a mission is for units of the army, and was given a {unit.kind.name}")
    return replace(mission, tags=tuple(mission.tags), mode=Mode(mission.mode))


def _favourite(tactics: Iterable[str], prior: dict[str, float]) -> str:
    return max(tactics, key=lambda tactic: prior.get(tactic, 0))


def _reinforce(squad: Squad, main_tactic: str | None) -> list[Mission]:
    """Win what can be won on the way, and join the main squad: at the rally, unless that one is out fighting."""
    # An attack that falls back for a moment falls back on its reinforcements, so they keep coming.
    is_out = squad.goal.stance == Stance.PRESS or main_tactic == ATTACK
    if (
        main_tactic == RETREAT
        and squad.main
        and near_any(squad.main.foes, squad.units, 2 * squad.settings.contact_radius)
    ):
        is_out = False
    return attack(squad) if squad.local_odds > 0.5 and (is_out or squad.intruders) else retreat(squad)
