"""The parts of the tactical layer that a user can replace."""

from collections.abc import Mapping
from typing import NamedTuple

from ...learning.cases.learner import Parameters
from .features import Feature, Score
from .operations.control import Chooser
from .operations.kinds import OperationKind
from .planner import Prior
from .tactics import Tactic


class TacticalParts(NamedTuple):
    """As in `Parts`."""

    tactics: Mapping[str, Tactic]
    prior: Prior
    features: Mapping[str, Feature]
    score: Score
    parameters: Parameters
    operations: Mapping[str, OperationKind]
    """Only those that are enabled."""
    choose_operation: Chooser | None
