"""One squad's run of decisions, as a trial of the case-based TD(λ) learner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...learning.cases.adaptive import AdaptiveParameters
from ...learning.cases.learner import CaseLearner, Decision
from .features import FEATURES, Feature
from .squads import Squad
from .tactics import TACTICS

OUR_FEATURES, OUR_TACTICS = dict(FEATURES), dict(TACTICS)
"""What the shipped cases were learned with. They are copies, since a user may change the tables themselves."""

FULL_GAME = AdaptiveParameters(
    gamma=0.9,
    epsilon=0.05,
    alpha=0.02,
    k=12,
    retain_radius=0.2,
    trials_to_halve_epsilon=30,
    decisions_to_halve_epsilon=3000,
    exploration_margin=0.5,
    doubt=10,
    curiosity=0,
)
"""A full game's rewards are noisy and a wrong tactic can cost it, so cases need much evidence to overrule the prior."""


@dataclass
class SquadLearner:
    cases: CaseLearner
    score: float
    """At the last decision."""
    tags: tuple[int, ...] = ()
    """Of its squad, when that was last formed."""
    tactic: str | None = None
    decided_loop: int = 0
    favourite: str | None = None
    """What the prior ranked first at the last decision."""

    def decide(
        self, squad: Squad, features: Mapping[str, Feature], prior: dict[str, float], score: float
    ) -> dict[str, Any]:
        """Learn from how the score has changed, and choose the next tactic. Returns an account of the decision."""
        state = state_of(squad, features)
        reward, self.score = score - self.score, score
        cases_before = len(self.cases.library)
        decision = self.cases.decide(list(state.values()), reward, prior=prior)
        self.tactic, self.decided_loop = decision.action, squad.view.loop
        return about(squad) | {
            "tactic": decision.action,
            "explored": decision.explored,
            "features": state,
            "reward": reward,
            "cases": _retrieved(self.cases, decision, cases_before),
            "utilities": decision.utilities,
            "curiosity": decision.curiosity,
            "prior": {tactic: float(head_start) for tactic, head_start in prior.items()},
        }

    def finish(self, score: float) -> None:
        self.cases.finish(score - self.score)


def state_of(squad: Squad, features: Mapping[str, Feature]) -> dict[str, float]:
    return {name: float(feature(squad)) for name, feature in features.items()}


def about(squad: Squad) -> dict[str, Any]:
    """What every account of a decision begins with."""
    place = {"x": squad.pos.real, "y": squad.pos.imag}
    return {
        "loop": squad.view.loop,
        "strategy": squad.goal.name,
        "win_probability": float(squad.goal.win_probability),
        "squad": {"id": squad.id, "units": len(squad.units), **place, "main": not squad.main},
        "tags": list(squad.tags),
    }


def _retrieved(learner: CaseLearner, decision: Decision, cases_before: int) -> list[dict[str, Any]]:
    """The cases that answered, nearest first."""
    library, neighbours, weights = learner.library, decision.neighbours, learner.case_weights(decision).tolist()
    task = library.task
    return [
        {
            "case": row,
            "new": row >= cases_before,
            "distance": float(neighbours.distances[place]),
            "share": float(neighbours.shares[place]),
            "weights": dict(zip(task.actions, weights[place], strict=True)),
            "state": dict(zip(task.features, library.states[row].tolist(), strict=True)),
            "utilities": dict(zip(task.actions, decision.case_utilities[place].tolist(), strict=True)),
            "evidence": dict(zip(task.actions, decision.case_evidence[place].tolist(), strict=True)),
        }
        for place, row in enumerate(neighbours.rows.tolist())
    ]
