"""The learner that learns nothing, for ablations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .learner import CaseLearner, Decision, Parameters
from .library import CaseLibrary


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
