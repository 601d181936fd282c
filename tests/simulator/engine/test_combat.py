import pytest

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.commands import Command, Result
from carl_sc2.simulator.engine.player import Outcome
from carl_sc2.simulator.state.codes import Category
from tests.simulator.engine.stage import Stage, flat, order_names, plateau


def dummy(game, name, x, y, owner=2):
    unit = game.put(name, x, y, owner)
    unit.stats.weapon_count = unit.stats.health_regen = 0
    return unit


@pytest.mark.parametrize(
    ("attacker", "victim", "shields", "health"),
    [
        ("Marine", "Roach", 0, 5),
        ("Marauder", "Roach", 0, 19),
        ("Marine", "Zealot", 6, 0),
        ("Reaper", "Ultralisk", 0, 4),
    ],
)
def test_a_shot_deals_its_damage_and_bonus_less_armour(attacker, victim, shields, health):
    game = Stage()
    target = dummy(game, victim, 14, 10)
    game.put(attacker, 10, 10)
    game.until(lambda: target.hurt_loop >= 0)
    assert (target.stats.shields - target.shields, target.stats.health - target.health) == (shields, health)


def test_a_marine_fires_from_5_75_and_every_14_25_loops_on_average():
    game = Stage()
    target = dummy(game, "SCV", 20, 10)
    target.health = target.stats.health = 1e6
    marine = game.put("Marine", 12, 10)
    game.do(marine, "ATTACK", target, loops=20_000)
    assert target.x - marine.x == pytest.approx(5.75, abs=0.1)
    assert 20_000 / ((1e6 - target.health) / 6) == pytest.approx(14.25, abs=0.1)


def test_a_move_before_the_shot_leaves_cancels_it():
    game = Stage()
    target, thor = dummy(game, "Roach", 10, 5), game.put("Thor", 10, 10)
    game.do(thor, "ATTACK", target, loops=8)
    game.do(thor, "MOVE", (10, 30), loops=30)
    assert target.health == 145 and thor.cooldown == 0


def test_a_sieged_tank_splashes_friend_and_foe_and_spares_what_is_too_near():
    game = Stage()
    target, beside = dummy(game, "Ultralisk", 20, 10), dummy(game, "Marine", 20, 11.45, owner=1)
    near = dummy(game, "Zergling", 11.5, 10)
    tank = game.put("SiegeTankSieged", 10, 10)
    assert game.ask(tank, "ATTACK", near) is Result.TargetIsTooClose
    game.step(10)
    assert (target.health, beside.health, near.health) == (432, 35, 35)


def test_a_glaive_bounces_twice_and_takes_time_to_arrive():
    game = Stage()
    row = [dummy(game, "Marine", 13 + index, 10) for index in range(4)]
    mutalisk = game.put("Mutalisk", 10, 10)
    game.until(lambda: mutalisk.cooldown)
    assert row[0].health == 45
    game.step(10)
    assert [round(45 - marine.health) for marine in row] == [9, 3, 1, 0]


def test_a_baneling_dies_with_its_blast():
    game = Stage()
    marines = [dummy(game, "Marine", 14, 10 + index) for index in range(2)]
    baneling = game.put("Baneling", 10, 10)
    game.step(40)
    assert not baneling.alive and [marine.health for marine in marines] == [10, 10]


def test_weapons_reach_only_their_own_plane_and_a_colossus_is_on_both():
    game = Stage()
    viking, zealot = game.put("VikingFighter", 10, 10), game.put("Zealot", 10, 12)
    assert game.ask(viking, "ATTACK", dummy(game, "Roach", 14, 10)) is Result.CantTargetGroundUnits
    assert game.ask(zealot, "ATTACK", dummy(game, "Overlord", 14, 10)) is Result.CantTargetAirUnits
    assert game.ask(viking, "ATTACK", dummy(game, "Colossus", 14, 14)) is Result.Success


def test_units_prefer_what_can_fire_back_to_a_nearer_structure_or_worker():
    game = Stage()
    game.put("SupplyDepot", 13, 10, owner=2)
    game.put("SCV", 10, 12, owner=2)
    threat = game.put("Marauder", 10, 15, owner=2)
    marine = game.put("Marine", 10, 10)
    game.step(4)
    assert marine.engaged_tag == threat.tag and order_names(marine) == ["ATTACK_ATTACK"]


def test_melee_units_surround_their_target():
    game = Stage()
    target = dummy(game, "Ultralisk", 30, 30)
    pack = game.put("Zergling", 20, 30, count=10)
    game.do(pack, "ATTACK", (30, 30), loops=110)
    assert sum(unit.fired_loop > 90 for unit in pack) >= 8 and target.position == (30, 30)


