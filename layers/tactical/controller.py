"""Forms squads, has the learner command each, and hands missions to the reactive layer."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Integral

from ...common.errors import InputError
from ...common.names import choose
from ...gamedata.clock import LOOPS_PER_SECOND
from ...learning.cases.library import CaseLibrary
from ..faults import Faults
from ..geometry import clusters
from ..goals import Goal, Mission, Mode, Stance
from ..parts import Parts
from ..view import View
from .guards import Guards
from .hunt import hunters, is_hunting
from .learner import SquadLearner
from .planner import prior as usual_prior
from .squads import Squad
from .tactics import ATTACK, RETREAT, TACTICS, attack, retreat

DECISION_LOOPS = 5 * LOOPS_PER_SECOND
"""A squad decides this often, and at once when the prior changes its mind."""

SQUAD_GAP = 11
SMALLEST_SQUAD_SHARE = 0.35
"""A group with less than this share of the main squad's value is a reinforcement, with no tactic of its own."""

ERRAND_LOOPS = {Mode.SCOUT: 70 * LOOPS_PER_SECOND, Mode.SEARCH: 45 * LOOPS_PER_SECOND}
SCOUT_EVERY_LOOPS = 70 * LOOPS_PER_SECOND
SAME_PLACE_CELLS = 5


class TacticalController:
    def __init__(
        self, parts: Parts, library: CaseLibrary, seed: int, faults: Faults, on_decision: Callable[[dict], None]
    ) -> None:
        self._parts = parts
        self._tactic_names = {name: name for name in (*TACTICS, *parts.tactics)}
        self._library = library
        self._random = random.Random(seed)
        self._faults = faults
        self._on_decision = on_decision
        self._learners: list[SquadLearner] = []
        self._errands: dict[Mission, float] = {}
        """Each with the loop at which it is given up."""
        self._next_scout_loop = 0.0
        self._guards = Guards()
        self._calm_loop = 0
        """When the main squad last had no enemy in range."""
        self._score = 0.0

    def command(self, view: View, goal: Goal) -> list[Mission]:
        self._update_score(view)
        missions = hunters(view, view.army)
        away = {tag for mission in missions for tag in mission.tags}
        self._errands = {
            errand: end
            for errand, end in self._errands.items()
            if _goes_on(view, errand, end) and away.isdisjoint(errand.tags)
        }
        away.update(tag for errand in self._errands for tag in errand.tags)
        missions += self._guards.missions(view, [unit for unit in view.army if unit.tag not in away])
        away.update(tag for mission in missions for tag in mission.tags)

        groups = clusters([unit for unit in view.army if unit.tag not in away], SQUAD_GAP)
        squads = sorted((Squad(group, view, goal) for group in groups), key=lambda squad: -squad.value)
        learners: list[SquadLearner] = []
        for squad in squads:
            squad.main = None if squad is squads[0] else squads[0]
            if squad.main is None:
                squad.following_value = sum(other.value for other in squads[1:])
                self._calm_loop = self._calm_loop if squad.is_locked else view.loop
            squad.fought_seconds = (view.loop - self._calm_loop) / LOOPS_PER_SECOND
            if squad.value < SMALLEST_SQUAD_SHARE * squads[0].value:
                missions += _reinforce(squad, learners[0].tactic)
                continue
            learners.append(self._take_learner(squad))
            missions += self._missions(squad, learners[-1])
        # What is left commanded squads that have died or merged. Only death ends a trial.
        for learner in self._learners:
            if not learner.tags & view.own.keys():
                learner.finish(self._score)
        self._learners = learners
        return self._with_errands(view, missions)

    def finish(self, view: View, final_reward: float) -> None:
        self._update_score(view)
        for learner in self._learners:
            learner.finish(self._score + final_reward)

    def _update_score(self, view: View) -> None:
        with self._faults.survive("score"):
            self._score = float(self._parts.score(view))

    def _missions(self, squad: Squad, learner: SquadLearner) -> list[Mission]:
        """While a user's part fails, CARL's own tactics and prior stand in, or the squad would stand idle."""
        with self._faults.survive("tactic"):
            return [_checked(squad.view, one) for one in self._parts.tactics[self._tactic(squad, learner)](squad)]
        return TACTICS[_favourite(TACTICS, usual_prior(squad))](squad)

    def _take_learner(self, squad: Squad) -> SquadLearner:
        """The learner that has commanded most of these units, or a new one."""
        learner = max(self._learners, key=lambda known: len(known.tags.intersection(squad.tags)), default=None)
        if learner and not learner.tags.isdisjoint(squad.tags):
            self._learners.remove(learner)
        else:
            cases = self._parts.parameters.learner(self._library, self._random.getrandbits(32))
            learner = SquadLearner(cases, self._score)
        learner.tags = set(squad.tags)
        return learner

    def _tactic(self, squad: Squad, learner: SquadLearner) -> str:
        squad.tactic = learner.tactic
        prior = self._prior(squad)
        favourite = _favourite(self._parts.tactics, prior)
        is_due = squad.view.loop >= learner.decided_loop + DECISION_LOOPS
        if learner.tactic is None or is_due or favourite != learner.favourite:
            learner.favourite = favourite
            self._on_decision(learner.decide(squad, self._parts.features, prior, self._score))
        assert learner.tactic is not None
        return learner.tactic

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

    def _with_errands(self, view: View, missions: list[Mission]) -> list[Mission]:
        """Start the errands among the missions. A tactic asks for its scouts again and again while they are away."""
        scouted = [errand.target for errand in self._errands if errand.mode == Mode.SCOUT and not errand.is_routine]
        for mission in (one for one in missions if one.mode in ERRAND_LOOPS):
            if mission.is_routine:
                if view.loop < self._next_scout_loop:
                    continue
                self._next_scout_loop = view.loop + SCOUT_EVERY_LOOPS
            elif mission.mode == Mode.SCOUT and any(abs(mission.target - at) < SAME_PLACE_CELLS for at in scouted):
                continue
            self._errands[mission] = view.loop + ERRAND_LOOPS[mission.mode]
        away = {tag for errand in self._errands for tag in errand.tags}
        staying = [mission for mission in missions if mission.mode not in ERRAND_LOOPS]
        staying = [replace(one, tags=tuple(tag for tag in one.tags if tag not in away)) for one in staying]
        return staying + list(self._errands)


