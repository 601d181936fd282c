import asyncio
import copy
import pickle

import numpy as np
import pytest
import sc2.player
from sc2.data import Difficulty, Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import NO_MODELS, Carl, Computer
from carl_sc2.bot.agent import Agent
from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.common.errors import InputError
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map, save_map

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
    game = LocalGame(DEFAULT_MAP, AgentPlayer(race, Agent(advisor=Advisor.load(), seed=seed)), COMPUTER, seed)
    game.play(until=lambda game: game.seconds > seconds)
    assert history(game.simulation) == history(match.simulation)
    assert game.agents[1].report == bot.report and bot.report.tactics and not bot.report.errors


def test_the_built_in_bots_decide_as_they_do_in_carl_play(run_carl, tmp_path):
    sides = ("--bot", "carl:zerg", "--opponent", "carl-no-models:terran", "--map", DEFAULT_MAP, "--seed", 3)
    played = run_carl("play", *sides, "--time-limit", 200, "--cases", tmp_path / "play.db", "--json").json
    game = LocalGame(DEFAULT_MAP, carl(Race.Zerg, 3), carl(Race.Terran, 4, NO_MODELS), 3, 200)
    game.play()
    agent = game.agents[1]
    assert agent.report.tactics == played["tactics"] != {}
    assert list(map(list, agent.report.win_probability)) == played["win_probability"]
    (theirs,) = read_contents(tmp_path / "play.db").libraries
    assert [(each.engine, each.trials) for each in agent.cases.contents().libraries] == [("sim", theirs.trials)]


def test_a_case_file_keeps_the_game_as_the_simulators(tmp_path):
    agent = Agent(cases=CaseStore(file := tmp_path / "cases.db"))
    LocalGame(DEFAULT_MAP, COMPUTER, AgentPlayer(Race.Zerg, agent), time_limit_seconds=1).play()
    held = read_contents(file)
    assert [library.engine for library in held.libraries] == ["sim"]
    assert [(game.engine, game.map, game.opponent) for game in held.games] == [("sim", DEFAULT_MAP, COMPUTER.name)]


def test_the_map_may_be_a_path_and_a_seed_one_of_numpys(tmp_path):
    path, (three, four) = save_map(find_map(DEFAULT_MAP), "Mine", tmp_path), np.arange(3, 5)
    given = LocalGame(path, carl(Race.Zerg, three, NO_MODELS), COMPUTER, three).copy(seed=four)
    plain = LocalGame(DEFAULT_MAP, carl(Race.Zerg, 3, NO_MODELS), COMPUTER, 3).copy(seed=4)
    assert played_on(given, 10) == played_on(plain, 10)


def test_python_sc2s_computer_and_a_bare_agent_are_refused_with_the_remedy():
    for player in (sc2.player.Computer(Race.Zerg), Agent()):
        with pytest.raises(InputError, match="give an AgentPlayer, or the Computer of"):
            LocalGame(DEFAULT_MAP, carl(Race.Zerg, name=NO_MODELS), player)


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


def played_on(game, seconds=40):
    end = game.seconds + seconds
    game.play(until=lambda game: game.seconds >= end)
    assert not any(agent.report.errors for agent in game.agents.values())
    return history(game.simulation), [agent.report for agent in game.agents.values()]


@pytest.fixture(scope="module", params=["the computer", "an agent"])
def midgame(request):
    opponent = COMPUTER if request.param == "the computer" else carl(Race.Protoss, 1)
    game = LocalGame(DEFAULT_MAP, carl(Race.Zerg), opponent)
    played_on(game, 200)
    return game


def test_every_kind_of_copy_plays_on_as_the_game_does(midgame):
    copies = [midgame.copy(), copy.deepcopy(midgame), pickle.loads(pickle.dumps(midgame))]
    expected = played_on(midgame)
    assert [played_on(twin) for twin in copies] == [expected] * 3


def test_a_copy_with_a_seed_takes_that_seeds_course_and_leaves_the_game_alone(midgame):
    before = history(midgame.simulation), copy.deepcopy(midgame.agents[1].report)
    first, again, other = (played_on(midgame.copy(seed=seed)) for seed in (1, 1, 2))
    assert first == again
    assert first[0][1] != other[0][1]  # The checksums, since the log names the seed.
    assert (history(midgame.simulation), midgame.agents[1].report) == before


def test_a_copy_writes_nothing_to_the_case_file(tmp_path):
    agent = make_agent(Carl(Race.Zerg), cases=CaseStore(file := tmp_path / "cases.db"))
    game = LocalGame(DEFAULT_MAP, AgentPlayer(Race.Zerg, agent), COMPUTER)
    twin, before = game.copy(), file.read_bytes()
    for each, is_kept in ((twin, False), (game, True)):
        each.simulation.concede(2)
        assert each.play() == "victory"
        assert (file.read_bytes() != before) == is_kept
