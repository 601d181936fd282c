"""A choice that the cases have just made, for a program that trains them by playing out the other choices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..common.immutable import Immutable
from ..learning.cases.task import Task
from .view import View

TACTIC = "tactics"
"""The name of the main squad's decisions. An option's have the option's."""


@dataclass(frozen=True)
class Reward(Immutable):
    """Called with a later view, it gives what has been earned since a decision."""

    score: Callable[[View], float]
    start: float
    scale: float = 1.0

    def __call__(self, view: View) -> float:
        return self.scale * (float(self.score(view)) - self.start)


@dataclass(frozen=True)
class DecisionPoint(Immutable):
    name: str
    loop: int
    task: Task
    state: tuple[float, ...]
    prior: Mapping[str, float]
    chosen: str
    reward: Reward
    horizon_seconds: float
    """About how far ahead the learner's discounted rewards reach."""


Intervention = Callable[[DecisionPoint], str | None]
"""Gives the action that is to be played in place of the chosen one, or None."""


def no_intervention(point: DecisionPoint) -> None:
    """As in every game but a branch."""
