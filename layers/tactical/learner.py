"""One squad's run of decisions, as a trial of the case-based TD(λ) learner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from layers.tactical.features import Feature
from layers.tactical.squads import Squad
from learning.cases.learner import CaseLearner, Parameters

FULL_GAME = Parameters(
    alpha=0.1,
    epsilon=0.05,
    retrieve_radius=0.45,
    retain_radius=0.2,
    trials_to_halve_epsilon=30,
    decisions_to_halve_epsilon=3000,
)
"""A full game's rewards are noisier than those of the paper's scenarios, and a random tactic can cost the game."""


@dataclass
class SquadLearner:
    cases: CaseLearner
    score: float
    """At the last decision."""
    tags: set[int] = field(default_factory=set)
    tactic: str | None = None
    decided_loop: int = 0
    favourite: str | None = None
    """What the prior ranked first at the last decision."""

    def decide(
        self, squad: Squad, features: Mapping[str, Feature], prior: dict[str, float], score: float
    ) -> dict[str, Any]:
        """Learn from how the score has changed, and choose the next tactic. Returns an account of the decision."""
        state = {name: float(feature(squad)) for name, feature in features.items()}
        reward, self.score = score - self.score, score
        decision = self.cases.decide(list(state.values()), reward, prior=prior)
        self.tactic, self.decided_loop = decision.action, squad.view.loop
        neighbours = decision.neighbours
        retrieved = zip(
            neighbours.rows.tolist(), neighbours.distances.tolist(), neighbours.shares.tolist(), strict=True
        )
        return {
            "loop": squad.view.loop,
            "strategy": squad.goal.name,
            "win_probability": float(squad.goal.win_probability),
            "squad": {"units": len(squad.units), "x": squad.pos.real, "y": squad.pos.imag, "main": not squad.main},
            "tactic": decision.action,
            "explored": decision.explored,
            "features": state,
            "reward": reward,
            "cases": [{"case": row, "distance": distance, "share": share} for row, distance, share in retrieved],
            "utilities": decision.utilities,
            "prior": {tactic: float(head_start) for tactic, head_start in prior.items()},
        }

    def finish(self, score: float) -> None:
        self.cases.finish(score - self.score)
