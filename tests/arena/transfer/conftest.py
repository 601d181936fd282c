import pytest

from carl_sc2.arena.engines.choice import EngineChoice
from carl_sc2.arena.transfer.experiment import Experiment, level_pair
from carl_sc2.arena.transfer.learners import LEARNERS


@pytest.fixture
def experiment():
    """On a map that is never opened."""
    return Experiment([level_pair(EngineChoice(None, "=Map", "=Map", ""), 3)], LEARNERS["paper"], trials=30, runs=2)
