"""The rules of a fight that real SMAC episodes and Blizzard's data give. docs/fidelity.md has the evidence."""

import math

import pytest

from tests.simulator.engine.stage import Stage
from tests.simulator.engine.test_combat import dummy


def tough(unit):
    unit.health = unit.stats.health = 1e4
    return unit


@pytest.mark.parametrize("owner", [1, 2])
def test_a_unit_turns_from_its_target_to_one_that_attacks_it(owner):
    game = Stage()
    marine, near = tough(game.put("Marine", 10, 10, owner)), tough(game.put("Marine", 13, 10, 3 - owner))
    far = tough(game.put("Marine", 10, 15, 3 - owner))
    near.stats.holds_fire = far.stats.holds_fire = True
    game.step(40)
    assert marine.engaged_tag == near.tag
    game.do(far, "ATTACK", marine, loops=12)
    assert marine.engaged_tag == far.tag


def test_a_unit_keeps_its_target_when_another_only_comes_nearer_and_keeps_an_order_whoever_attacks():
    game = Stage()
    marine, first = tough(game.put("Marine", 10, 10)), tough(game.put("Marine", 15, 10, 2))
    first.stats.holds_fire = True
    game.step(20)
    second = tough(game.put("Marine", 10, 12, 2))
    second.stats.holds_fire = True
    game.step(40)
    assert marine.engaged_tag == first.tag
    game.do(marine, "ATTACK", first)
    game.do(second, "ATTACK", marine, loops=40)
    assert marine.engaged_tag == first.tag and second.health == 1e4


def test_a_high_templar_is_chosen_before_a_nearer_zealot_that_attacks_nobody():
    game = Stage()
    zealot, templar = game.put("Zealot", 12, 10, 2), game.put("HighTemplar", 10, 15, 2)
    zealot.stats.holds_fire = templar.stats.holds_fire = True
    marine = game.put("Marine", 10, 10)
    game.step(10)
    assert marine.engaged_tag == templar.tag


def test_a_unit_that_is_hit_calls_its_friends_within_4():
    game = Stage()
    victim, near, far = dummy(game, "SCV", 20, 10, 1), game.put("Zealot", 17, 10), game.put("Zealot", 14, 10)
    game.do(game.put("Stalker", 26.5, 10, 2), "ATTACK", victim, loops=30)
    assert near.x > 18 and far.x == 14


def test_a_zealots_second_blade_lands_4_loops_after_the_first():
    game = Stage()
    target, _ = dummy(game, "Ultralisk", 12, 10), game.put("Zealot", 10, 10)
    game.until(lambda: target.health < 500)
    assert target.health == 494 and game.until(lambda: target.health == 488) == 4


@pytest.mark.parametrize(("ordered", "loops"), [(False, 12), (True, 1)])
def test_a_marine_stands_for_its_backswing_unless_it_is_told_to_move(ordered, loops):
    game = Stage()
    target, marine = tough(dummy(game, "SCV", 15, 10)), game.put("Marine", 10, 10)
    game.do(marine, "ATTACK", target)
    game.until(lambda: marine.cooldown)
    target.x = 18
    if ordered:
        game.ask(marine, "MOVE", (20, 10))
    assert game.until(lambda: marine.x > 10) == loops


@pytest.mark.parametrize(("flight", "hit"), [(0.9, True), (1.1, False)])
def test_a_shot_that_has_begun_reaches_one_cell_beyond_the_range(flight, hit):
    game = Stage()
    target, thor = dummy(game, "Roach", 18, 10), game.put("Thor", 10, 10)
    game.do(thor, "HOLDPOSITION")
    game.until(lambda: thor.windup)
    target.x = 10 + thor.stats.radius + 7 + target.stats.radius + flight
    game.step(20)
    assert (target.health < 145) == hit


def test_a_sieged_tanks_turret_takes_7_loops_to_turn_about():
    def first_shot(y):
        game = Stage()
        target, tank = dummy(game, "Ultralisk", 20, y), game.put("SiegeTankSieged", 20, 20)
        game.do(tank, "ATTACK", target)
        return game.until(lambda: tank.cooldown)

    assert first_shot(30) - first_shot(10) == 7


def test_a_colossus_burns_a_row_across_its_fire_a_moment_later_and_steps_over_units():
    game = Stage()
    row, behind = [dummy(game, "Marine", 17, 10 + y) for y in (0, -1, 1, 2.5)], dummy(game, "Marine", 18, 10)
    colossus = game.put("Colossus", 10, 10)
    game.do(colossus, "ATTACK", row[0])
    game.until(lambda: colossus.cooldown)
    assert game.until(lambda: row[0].health < 45) == 6
    game.step(4)
    assert [marine.health for marine in (*row, behind)] == [15, 15, 15, 45, 45]
    game.do(colossus, "MOVE", (25, 10), loops=64)
    assert colossus.position == pytest.approx((19, 10)) and row[0].position == (17, 10)


def test_zerglings_flow_round_those_that_have_reached_a_line():
    game = Stage()
    for index in range(5):
        tough(dummy(game, "Zealot", 30, 28 + index))
    pack = game.put("Zergling", 22, 30, count=20)
    game.do(pack, "ATTACK", (30, 30), loops=130)
    assert sum(unit.fired_loop > 110 for unit in pack) >= 15


def test_marines_that_are_sent_to_one_point_again_and_again_do_not_stack():
    game = Stage()
    marines = game.put("Marine", 20, 20, count=30)
    for _ in range(60):
        for marine in marines:
            game.ask(marine, "MOVE", (26, 20))
        game.step(4)
    gaps = [min(math.dist(one.position, other.position) for other in marines if other is not one) for one in marines]
    assert min(gaps) > 0.5 and max(math.dist(marine.position, (26, 20)) for marine in marines) < 3.5


@pytest.mark.parametrize(("gap", "goal", "after"), [(4, 50, 4), (7, 50, 0), (4, 20, 0)])
def test_a_small_group_keeps_its_formation_unless_it_is_sent_into_its_middle(gap, goal, after):
    game = Stage()
    pair = [game.put("Marine", 19, 30 - gap / 2), game.put("Marine", 21, 30 + gap / 2)]
    game.do(pair, "MOVE", (goal, 30))
    assert pair[1].orders[0].y - pair[0].orders[0].y == after
    game.step(260)
    assert pair[1].y - pair[0].y == pytest.approx(after, abs=0.8) and not pair[0].order_count
