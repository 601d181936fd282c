from dataclasses import replace

import numpy as np
import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.geometry import cell
from carl_sc2.layers.goals import Mission, Mode, Stance
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.reactive.formation import arc
from carl_sc2.layers.stack import starting_library, task
from carl_sc2.layers.strategic.rally import Rally, post
from carl_sc2.layers.tactical.learner import FULL_GAME
from carl_sc2.layers.tactical.squads import Squad
from carl_sc2.layers.tactical.tactics import attack, retreat
from carl_sc2.learning.cases.store import CaseStore
from tests.bot.staging import FIELD, Stage, point, tags


class Greedy(CarlBot):
    parts = Parts(parameters=replace(FULL_GAME, epsilon=0), scenario="test")


@pytest.fixture
def stage():
    decisions = []
    stage = Stage(bot=Greedy(on_decision=decisions.append))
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
    library.evidence[:] = 40
    stage.wait(6)
    commands = stage.step()
    assert [made["tactic"] for made in stage.decisions] == ["Attack", "Retreat"]
    assert abs(point(commands["MOVE_MOVE"][0]) - stage.home) < 25


def test_a_new_case_file_begins_with_the_shipped_cases_of_every_matchup():
    assert all(starting_library(task(Parts(), f"{ours}v{theirs}")) for ours in "TPZ" for theirs in "TPZR")
    assert starting_library(task(Greedy.parts, "TvZ")) is None
    stage = Stage(bot=CarlBot(CaseStore(engine="sim")))
    assert stage.bot.cases.count() == 0
    stage.step()
    assert stage.bot.cases.count() == len(starting_library(task(Parts(), "TvZ")).cases) > 100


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


def test_a_vanguard_is_feared_for_the_army_that_may_be_behind_it(stage):
    stage.add("Marine", stage.ahead(70), 30)
    stage.add("Roach", stage.ahead(82), 6, enemy=True)
    stage.step()
    view = stage.bot.view
    alone, backed = (
        Squad(view.army, view, replace(stage.bot.agent.goal, enemy_army_value=worth)) for worth in (0, 4000)
    )
    assert backed.local_odds < 0.5 < 0.6 < alone.local_odds


def test_an_enemy_above_a_ramp_is_a_worse_fight_than_on_the_level(stage):
    stage.step()
    terrain = stage.bot.view.terrain
    stage.add("Marine", terrain.to_enemy_starts[stage.bot.view.memory.enemy_start].ahead(terrain.ramp_top, 8), 8)
    stage.add("Marine", terrain.to_home.ahead(terrain.ramp_top, 4), 8, enemy=True)
    stage.step()
    view = stage.bot.view
    assert Squad(view.army, view, replace(stage.bot.agent.goal, enemy_army_value=0)).local_odds < 0.46


def test_a_squad_that_is_followed_to_the_rally_stops_running(stage):
    stage.add("Marine", stage.ahead(60), 20)
    stage.add("Roach", stage.ahead(66), 12, enemy=True)
    stage.step()
    view, goal = stage.bot.view, replace(stage.bot.agent.goal, enemy_army_value=0)
    modes = [retreat(Squad(view.army, view, replace(goal, rally=stage.ahead(at))))[0].mode for at in (10, 50)]
    assert modes == [Mode.FLEE, Mode.FIGHT]


def test_raids_at_two_places_each_get_guards_that_can_hit_them(stage):
    stage.add("Marauder", stage.ahead(20), 16)
    stage.add("Marine", stage.ahead(26), 30)
    stage.add("SupplyDepot", stage.ahead(45))
    banshee, _ = stage.add("Banshee", stage.ahead(-3), enemy=True), stage.add("Reaper", stage.ahead(50), enemy=True)
    stage.step()
    guards = {mission.target: mission.tags for mission in stage.bot.agent.missions if len(mission.tags) < 16}
    assert len(guards) == 2
    against_air = guards[complex(banshee.pos.x, banshee.pos.y)]
    assert {stage.bot.view.own[tag].kind.name for tag in against_air} == {"Marine"}


def test_a_cloaked_raider_draws_a_detector(stage):
    stage.add("Stalker", stage.ahead(25), 16)
    observer = stage.add("Observer", stage.ahead(25))
    stage.add("DarkTemplar", stage.ahead(-3), enemy=True, display_type=raw_pb2.Hidden, cloak=raw_pb2.Cloaked)
    stage.step()
    (guards,) = [mission for mission in stage.bot.agent.missions if abs(mission.target - stage.home) < 5]
    assert observer.tag in guards.tags and 3 <= len(guards.tags) <= 8


def test_flyers_go_for_a_structure_in_a_corner_while_walkers_search(stage):
    stage.add("Marine", stage.ahead(70), 8)
    viking = stage.add("VikingFighter", stage.ahead(70))
    stage.add("BarracksFlying", 3 + 3j, enemy=True)
    stage.step()
    stage.bot.view.memory.seen_loops[cell(stage.enemy_start)] = 1
    stage.wait(2)
    stage.step()
    missions = stage.bot.agent.missions
    assert Mission((viking.tag,), Mode.FIGHT, 3 + 3j) in missions
    assert sum(mission.mode == Mode.SEARCH for mission in missions) == 8


@pytest.mark.parametrize(("roaches", "holds"), [(8, True), (40, False)])
def test_the_rally_leaves_a_base_only_if_it_cannot_be_held(stage, roaches, holds):
    stage.step()
    natural = stage.bot.view.terrain.bases[1]
    front = post(stage.bot.view, natural)
    stage.add("CommandCenter", natural.pos)
    stage.add("Marine", front, 24)
    road = stage.bot.view.terrain.to_enemy_starts[stage.bot.view.memory.enemy_start]
    stage.add("Roach", road.ahead(front, 20), roaches, enemy=True)
    stage.step()
    assert (Rally().choose(stage.bot.view, Stance.GROW, enemy_army_value=0) == front) == holds


def test_a_waiting_squad_stands_in_an_arc_with_its_long_weapons_behind(stage):
    stage.add("Roach", FIELD, 8)
    stage.add("Hydralisk", FIELD, 8)
    stage.step()
    view = stage.bot.view
    posts = arc(view, view.army, FIELD + 6j, FIELD, [])
    depths = {name: [abs(posts[one.tag] - FIELD - 6j) for one in view.named(name)] for name in ("Roach", "Hydralisk")}
    assert len(set(posts.values())) == 16
    assert max(depths["Roach"]) <= min(depths["Hydralisk"]) + 0.01 < max(depths["Hydralisk"])


@pytest.mark.parametrize(("following", "mode"), [(100, Mode.FIGHT), (600, Mode.HOLD)])
def test_an_attack_waits_when_much_of_the_army_is_still_on_its_way(stage, following, mode):
    stage.add("Marine", stage.ahead(100), 20)
    stage.step()
    view, goal = stage.bot.view, replace(stage.bot.agent.goal, enemy_army_value=1000)
    assert attack(Squad(view.army, view, goal, following_value=following))[0].mode == mode


def test_in_a_base_the_workers_come_before_a_nearer_structure(stage):
    stage.add("Marine", stage.enemy_start + 9, 20)
    stage.add("Extractor", stage.enemy_start + 12, enemy=True)
    stage.add("Drone", stage.enemy_start - 3, 6, enemy=True)
    stage.step()
    (mission,) = stage.bot.agent.missions
    assert abs(mission.target - stage.enemy_start + 2) < 2
