import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sc2.data import Race

from carl_sc2 import Advisor, Agent, CaseStore, Parts
from carl_sc2.layers.tactical.learner import FULL_GAME
from carl_sc2.learning.cases.contents import read_contents
from tests.bot.games import local_game
from tests.bot.staging import MAP, first_frame


def started(**given):
    data, game_info, observation = first_frame(MAP)
    agent = Agent(**given)
    agent.start(game_info, data, observation)
    return agent, observation


def observations_of(game, steps):
    for _ in range(steps):
        game.step()
        yield game.sides[1].observation


def test_a_step_gives_the_apis_actions_and_needs_no_game():
    agent, observation = started()
    assert {action.action_raw.unit_command.ability_id for action in agent.step(observation)} >= {524}  # An SCV.


def test_an_agent_says_what_it_needs_first_and_plays_one_game():
    data, game_info, observation = first_frame(MAP)
    with pytest.raises(RuntimeError, match=r"Agent\.start"):
        Agent().step(observation)
    agent, _ = started()
    with pytest.raises(RuntimeError, match="one game"):
        agent.start(game_info, data, observation)
    with pytest.raises(ValueError, match="victory"):
        agent.finish("won")
    agent.finish("tie")
    assert agent.step(observation) == []


def test_deaths_in_a_skipped_observation_count():
    agent, observation = started()
    worker, skipped = agent.view.workers[0], copy.deepcopy(observation)
    skipped.observation.raw_data.event.dead_units.append(worker.tag)
    agent.step(observation, skipped)
    assert agent.view.memory.lost_value == worker.kind.value


@pytest.mark.parametrize("race", [Race.Terran, Race.Protoss, Race.Zerg])
def test_a_copy_made_in_a_fight_gives_the_same_actions_and_leaves_the_original_alone(race):
    decisions = []
    game = local_game(agent := Agent(advisor=Advisor.load(), on_decision=lambda made: decisions.append(made)), race)
    game.play(until=lambda game: game.seconds > 200 and len(agent.view.dangers) > 3 and agent.view.memory.lost_value)
    copies = copy.deepcopy(agent), pickle.loads(pickle.dumps(agent)), agent.copy()
    heard, step, taken = len(decisions), agent.step, []
    agent.step = lambda observation: taken.append(step(observation)) or taken[-1]
    seen = list(observations_of(game, 150))
    assert any(taken) and len(decisions) > heard and not agent.report.refusals - copies[0].report.refusals
    heard, report = len(decisions), copy.deepcopy(agent.report)
    for twin in copies:
        assert [twin.step(observation) for observation in seen] == taken
        assert twin.report == report
    assert (len(decisions), agent.report, report.errors) == (heard, report, 0)


def test_a_copy_with_a_new_seed_draws_other_tactics():
    game = local_game(agent := Agent(Parts(parameters=replace(FULL_GAME, epsilon=1), scenario="test")), Race.Zerg)
    game.play(until=lambda game: agent.report.tactics)
    twins, tactics = [agent.copy(seed) for seed in (5, np.int64(5), 6)], [[], [], []]
    for twin, drawn in zip(twins, tactics, strict=True):
        twin.on_decision = lambda made, drawn=drawn: drawn.append(made["tactic"])
    for observation in observations_of(game, 500):
        for twin in twins:
            twin.step(observation)
    assert len(tactics[0]) > 10 and tactics[0] == tactics[1] != tactics[2]


def test_a_copy_writes_nothing_until_it_is_absorbed(tmp_path):
    game = local_game(agent := Agent(cases=CaseStore(tmp_path / "cases.db", engine="sim")), Race.Zerg)
    game.play(until=lambda game: agent.report.tactics)
    branch = copy.deepcopy(game)
    before = read_contents(tmp_path / "cases.db")
    branch.play(until=lambda game: game.agents[1].report.tactics.total() > 5)
    branch.agents[1].finish("victory")
    assert read_contents(tmp_path / "cases.db") == before
    agent.cases.absorb(branch.agents[1].cases)
    assert read_contents(tmp_path / "cases.db").libraries[0].decisions >= before.libraries[0].decisions + 5


def test_carls_own_parts_are_still_its_own_when_they_come_from_another_process():
    agent, _ = started(parts=pickle.loads(pickle.dumps(Parts())))
    assert agent.parts == Parts() and agent.cases.bot == ""
