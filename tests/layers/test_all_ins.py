"""Reading an early attack, and holding it."""

import pytest

from carl_sc2.gamedata.units import Race
from carl_sc2.layers.geometry import towards
from carl_sc2.layers.goals import Mode
from carl_sc2.layers.intel import ring
from carl_sc2.layers.roles import Role
from carl_sc2.layers.strategic.threats import threats
from tests.bot.staging import Stage, tags
from tests.layers.test_economy import next_round, wanting


def look_at(stage, place):
    memory = stage.bot.view.memory
    memory.seen_loops[int(place.imag), int(place.real)] = stage.observation.game_loop


def test_workers_on_their_way_to_us_are_a_rush_before_they_arrive():
    stage = Stage()
    stage.wait(30)
    stage.add("Probe", stage.enemy_start + 5, 12, enemy=True)
    stage.step()
    assert "rush" not in threats(stage.bot.view)
    stage.add("Probe", stage.ahead(60), 8, enemy=True)
    stage.step()
    assert "rush" in threats(stage.bot.view)


@pytest.mark.parametrize(("drones", "is_all_in"), [(1, True), (10, False)])
def test_a_zerg_natural_without_drones_means_an_army(drones, is_all_in):
    stage = Stage()
    stage.step()
    natural = stage.bot.view.terrain.natural_of(stage.bot.view.memory.enemy_start)
    stage.wait(190)
    for place in (stage.enemy_start, natural.pos):
        stage.add("Hatchery", place, enemy=True)
    stage.add("Drone", natural.mineral_line, drones, enemy=True)
    stage.step()
    look_at(stage, natural.mineral_line)
    assert ("all_in" in threats(stage.bot.view)) == is_all_in


@pytest.mark.parametrize(("gases", "seconds", "is_all_in"), [(1, 140, False), (2, 140, True), (1, 180, True)])
def test_a_main_that_looks_economic_is_given_longer_to_take_its_natural(gases, seconds, is_all_in):
    stage = Stage(enemy_race=Race.TERRAN)
    stage.step()
    stage.wait(seconds)
    stage.add("CommandCenter", stage.enemy_start, enemy=True)
    stage.add("Barracks", stage.enemy_start + 8, enemy=True)
    stage.add("Refinery", stage.enemy_start - 7, gases, enemy=True)
    stage.step()
    look_at(stage, stage.bot.view.terrain.natural_of(stage.bot.view.memory.enemy_start).pos)
    assert ("all_in" in threats(stage.bot.view)) == is_all_in


def test_the_alarm_at_a_main_without_a_barracks_ends_when_one_is_found_there():
    stage = Stage(enemy_race=Race.TERRAN)
    stage.step()
    stage.wait(75)
    stage.add("CommandCenter", stage.enemy_start, enemy=True)
    stage.add("SupplyDepot", stage.enemy_start - 7, enemy=True)
    stage.step()
    for place in ring(stage.bot.view, stage.enemy_start):
        look_at(stage, place)
    stage.wait(3)
    stage.step()
    assert stage.bot.agent.goal.threats == {"rush"}
    stage.add("Barracks", stage.enemy_start + 8, enemy=True, build_progress=0.3)
    stage.wait(3)
    stage.step()
    assert not stage.bot.agent.goal.threats


def test_a_rush_that_has_not_come_is_an_all_in_until_the_enemy_expands():
    stage = Stage()
    stage.wait(60)
    pool = stage.add("SpawningPool", stage.enemy_start + 8, enemy=True, build_progress=0.9)
    stage.add("Hatchery", stage.enemy_start, enemy=True)
    stage.step()
    assert stage.bot.agent.goal.threats == {"rush"}
    pool.build_progress = 1
    stage.wait(100)
    stage.step()
    assert stage.bot.agent.goal.threats == {"all_in"}
    for cells in (30, 50):
        stage.add("Hatchery", towards(stage.enemy_start, stage.home, cells), enemy=True)
    stage.wait(5)
    stage.step()
    assert not stage.bot.agent.goal.threats


@pytest.mark.parametrize(("seconds", "cancels"), [(80, True), (200, False)])
def test_a_young_natural_is_cancelled_against_an_early_rush(seconds, cancels):
    stage = wanting(race=Race.PROTOSS, threats=frozenset({"rush"}))
    stage.step()
    stage.wait(seconds)
    stage.add("Nexus", stage.bot.view.terrain.bases[1].pos, build_progress=0.2)
    assert ("CANCEL_BUILDINPROGRESS" in next_round(stage)) == cancels


