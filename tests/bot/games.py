"""Games in the simulator: through python-sc2, as a user runs them, or directly."""

import asyncio

from sc2.data import Difficulty, Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Computer
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


def play_computer(bot, race, seconds, opponent="zerg", difficulty="veryeasy"):
    server = Server()
    server.create(typed_game(DEFAULT_MAP, opponent, difficulty, seed=1))
    asyncio.run(play_from_websocket(LocalConnection(server), Bot(race, bot), False, None, None, seconds))
    return bot


def local_game(agent, race, seed=1):
    return LocalGame(DEFAULT_MAP, AgentPlayer(race, agent), Computer(Race.Protoss, Difficulty.VeryHard), seed)
