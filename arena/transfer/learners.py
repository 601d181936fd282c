"""The learners that an experiment can compare, and the policies that learn nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...common.errors import InputError
from ...common.names import fold
from ...layers.parts import Parts
from ...layers.tactical.features import FEATURES as FULL_GAME_FEATURES
from ...layers.tactical.tactics import TACTICS
from ...learning.cases.adaptive import AdaptiveParameters
from ...learning.cases.learner import Parameters
from ...learning.cases.prior_only import PriorOnly
from .learner_file import CustomLearner, load_learner
from .territory.features import FEATURES, PAPER_FEATURES

FULL_GAMES = "full games, from nothing"
"""A scenario of their own keeps the shipped cases out."""


@dataclass(frozen=True)
class Learner:
    parameters: Parameters
    features: tuple[str, ...] = tuple(PAPER_FEATURES)
    tactics: tuple[str, ...] = tuple(TACTICS)

    def full_game_parts(self) -> Parts:
        """CARL's own learner plays as the bot does, with its hand-coded prior. The others have none."""
        if isinstance(self.parameters, AdaptiveParameters):
            return Parts(scenario=FULL_GAMES)
        return Parts(
            tactics={name: TACTICS[name] for name in self.tactics},
            prior=lambda squad: {},
            features={name: FULL_GAME_FEATURES[name] for name in self.features},
            parameters=self.parameters,
            option_parameters=PriorOnly(),
            scenario=FULL_GAMES,
        )


PAPER = Learner(Parameters())
IN_SCENARIOS = AdaptiveParameters(alpha=0.05, k=24, retrieve_radius=0.9, curiosity=0.7, contradiction=2)
"""One fight decides much of a trial, so a decision hears many cases, and one miss does not discredit a source."""
LEARNERS = {"carl": Learner(IN_SCENARIOS, tuple(FEATURES)), "paper": PAPER}

ALWAYS_RANDOM = Parameters(epsilon=1, trials_to_halve_epsilon=math.inf, decisions_to_halve_epsilon=math.inf)
BASELINES = {"random tactics": Learner(ALWAYS_RANDOM)} | {
    f"always {tactic}": replace(PAPER, tactics=(tactic,)) for tactic in TACTICS
}


def read_learners(typed: Sequence[str], *, full_games: bool = False) -> dict[str, Learner | CustomLearner]:
    """What each `--learner` names, by the name that it has in the results."""
    learners: dict[str, Learner | CustomLearner] = {}
    for text in typed:
        is_file = ":" in text or text.lower().endswith(".py")
        name = text if is_file else fold(text)
        if name in learners:
            raise InputError(f"the learner {name} is named twice; name it once")
        if not is_file and name not in LEARNERS:
            raise InputError(f"unknown learner {text!r}; give {', '.join(LEARNERS)}, or your own as FILE.py:Class")
        learners[name] = LEARNERS.get(name) or load_learner(text, FULL_GAME_FEATURES if full_games else FEATURES)
    return learners
