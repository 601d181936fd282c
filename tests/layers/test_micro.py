import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.gamedata.buffs import EFFECTS
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.paths import safe_path
from carl_sc2.layers.reactive.routes import Router
from tests.bot.staging import FIELD, Stage, point, tags


@pytest.fixture
def stage():
    """With supply full, so that the army presses."""
    stage = Stage()
    stage.common.food_used, stage.common.minerals = 200, 0
    return stage


def test_fire_is_focused_on_the_weakest_but_not_wasted_on_it(stage):
    stage.add("Marine", FIELD, 4)
    dying, other = (
        stage.add("Hydralisk", FIELD + 4j, enemy=True, health=10),
        stage.add("Hydralisk", FIELD + 1 + 4j, enemy=True),
    )
    shots = {attack.target_unit_tag: len(attack.unit_tags) for attack in stage.step()["ATTACK_ATTACK"]}
    assert shots == {dying.tag: 2, other.tag: 2}


@pytest.mark.parametrize(("enemy", "kites"), [("Zealot", True), ("Marauder", False)])
def test_between_shots_a_unit_backs_away_from_what_it_outranges(stage, enemy, kites):
    stage.add("Stalker", FIELD, 2, weapon_cooldown=20)
    stage.add(enemy, FIELD + 2j, enemy=True)
    assert [point(move).imag < FIELD.imag for move in stage.step().get("MOVE_MOVE", [])] == [True] * 2 * kites


def test_a_unit_is_never_told_to_shoot_what_it_cannot_hit(stage):
    stage.add("Marauder", FIELD, 12)
    stage.add("Overseer", FIELD + 3j, enemy=True)
    stage.add("Observer", FIELD + 4j, enemy=True, cloak=raw_pb2.Cloaked)
    assert [attack.target_unit_tag for attack in stage.step()["ATTACK_ATTACK"]] == [0]


def test_marines_stim_once_it_is_researched_and_only_when_fit(stage):
    fit, _ = stage.add("Marine", FIELD), stage.add("Marine", FIELD + 1, health=15)
    stage.add("Zergling", FIELD + 5j, enemy=True)
    assert "EFFECT_STIM_MARINE" not in stage.step()
    stage.research("Stimpack")
    stage.wait(1)
    assert tags(stage.step()["EFFECT_STIM_MARINE"]) == {fit.tag}


def test_a_tank_sieges_for_an_enemy_and_unsieges_to_follow_the_army(stage):
    near, idle = stage.add("SiegeTank", FIELD), stage.add("SiegeTankSieged", FIELD - 9j)
    stage.add("Roach", FIELD + 11j, 2, enemy=True)
    commands = stage.step()
    assert (tags(commands["SIEGEMODE_SIEGEMODE"]), tags(commands["UNSIEGE_UNSIEGE"])) == ({near.tag}, {idle.tag})


def test_a_stalker_without_shields_blinks_back_and_then_waits_for_the_cooldown(stage):
    stage.research("BlinkTech")
    stage.add("Stalker", FIELD, shield=0)
    stage.add("Marine", FIELD + 4j, enemy=True)
    assert point(stage.step()["EFFECT_BLINK_STALKER"][0]) == FIELD - 6j
    stage.wait(2)
    assert "EFFECT_BLINK_STALKER" not in stage.step()


def test_bile_goes_to_what_cannot_dodge(stage):
    stage.add("Ravager", FIELD, 8)
    stage.add("Marine", FIELD + 6j, enemy=True)
    stage.add("SiegeTankSieged", FIELD + 1 + 8j, enemy=True)
    assert {point(bile) for bile in stage.step()["EFFECT_CORROSIVEBILE"]} == {FIELD + 1 + 8j}


def test_a_unit_steps_out_of_a_storm(stage):
    stage.add("Marine", FIELD)
    storm = stage.observation.raw_data.effects.add(effect_id=EFFECTS["PsiStormPersistent"].id)
    storm.pos.add(x=FIELD.real + 1, y=FIELD.imag)
    assert abs(point(stage.step()["MOVE_MOVE"][0]) - FIELD - 1) > 2.5


def test_a_hidden_attacker_is_scanned(stage):
    stage.add("OrbitalCommand", stage.ahead(10), energy=60)
    stage.add("Marine", FIELD, 4)
    stage.add("DarkTemplar", FIELD + 3j, enemy=True, display_type=raw_pb2.Hidden, cloak=raw_pb2.Cloaked)
    assert point(stage.step()["SCANNERSWEEP_SCAN"][0]) == FIELD + 3j


def test_a_safe_route_goes_round_a_known_army(stage):
    stage.step()
    straight = stage.bot.view.terrain.to_home.path(stage.enemy_start)
    ambush = straight[len(straight) // 2]
    stage.add("Roach", ambush, enemy=True)
    stage.step()
    safe = safe_path(stage.bot.view, stage.enemy_start, stage.home)
    assert abs(safe[-1] - stage.home) < 1 and min(abs(step - ambush) for step in safe) >= 7.5


def test_a_flyer_goes_round_a_turret_and_straight_over_a_tank(stage):
    turret = stage.add("MissileTurret", FIELD, enemy=True)
    stage.add("SiegeTankSieged", FIELD, enemy=True)
    stage.step()
    view, router, place, track = stage.bot.view, Router(), FIELD - 30, []
    harmless = [unit for unit in view.enemies if unit.tag != turret.tag]
    assert router.waypoint(view, place, FIELD + 30, harmless, flies=True) == FIELD + 30
    while place != FIELD + 30 and len(track) < 30:
        track.append(place := router.waypoint(view, place, FIELD + 30, view.enemies, flies=True))
    assert track[-1] == FIELD + 30 and min(abs(step - FIELD) for step in track) > 9


@pytest.mark.parametrize(("name", "count", "defenders"), [("Probe", 1, 0), ("Probe", 4, 7), ("Hellion", 2, 0)])
def test_workers_fight_a_few_workers_but_chase_neither_a_scout_nor_hellions(name, count, defenders):
    stage = Stage(Race.PROTOSS)
    stage.add(name, stage.ahead(4), count, enemy=True)
    assert len(tags(stage.step().get("ATTACK_ATTACK", []))) == defenders


def test_workers_attack_an_unfinished_cannon_and_leave_a_finished_one():
    stage = Stage()
    cannon = stage.add("PhotonCannon", stage.ahead(14), enemy=True, build_progress=0.2)
    (attack,) = stage.step()["ATTACK_ATTACK"]
    assert (attack.target_unit_tag, len(attack.unit_tags)) == (cannon.tag, 4)
    cannon.build_progress = 1
    stage.wait(1)
    assert "ATTACK_ATTACK" not in stage.step()
