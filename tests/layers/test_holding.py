"""Holding an attack without giving away the economy, and punishing an enemy that makes no army."""

import pytest

from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.layers.fight import is_kited
from carl_sc2.layers.geometry import towards
from carl_sc2.layers.goals import ARMY, Mode, Stance
from carl_sc2.layers.roles import Role
from carl_sc2.layers.strategic.controller import Situation
from carl_sc2.layers.strategic.enemy import EnemyEstimate
from carl_sc2.layers.strategic.needs import Needs
from carl_sc2.layers.strategic.threats import threats
from tests.bot.staging import Stage, point, tags
from tests.layers.test_economy import next_round, wanting
from tests.layers.test_late_game import seen


def most_wanted(stage, name):
    return max((want.count for want in stage.bot.agent.goal.wants if want.name == name), default=0)


def with_natural(race, enemy_race, seconds):
    stage = Stage(race, enemy_race=enemy_race)
    natural = seen(stage).terrain.bases[1]
    stage.add(stage.bot.view.race.townhall, natural.pos)
    stage.wait(seconds)
    return stage, natural


@pytest.mark.parametrize(("begun_seconds", "is_greedy"), [(55, True), (90, False)])
def test_a_natural_before_any_army_is_greed(begun_seconds, is_greedy):
    stage = Stage(enemy_race=Race.PROTOSS)
    view = seen(stage)
    stage.wait(100)
    natural = view.terrain.natural_of(view.memory.enemy_start)
    stage.add("Nexus", natural.pos, enemy=True, build_progress=(100 - begun_seconds) / 71)
    assert ("greed" in threats(seen(stage))) == is_greedy


def test_greed_is_answered_with_an_army_and_not_with_more_workers():
    stage, _ = with_natural(Race.PROTOSS, Race.PROTOSS, 60)
    view = stage.bot.view
    stage.add("Nexus", view.terrain.natural_of(view.memory.enemy_start).pos, enemy=True, build_progress=0.1)
    next_round(stage)
    stage.common.food_workers = 35
    stage.wait(220)
    next_round(stage)
    assert stage.bot.agent.goal.threats == {"greed"}
    assert most_wanted(stage, "Probe") == 35 and most_wanted(stage, ARMY) == 200


def test_no_spine_is_built_against_an_army_that_flies():
    stage, _ = with_natural(Race.ZERG, Race.PROTOSS, 275)
    stage.common.food_workers = 28
    stage.add("Oracle", stage.ahead(40), 2, enemy=True)
    next_round(stage)
    assert most_wanted(stage, "SporeCrawler") and not most_wanted(stage, "SpineCrawler")


def needs_of(stage, *threats, enemy_army_value=1500):
    view = seen(stage)
    situation = Situation(frozenset(threats), enemy_army_value)
    return Needs(view, situation, Stance.DEFEND, view.race.army, view.terrain.bases[1].pos)


def test_an_all_in_of_flyers_is_answered_with_no_tank():
    stage, _ = with_natural(Race.TERRAN, Race.PROTOSS, 275)
    stage.common.food_workers = 30
    attacks = ["all_in"], ["all_in", "air_raid"]
    walkers, flyers = ({want.name for want in needs_of(stage, *one).answers(*one)} for one in attacks)
    assert "SiegeTank" in walkers - flyers and "Cyclone" in flyers - walkers


def test_only_towers_at_the_rally_stand_in_for_army():
    stage, natural = with_natural(Race.PROTOSS, Race.PROTOSS, 275)
    floors = [needs_of(stage, "all_in").army_floor.count]
    for place in stage.bot.view.terrain.home.mineral_line, natural.pos + 5:
        stage.add("PhotonCannon", place)
        floors.append(needs_of(stage, "all_in").army_floor.count)
    assert floors[0] == floors[1] > floors[2]


def test_an_air_raid_is_answered_also_when_the_enemy_has_expanded():
    stage, _ = with_natural(Race.ZERG, Race.ZERG, 330)
    stage.common.food_workers = 40
    for cells in (0, 30, 50):
        stage.add("Hatchery", towards(stage.enemy_start, stage.home, cells), enemy=True)
    stage.add("Mutalisk", stage.ahead(60), 7, enemy=True)
    next_round(stage)
    assert "all_in" not in stage.bot.agent.goal.threats and most_wanted(stage, "Queen") == 8


@pytest.mark.parametrize(("roaches", "goes_down"), [(3, False), (14, True)])
def test_an_army_that_can_beat_a_contain_goes_down_to_the_natural(roaches, goes_down):
    stage = Stage(Race.ZERG)
    view = seen(stage)
    natural = view.terrain.bases[1].pos
    stage.wait(280)
    stage.add("Roach", stage.ahead(5), roaches)
    stage.add("Zergling", view.to_enemy.ahead(natural, 16), 20, enemy=True)
    next_round(stage)
    rally = stage.bot.agent.goal.rally
    assert (abs(rally - natural) < abs(rally - stage.home)) == goes_down
    assert not goes_down or most_wanted(stage, "Hatchery") >= 2


def cannons_at_the_natural():
    stage, natural = with_natural(Race.ZERG, Race.PROTOSS, 200)
    place = stage.bot.view.to_enemy.ahead(natural.pos, 10)
    for offset in (0, 2, 2j):
        stage.add("PhotonCannon", place + offset, enemy=True, is_powered=True)
    return stage, place