def test_zerglings_break_down_a_wall_that_hides_marines():
    game = Stage(plateau())
    depots = [game.put("SupplyDepot", 33, y) for y in (10, 12, 14)]
    marine = game.put("Marine", 34.6, 12)
    game.do(marine, "HOLDPOSITION")
    game.put("Overlord", 30, 12, owner=2)
    game.do(game.put("Zergling", 20, 12, owner=2, count=16), "ATTACK", (50, 12))
    game.until(lambda: not marine.alive, 1000)
    assert not all(depot.alive for depot in depots)


def test_an_idle_unit_answers_an_attack_from_beyond_its_own_range():
    game = Stage()
    zealot, stalker = game.put("Zealot", 10, 10), game.put("Stalker", 17, 10, owner=2)
    game.until(lambda: stalker.shields < 80, 100)
    assert zealot.x > 15


def test_even_armies_win_about_as_often_as_each_other():
    wins = 0
    for seed in range(60):
        game = Stage(seed=seed)
        for owner, x in (1, 24), (2, 40):
            game.ask([game.put("Marine", x, 28 + index, owner) for index in range(8)], "ATTACK", (64 - x, 32))
        game.step(500)
        wins += bool(game.me.units)
    assert 20 <= wins <= 40


def test_shields_return_after_ten_seconds_and_a_badly_damaged_terran_structure_burns():
    game = Stage()
    zealot, depot = game.put("Zealot", 10, 10), game.put("SupplyDepot", 20, 20)
    game.roster.hurt(zealot, 30)
    game.roster.hurt(depot, 300)
    game.step(176)
    assert zealot.shields == 22 and depot.health == 67
    game.until(lambda: not depot.alive, 400)


def test_repair_costs_a_quarter_and_a_medivac_heals_by_itself():
    game = Stage()
    tank, scv, marine = game.put("SiegeTank", 10, 10), game.put("SCV", 13, 10), game.put("Marine", 30, 30)
    medivac = game.put("Medivac", 36, 30)
    tank.health, marine.health = 87.5, 15
    game.do(scv, "SMART", tank, loops=400)
    assert (tank.health, marine.health, scv.order_count) == (175, 45, 0)
    assert game.bank == pytest.approx((10000 - 18.75, 10000 - 15.625))
    assert medivac.energy == pytest.approx(50 + 400 * 0.5625 / 16 - 30 * 0.33)


def test_high_ground_is_seen_only_from_above_or_from_the_air():
    game = Stage(plateau())
    below, above = game.put("Marine", 28.5, 40), game.put("Marauder", 33, 40, owner=2)
    game.step(30)
    assert below.exposed[2] and not above.seen[1] and above.health == 125
    assert game.ask(below, "ATTACK", above) is Result.NotSupported
    game.put("Medivac", 24, 40)
    assert above.exposed[1]


def test_cloaked_and_burrowed_units_need_a_detector():
    game = Stage()
    marine, templar = game.put("Marine", 10, 10), dummy(game, "DarkTemplar", 13, 10)
    roach = game.put("RoachBurrowed", 10, 13, owner=2)
    game.step(30)
    assert templar.seen[1] and not templar.exposed[1] and not roach.exposed[1] and marine.cooldown == 0
    assert game.ask(marine, "ATTACK", templar) is Result.MustTargetDetectedUnits
    game.put("Raven", 8, 8)
    assert templar.exposed[1] and roach.exposed[1]


def test_a_structure_is_remembered_under_a_new_tag_until_its_place_is_seen_again():
    game = Stage()
    pylon, marine = game.put("Pylon", 20, 10, owner=2), game.put("Marine", 12, 10)
    game.do(marine, "MOVE", (2, 10), loops=80)
    debug.kill_unit(game, pylon.tag)
    snapshot = pylon.snapshots[1]
    assert snapshot.present and snapshot.type_id == UNITS["Pylon"].id and snapshot.tag != pylon.tag
    assert game.command(1, Command(23, (marine.tag,), snapshot.tag)) == Result.Success
    game.step(100)
    assert not snapshot.present and not game.me.deaths and marine.order_count == 0


def test_the_player_who_loses_its_last_structure_is_defeated_and_the_score_says_what_was_killed():
    game = Stage(flat(starts=((10.5, 10.5), (50.5, 50.5))), melee=True)
    x, y = game.players[2].start
    game.put("Battlecruiser", x, y, count=8)
    game.step(3000)
    assert game.results == {1: Outcome.VICTORY, 2: Outcome.DEFEAT} and game.loop < 3000
    killed, lost = game.me.account.killed_minerals, game.players[2].account.lost_minerals
    assert killed[Category.ECONOMY] == lost[Category.ECONOMY] >= 325


@pytest.mark.parametrize("delay", range(4))
def test_a_death_in_sight_is_reported_whatever_the_loop(delay):
    game = Stage()
    game.step(delay)
    victim = dummy(game, "Zergling", 14, 10)
    victim.health = 1
    game.put("Hydralisk", 10, 10)
    game.step(30)
    assert list(game.me.deaths) == [victim.tag]
