"""Has the case-based learner command the field army through one trial after another."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ....layers.geometry import near_any
from ....layers.goals import Goal, Mission, Mode
from ....layers.reactive.planner import Routine
from ....layers.reactive.scene import Scene
from ....layers.tactical.tactics import ATTACK, RETREAT
from ....layers.view import View
from ....learning.cases.learner import CaseLearner
from ...scenarios.layout import ScenarioLayout
from ...scenarios.run import ScenarioRun
from .features import CONTACT_RADIUS, Feature, score
from .micro import control_troops
from .state import TrialState
from .tactics import TACTICS

SHORTEST_SECONDS, LONGEST_IDLE_SECONDS, LONGEST_SECONDS = 2, 15, 40
"""Between decisions."""
HEAVY_LOSS = 0.14
"""As a share of the troops at the start."""


class TrialCounts(NamedTuple):
    seconds: float
    troops: int
    killed: int
    territories: int
    enemy_territories: int


def _counts(trial: TrialState) -> TrialCounts:
    territories = len(trial.garrisons), len(trial.enemy_territories)
    return TrialCounts(trial.seconds, len(trial.view.army), trial.killed, *territories)


def is_tactic_over(tactic: str, trial: TrialState, before: TrialCounts) -> bool:
    """A tactic lasts until something has come of it, so that its reward is its own."""
    now = _counts(trial)
    waited, is_idle = now.seconds - before.seconds, tactic == RETREAT or (tactic == ATTACK and not trial.sightings)
    return waited >= SHORTEST_SECONDS and (
        waited >= (LONGEST_IDLE_SECONDS if is_idle else LONGEST_SECONDS)
        or now.territories != before.territories
        or now.enemy_territories > before.enemy_territories
        or before.troops - now.troops >= HEAVY_LOSS * trial.troops
        or (now.killed > before.killed and not near_any(trial.in_sight, trial.field_army, CONTACT_RADIUS))
    )


class TerritoryCommander:
    trial: TrialState

    def __init__(
        self, learner: CaseLearner | None, features: Mapping[str, Feature], run: ScenarioRun | None = None
    ) -> None:
        """With a `run`, a trial begins whenever that has been set up anew. Otherwise call `begin`."""
        self.is_waiting = False
        """With no learner, it gives no orders from when a decision is due until it has its `answer`."""
        self._run = run
        self._layout: ScenarioLayout | None = None
        self._learner = learner
        self._features = features
        self._missions: list[Mission] = []
        self.tactics: list[str] = []
        """This trial's decisions."""
        self.tactic_counts: Counter[str] = Counter()
        """Those of all trials."""

    def begin(self, trial: TrialState) -> None:
        self.trial, self.tactics, self.is_waiting = trial, [], False
        self._score, self._decided_at = score(trial), _counts(trial)

    def command(self, view: View, goal: Goal) -> list[Mission]:
        """Its missions go to `carry_out`, and none to the bot's usual unit control."""
        self._missions = []
        if self._run and self._run.layout is not self._layout:
            self._layout = self._run.layout
            view.memory.enemy_units.clear()
            view.memory.seen_loops.fill(-1)
            self.begin(TrialState(self._layout, self._run.scenario.seconds, view))
            return []
        trial = self.trial
        trial.update(view)
        if not trial.field_army or (self.tactics and not is_tactic_over(self.tactics[-1], trial, self._decided_at)):
            self._plan_missions()
        elif self._learner:
            self.answer(self._learner.decide(self.features(), self._take_reward()).action)
        else:
            self.is_waiting = True
        return []

    def features(self) -> list[float]:
        return [feature(self.trial) for feature in self._features.values()]

    def answer(self, tactic: str) -> None:
        self.tactics.append(tactic)
        self.tactic_counts[tactic] += 1
        self._decided_at, self.is_waiting = _counts(self.trial), False
        self._plan_missions()

    def routines(self, view: View) -> list[Routine]:
        return [Routine(self.carry_out)]

    def carry_out(self, scene: Scene) -> None:
        control_troops(scene.view, self._missions, scene.commands)

    def finish(self, view: View, final_reward: float) -> None:
        if self._learner:
            self._learner.finish(self._take_reward() + final_reward)

    def _plan_missions(self) -> None:
        trial = self.trial
        self._missions = [TACTICS[self.tactics[-1]](trial, squad) for squad in trial.squads]
        self._missions += [Mission(tags, Mode.HOLD, place) for place, tags in trial.garrisons.items()]

    def _take_reward(self) -> float:
        before, self._score = self._score, score(self.trial)
        return self._score - before