def test_the_army_waits_out_of_the_range_of_cannons():
    stage, place = cannons_at_the_natural()
    stage.add("Roach", stage.ahead(5), 2)
    next_round(stage)
    assert 11 < abs(stage.bot.agent.goal.rally - place) < 16


def test_a_ravager_aims_at_the_near_edge_of_a_cannon():
    stage, place = cannons_at_the_natural()
    stand = stage.bot.view.terrain.to_home.ahead(place, 13)
    stage.add("Ravager", stand)
    (bile,) = next_round(stage)["EFFECT_CORROSIVEBILE"]
    cannon = min((place, place + 2, place + 2j), key=lambda one: abs(one - stand))
    assert abs(point(bile) - stand) == pytest.approx(abs(cannon - stand) - 1.125, abs=0.05)


def test_an_army_does_not_retreat_through_the_enemy():
    stage, natural = with_natural(Race.ZERG, Race.TERRAN, 400)
    to_enemy = stage.bot.view.to_enemy
    ours, theirs = to_enemy.ahead(natural.pos, 34), to_enemy.ahead(natural.pos, 22)
    stage.add("Roach", ours, 6)
    stage.add("Marine", theirs, 40, enemy=True)
    next_round(stage)
    (mission,) = stage.bot.agent.missions
    assert mission.mode == Mode.FLEE and abs(mission.target - theirs) > abs(mission.target - ours)


@pytest.mark.parametrize(("is_besieged", "mines_far"), [(False, True), (True, False)])
def test_spare_workers_go_to_far_fields_only_in_peace(is_besieged, mines_far):
    stage = wanting()
    view = seen(stage)
    stage.add("SCV", stage.ahead(4), 20)
    stage.common.food_workers = 32
    if is_besieged:
        stage.add("Zergling", stage.home + 25j, enemy=True)
    at_home = {field.tag for field in view.memory.mineral_fields[view.terrain.home]}
    targets = {command.target_unit_tag for command in next_round(stage)["HARVEST_GATHER_SCV"]}
    assert bool(targets - at_home) == mines_far


def test_money_that_was_seen_as_army_buys_no_workers():
    def workers(killed_army_value):
        stage, estimate = Stage(enemy_race=Race.PROTOSS), EnemyEstimate()
        for _ in range(30):
            stage.wait(10)
            view = seen(stage)
            view.memory.killed_army_value = killed_army_value * view.seconds / 300
            estimate.update(view)
        return estimate.workers

    assert workers(3000) < 16 < 30 < workers(0)


@pytest.mark.parametrize(("enemy_race", "goes_there"), [(Race.PROTOSS, True), (Race.TERRAN, False), (Race.ZERG, False)])
def test_the_first_overlord_watches_only_a_natural_where_nothing_would_shoot_it(enemy_race, goes_there):
    stage = Stage(Race.ZERG, enemy_race=enemy_race)
    view = seen(stage)
    overlord = stage.add("Overlord", stage.ahead(8))
    stage.wait(3)
    (post,) = [point(one) for commands in stage.step().values() for one in commands if overlord.tag in one.unit_tags]
    assert (abs(post - view.terrain.natural_of(view.memory.enemy_start).pos) < 12) == goes_there


@pytest.mark.parametrize(("geysers", "nexuses", "is_tech"), [(2, 1, True), (1, 1, False), (2, 2, False)])
def test_two_early_geysers_on_one_base_pay_for_technology(geysers, nexuses, is_tech):
    stage = Stage(enemy_race=Race.PROTOSS)
    view = seen(stage)
    stage.wait(110)
    for place in (stage.enemy_start, view.terrain.natural_of(view.memory.enemy_start).pos)[:nexuses]:
        stage.add("Nexus", place, enemy=True)
    stage.add("Assimilator", stage.enemy_start + 7, geysers, enemy=True)
    assert ("tech" in threats(seen(stage))) == is_tech


@pytest.mark.parametrize(("enemy", "kites"), [("Stalker", True), ("Zergling", False), ("Immortal", False)])
def test_only_a_faster_enemy_with_a_longer_weapon_kites(enemy, kites):
    stage = Stage()
    stage.add("Marine", stage.ahead(10))
    stage.add(enemy, stage.ahead(16), enemy=True)
    view = seen(stage)
    assert is_kited(view.named("Marine")[0], view.enemy_army[0]) == kites


def test_a_picket_that_morphs_is_a_picket_no_more():
    stage = Stage(Race.ZERG, enemy_race=Race.TERRAN)
    stage.wait(200)
    stage.add("Zergling", stage.ahead(10), 6)
    next_round(stage)
    (tag,) = stage.bot.roles.tags(Role.PICKET)
    next(unit for unit in stage.units if unit.tag == tag).unit_type = UNITS["Baneling"].id
    next_round(stage)
    assert stage.bot.roles.of(tag) != Role.PICKET


@pytest.mark.parametrize(("marines", "fights"), [(1, True), (12, False)])
def test_a_queen_fights_only_a_raid_that_she_can_hold(marines, fights):
    stage = wanting(race=Race.ZERG)
    queen = stage.add("Queen", stage.ahead(-4))
    stage.add("Marine", stage.ahead(8), marines, enemy=True)
    assert (queen.tag in tags(next_round(stage).get("ATTACK_ATTACK", []))) == fights
