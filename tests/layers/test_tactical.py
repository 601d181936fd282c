from dataclasses import replace

import numpy as np
import pytest

from bot.carl_bot import CarlBot
from layers.geometry import cell
from layers.parts import Parts
from layers.stack import starting_libraries, task
from layers.tactical.learner import FULL_GAME
from learning.cases.store import CaseStore
from tests.bot.staging import Stage, point, tags


class Greedy(CarlBot):
    parts = Parts(parameters=replace(FULL_GAME, epsilon=0), scenario="test")


@pytest.fixture
def stage(shared):
    decisions = []
    stage = Stage(shared, bot=Greedy(on_decision=decisions.append))
    stage.decisions, stage.common.food_used = decisions, 200
    stage.wait(600)
    return stage


@pytest.mark.parametrize(("roaches", "tactic"), [(1, "Attack"), (30, "Retreat")])
def test_with_no_cases_a_squad_takes_only_fights_that_it_can_win(stage, roaches, tactic):
    stage.add("Marine", stage.ahead(70), 20)
    stage.add("Roach", stage.ahead(82), roaches, enemy=True)
    stage.step()
    assert stage.bot.report.tactic == tactic


def test_cases_overrule_the_prior(stage):
    stage.add("Marine", stage.ahead(70), 20)
    stage.step()
    library = stage.bot.cases.library(task(Greedy.parts, "TvZ"))
    library.utilities[:, library.task.actions.index("Retreat")] = 2
    stage.wait(6)
    commands = stage.step()
    assert [made["tactic"] for made in stage.decisions] == ["Attack", "Retreat"]
    assert abs(point(commands["MOVE_MOVE"][0]) - stage.home) < 25


def test_a_new_case_file_begins_with_the_shipped_cases_of_every_matchup(shared):
    assert set(starting_libraries()) == {task(Parts(), f"{ours}v{theirs}") for ours in "TPZ" for theirs in "TPZ"}
    stage = Stage(shared, bot=CarlBot(CaseStore(engine="sim")))
    assert stage.bot.cases.count() == 0
    stage.step()
    assert stage.bot.cases.count() == len(starting_libraries()[task(Parts(), "TvZ")].cases) > 100


def test_a_split_army_is_commanded_squad_by_squad(stage):
    stage.add("Marine", stage.ahead(40), 20)
    stage.add("Marine", stage.ahead(100), 12)
    stage.add("Roach", stage.ahead(110), 20, enemy=True)
    stage.step()
    assert {made["squad"]["units"]: made["tactic"] for made in stage.decisions} == {20: "Attack", 12: "Retreat"}


def test_a_small_raid_is_met_by_a_few_guards(stage):
    stage.add("Marine", stage.ahead(30), 30)
    stage.add("Reaper", stage.ahead(-3), enemy=True)
    attacks = stage.step()["ATTACK_ATTACK"]
    assert 2 <= len(tags(attack for attack in attacks if abs(point(attack) - stage.home) < 5)) <= 6
    assert len(tags(attack for attack in attacks if point(attack) == stage.enemy_start)) >= 24


def test_when_the_enemy_is_not_at_its_start_the_army_spreads_out_to_find_it(stage):
    stage.add("Marine", stage.ahead(70), 16)
    visibility = stage.observation.raw_data.map_state.visibility
    grid = np.zeros((visibility.size.y, visibility.size.x), dtype=np.uint8)
    grid[cell(stage.enemy_start)] = 2
    visibility.data = grid.tobytes()
    goals = {point(attack) for attack in stage.step()["ATTACK_ATTACK"]}
    assert len(goals) == 16
    assert len(goals & {base.pos for base in stage.bot.view.terrain.bases}) >= 4