def test_workers_mine_until_a_mob_is_close_and_slip_away_between_blows():
    stage = Stage(Race.PROTOSS)
    stage.add("Probe", stage.ahead(9), 12, enemy=True)
    assert "ATTACK_ATTACK" not in stage.step()
    ready, reloading = stage.own("Probe")[:2]
    reloading.weapon_cooldown = 30
    foe = stage.add("Probe", complex(ready.pos.x + 0.8, ready.pos.y), enemy=True, health=1, shield=0)
    stage.add("Probe", complex(ready.pos.x + 1.5, ready.pos.y), 2, enemy=True)
    commands = next_round(stage)
    assert len(tags(one for one in commands["ATTACK_ATTACK"] if one.target_unit_tag == foe.tag)) == 1
    assert len(tags(commands["ATTACK_ATTACK"])) == 11 and reloading.tag in tags(commands["HARVEST_GATHER_PROBE"])


@pytest.mark.parametrize(("threats", "helpers"), [(("rush",), range(2, 12)), ((), [0])])
def test_in_a_rush_workers_come_to_a_cannon_that_zerglings_have_reached(threats, helpers):
    stage = wanting(race=Race.PROTOSS, threats=frozenset(threats))
    stage.add("PhotonCannon", stage.ahead(11), build_progress=0.7)
    stage.add("Zergling", stage.ahead(13), 3, enemy=True)
    next_round(stage)
    assert len(stage.bot.roles.tags(Role.WORKER_DEFENCE)) in helpers


@pytest.mark.parametrize(("cells", "mode"), [(12, Mode.HOLD), (6, Mode.FIGHT)])
def test_an_army_behind_spines_fights_only_what_comes_into_their_range(cells, mode):
    stage = Stage(Race.ZERG, enemy_race=Race.PROTOSS)
    stage.step()
    view = stage.bot.view
    stage.add("Hatchery", view.terrain.bases[1].pos)
    front = view.to_enemy.ahead(view.terrain.bases[1].pos, 7)
    for offset in (1j, -1j):
        stage.add("SpineCrawler", front + offset)
    stage.add("Zergling", towards(front, view.terrain.bases[1].pos, 2), 16)
    stage.add("Stalker", towards(front, view.to_enemy.ahead(front, 12), cells), 4, enemy=True)
    next_round(stage)
    assert {mission.mode for mission in stage.bot.agent.missions} == {mode}


@pytest.mark.parametrize(("threats", "moves"), [((), True), (("rush",), False)])
def test_a_spine_leaves_the_main_for_the_natural_once_the_rush_is_over(threats, moves):
    stage = wanting(race=Race.ZERG, threats=frozenset(threats))
    creep = stage.observation.raw_data.map_state.creep
    creep.data = b"\xff" * len(creep.data)
    stage.step()
    stage.add("Hatchery", stage.bot.view.terrain.bases[1].pos)
    spine = stage.add("SpineCrawler", stage.ahead(6))
    stage.wait(30)
    assert tags(next_round(stage).get("SPINECRAWLERUPROOT_SPINECRAWLERUPROOT", [])) == ({spine.tag} if moves else set())


@pytest.mark.parametrize(("raider", "count", "leaves"), [("Marine", 8, True), ("Zergling", 8, False)])
def test_workers_leave_a_base_to_raiders_that_they_cannot_reach(raider, count, leaves):
    stage = wanting(race=Race.PROTOSS)
    stage.step()
    view = stage.bot.view
    stage.add("Nexus", view.terrain.bases[1].pos)
    stage.add(raider, stage.ahead(2), count, enemy=True)
    stage.wait(2)
    targets = {command.target_unit_tag for command in stage.step().get("HARVEST_GATHER_PROBE", [])}
    assert bool(targets & {field.tag for field in view.memory.mineral_fields[view.terrain.bases[1]]}) == leaves


@pytest.mark.parametrize(("seen", "searches"), [("Forge", True), ("Gateway", False)])
def test_a_forge_sends_a_worker_to_look_for_cannons(seen, searches):
    stage = Stage(enemy_race=Race.PROTOSS)
    stage.add(seen, stage.enemy_start + 8, enemy=True)
    stage.wait(70)
    next_round(stage)
    assert bool(stage.bot.roles.units(Role.HOME_SCOUT)) == searches