def _checked(view: View, mission: Mission) -> Mission:
    """Refuses what the reactive layer would pass over without a word."""
    for tag in mission.tags:
        if not isinstance(tag, Integral):
            raise TypeError(f"a mission needs the tags of units, such as `squad.tags`, and was given {tag!r}")
        if (unit := view.own.get(tag)) and not unit.kind.is_army:
            raise ValueError(f"a mission is for units of the army, and was given a {unit.kind.name}")
    return replace(mission, tags=tuple(mission.tags), mode=Mode(mission.mode))


def _favourite(tactics: Iterable[str], prior: dict[str, float]) -> str:
    return max(tactics, key=lambda tactic: prior.get(tactic, 0))


def _goes_on(view: View, errand: Mission, end_loop: float) -> bool:
    return (
        view.loop < end_loop
        and any(tag in view.own for tag in errand.tags)
        and view.seconds_unseen(errand.target) > 2
        and (errand.mode == Mode.SCOUT or is_hunting(view))
    )


def _reinforce(squad: Squad, main_tactic: str | None) -> list[Mission]:
    """Win what can be won on the way, and join the main squad: at the rally, unless that one is out fighting."""
    is_out = main_tactic != RETREAT and (squad.goal.stance == Stance.PRESS or main_tactic == ATTACK)
    return attack(squad) if squad.local_odds > 0.5 and (is_out or squad.intruders) else retreat(squad)
