"""How one trial ended, and the paper's score for it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..scenarios.judge import speed

WEIGHTS = {"health": 2, "troops": 3, "killed": 2, "own_territories": 3}


@dataclass(frozen=True)
class Trial:
    measures: dict[str, float]
    """`health`, `troops`, `killed` and `own_territories`, each from 0 to 1."""
    seconds: float
    tactics: dict[str, int]
    score: float | None = None
    """The scenario's. A full game has none."""

    @classmethod
    def of(
        cls, measures: dict[str, float], seconds: float, decisions: Iterable[str], score: float | None = None
    ) -> "Trial":
        return cls(measures, seconds, dict(Counter(decisions)), score)

    @property
    def performance(self) -> float:
        """Its score, or else P = 2 health + 2 killed + 3 troops + 3 territories + 50 / time, which is at most 11."""
        if self.score is not None:
            return self.score
        held = sum(weight * self.measures[name] for name, weight in WEIGHTS.items())
        return held + speed(self.seconds)
