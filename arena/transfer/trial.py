"""How one trial ended, and the paper's score for it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND

WEIGHTS = {"health": 2, "troops": 3, "killed": 2, "own_territories": 3}

TIME_UNIT_LOOPS = 16
"""P's unit of time: a second at the game's Normal speed."""
SHORTEST_SECONDS = 50 * TIME_UNIT_LOOPS / LOOPS_PER_SECOND
"""A shorter trial would count as this long, so the last term of P is at most 1."""


@dataclass(frozen=True)
class Trial:
    measures: dict[str, float]
    """`health`, `troops`, `killed` and `own_territories`, each from 0 to 1."""
    seconds: float
    tactics: dict[str, int]

    @classmethod
    def of(cls, measures: dict[str, float], seconds: float, decisions: Iterable[str]) -> "Trial":
        return cls(measures, seconds, dict(Counter(decisions)))

    @property
    def performance(self) -> float:
        """P = 2 health + 2 killed + 3 troops + 3 territories + 50 / time, which is at most 11."""
        held = sum(weight * self.measures[name] for name, weight in WEIGHTS.items())
        return held + SHORTEST_SECONDS / max(self.seconds, SHORTEST_SECONDS)
