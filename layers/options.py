"""Options: what the bot may do for a minute or so besides its usual play. Each has cases that say when it pays."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..learning.cases.adaptive import AdaptiveParameters
from ..learning.cases.learner import CaseLearner, Parameters
from ..learning.cases.library import CaseLibrary
from .decision_points import DecisionPoint, Intervention, Reward, no_intervention
from .unit import value
from .view import View

PASS, TAKE = ACTIONS = ("Pass", "Take")

OPTION_PARAMETERS = AdaptiveParameters(
    gamma=0.5,
    epsilon=0.02,
    alpha=0.02,
    k=128,
    retrieve_radius=1.0,
    retain_radius=0.5,
    trials_to_halve_epsilon=30,
    exploration_margin=0.3,
    doubt=100,
    curiosity=0,
    metric_share=0.7,
    metric_by_advantage=True,
    contradiction=10,
)
"""An outcome varies some five times as much as an option's gain, so a decision hears many cases."""

HORIZON_SECONDS = 110
"""The walk across a map, a fight, and the way out of it."""
REVIEW_SECONDS = HORIZON_SECONDS / 2
"""An option that is passed over again and again counts as one decision in this time."""
ECONOMY_WEIGHT = 2.5
"""A worker or a townhall costs this many times its price, with what is not mined until it is replaced."""
POINTS_PER_WORTH = 10

Libraries = Callable[[str, tuple[str, ...]], CaseLibrary]
"""By an option's name and those of its features."""


def trade(view: View) -> float:
    """Value destroyed less value lost, with the economy at its weight."""
    memory = view.memory
    return memory.traded_value + (ECONOMY_WEIGHT - 1) * memory.economy_traded_value


def trade_from(view: View) -> Reward:
    """A point is a tenth of all that we own now, since the same loss weighs more in a small game."""
    economy = value(view.workers) + value(view.townhalls)
    worth = value(view.own.values()) + (ECONOMY_WEIGHT - 1) * economy
    return Reward(trade, trade(view), POINTS_PER_WORTH / max(1, worth))


@dataclass
class _Trial:
    """Its last decision."""

    reward: Reward
    seconds: float


class Options:
    """A run of decisions on one option is a trial of TD(λ). An option's library is opened when it is first offered."""

    def __init__(
        self, libraries: Libraries, parameters: Parameters, seed: int, intervene: Intervention = no_intervention
    ) -> None:
        self._libraries, self._parameters, self._intervene = libraries, parameters, intervene
        self._random = random.Random(f"options {seed}")
        self._learners: dict[str, CaseLearner] = {}
        self._trials: dict[str, _Trial] = {}

    def advantage(self, name: str, features: Mapping[str, float]) -> float:
        """By the cases alone, how much better it is to take the option than to pass."""
        learner = self._learner(name, features)
        passing, taking = learner.utilities(learner.retrieve(np.array(list(features.values()))))
        return float(taking - passing)

    def takes(self, name: str, view: View, features: Mapping[str, float], prior: float) -> bool:
        """Decides. `prior` is the hand-coded head start of taking it."""
        learner, trial, state = self._learner(name, features), self._trials.get(name), tuple(features.values())
        head_starts, reward, action = {PASS: 0.0, TAKE: prior}, trade_from(view), PASS
        if not trial or view.seconds >= trial.seconds + REVIEW_SECONDS or self.advantage(name, features) + prior > 0:
            action = learner.decide(state, trial.reward(view) if trial else 0, default=PASS, prior=head_starts).action
            self._trials[name] = _Trial(reward, view.seconds)
        point = DecisionPoint(
            name, view.loop, learner.library.task, state, head_starts, action, reward, HORIZON_SECONDS
        )
        return (self._intervene(point) or action) == TAKE

    def review(self, view: View, *, is_over: bool = False) -> None:
        """Ends the trials of options that have not been offered within the horizon, or all with the game."""
        for name, trial in list(self._trials.items()):
            if is_over or view.seconds >= trial.seconds + HORIZON_SECONDS:
                self._learners[name].finish(self._trials.pop(name).reward(view))

    def choice(self, count: int) -> int:
        """Draws one of so many equal offers."""
        return self._random.randrange(count)

    def reseed(self, seed: int) -> None:
        self._random.seed(f"options {seed}")
        for learner in self._learners.values():
            learner.reseed(self._random.getrandbits(32))

    def _learner(self, name: str, features: Mapping[str, float]) -> CaseLearner:
        if name not in self._learners:
            library = self._libraries(name, tuple(features))
            self._learners[name] = self._parameters.learner(library, self._random.getrandbits(32))
        return self._learners[name]
