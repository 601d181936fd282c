import pytest

from arena.transfer.experiment import Experiment, level_pair
from arena.transfer.learners import LEARNERS
from arena.venue import Venue


@pytest.fixture
def experiment():
    """On a map that is never opened."""
    return Experiment([level_pair(Venue(None, "=Map", "=Map", ""), 3)], LEARNERS["paper"], trials=30, runs=2)
