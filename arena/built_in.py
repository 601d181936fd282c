"""Makes the Agent of a built-in bot: CARL, or CARL without one of its learned parts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..bot.agent import Agent
from ..layers.parts import Parts
from ..learning.advice import Advisor
from ..learning.cases.learner import CaseLearner, Decision, Parameters
from ..learning.cases.library import CaseLibrary
from ..learning.cases.store import CaseStore
from .players import CARL, Carl


class PriorPolicy(CaseLearner):
    """Chooses what the prior ranks first. It keeps no case, so its library stays empty."""

    def decide(
        self,
        features: Sequence[float],
        reward: float = 0.0,
        allowed: Collection[str] | None = None,
        default: str | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> Decision:
        return self.reuse(self.retrieve(np.asarray(features, dtype=float)), allowed, default, prior or {})


@dataclass(frozen=True)
class PriorOnly(Parameters):
    epsilon: float = 0.0

    def learner(self, library: CaseLibrary, seed: int = 0) -> CaseLearner:
        return PriorPolicy(library, self, seed)


NO_CASES = Parts(parameters=PriorOnly(), scenario="full game, by the prior alone")
"""A scenario of its own keeps the shipped cases out."""


def make_agent(bot: Carl, seed: int = 0, cases: CaseStore | None = None) -> Agent:
    """An ablation's cases and openings go under its own name, so that CARL's stay as they are."""
    return Agent(
        Parts() if bot.uses_cases else NO_CASES,
        cases=cases if bot.uses_cases else None,
        advisor=Advisor.load() if bot.uses_models else None,
        seed=seed,
        library_name="" if bot.name == CARL else bot.name,
    )
