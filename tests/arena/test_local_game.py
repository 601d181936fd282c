import asyncio

import pytest
from sc2.data import Difficulty, Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import NO_MODELS, Carl, Computer
from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.common.errors import InputError
from carl_sc2.learning.advice import Advisor
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

COMPUTER = Computer(Race.Terran, Difficulty.VeryHard)


def carl(race, seed=0, name="CARL"):
    return AgentPlayer(race, make_agent(Carl(race, name), seed))


def history(simulation):
    """Every command of the agents, and checksums of all the units."""
    replay = simulation.recorded()
    return replay.loops, replay.checksums, replay.log


@pytest.mark.parametrize("race", [Race.Protoss, Race.Zerg])
def test_an_agent_plays_the_game_that_a_carl_bot_plays_through_python_sc2(race):
    seconds, seed = 240, 5
    server, bot = Server(), CarlBot(advisor=Advisor.load(), seed=seed)
    match = server.create(typed_game(DEFAULT_MAP, "terran", "veryhard", seed))
    asyncio.run(play_from_websocket(LocalConnection(server), Bot(race, bot), False, None, game_time_limit=seconds))
    game = LocalGame(DEFAULT_MAP, carl(race, seed), COMPUTER, seed)
    game.play(until=lambda game: game.seconds > seconds)
    assert history(game.simulation) == history(match.simulation)
    assert game.agents[1].report == bot.report and bot.report.tactics and not bot.report.errors


def test_a_game_is_a_tie_at_its_limit_and_then_stands_still():
    game = LocalGame(DEFAULT_MAP, carl(Race.Zerg, name=NO_MODELS), COMPUTER, time_limit_seconds=10)
    assert game.play(until=lambda game: game.seconds >= 5) is None and 5 <= game.seconds < 6
    assert game.play() == "tie" and 10 <= game.seconds < 11
    loop = game.loop
    game.step()
    assert game.loop == loop


def test_each_agent_is_given_its_own_result():
    game = LocalGame(DEFAULT_MAP, carl(Race.Zerg, name=NO_MODELS), carl(Race.Terran, name=NO_MODELS))
    game.step()
    game.simulation.concede(1)
    assert game.play() == "defeat"
    noted = [[each.result for each in agent.cases.contents().games] for agent in game.agents.values()]
    assert noted == [["defeat"], ["victory"]]


def test_two_computers_are_refused():
    with pytest.raises(InputError, match="needs an agent"):
        LocalGame(DEFAULT_MAP, COMPUTER, COMPUTER)
