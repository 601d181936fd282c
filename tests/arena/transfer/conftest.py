import pytest
from sc2.data import Difficulty, Race

from carl_sc2.arena.engines.choice import EngineChoice
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Computer
from carl_sc2.arena.transfer.curve import LEVELS, TERRITORY
from carl_sc2.arena.transfer.experiment import Experiment, map_pairs
from carl_sc2.arena.transfer.learners import LEARNERS
from carl_sc2.bot.agent import Agent
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


@pytest.fixture
def experiment():
    """On a map that is never opened."""
    maps = [EngineChoice(None, "=Map", "=Map", "")]
    return Experiment(map_pairs(maps, maps, TERRITORY, LEVELS[3]), LEARNERS["paper"], trials=30, runs=2)


@pytest.fixture
def new_game():
    """At loop 0 on a generated map."""
    return LocalGame(DEFAULT_MAP, AgentPlayer(Race.Protoss, Agent()), Computer(Race.Protoss, Difficulty.Easy))
