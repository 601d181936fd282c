import itertools
import math

import pytest

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import queries
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.kernels.avoidance import OVERLAP
from carl_sc2.simulator.maps.neutrals import neutral
from tests.simulator.engine.stage import Stage, plateau


def test_a_unit_walks_at_its_speed_and_faster_on_creep():
    game = Stage()
    game.put("Hatchery", 30.5, 30.5)
    bare, fed = game.put("Zergling", 10, 10), game.put("Zergling", 24, 36)
    game.ask(bare, "MOVE", (60, 10))
    game.do(fed, "MOVE", (60, 36), loops=32)
    assert bare.x - 10 == pytest.approx(2 * UNITS["Zergling"].speed)
    assert fed.x - 24 == pytest.approx(2 * 1.3 * UNITS["Zergling"].speed)


@pytest.mark.parametrize("name", ["CommandCenterFlying", "Marine"])
def test_a_move_ends_exactly_on_its_point(name):
    """Bots wait for `unit.position == point` before they land a townhall."""
    game = Stage()
    unit = game.put(name, 10, 10)
    for hundredths in range(15):
        game.do(unit, "MOVE", point := (round(unit.x) + 2 + hundredths / 100, 10))
        game.until(lambda: not unit.order_count)
        assert unit.position == pytest.approx(point, abs=1e-5)


def test_queued_moves_are_taken_in_turn_and_a_patrol_never_ends():
    game = Stage()
    marine = game.put("Marine", 10, 10)
    game.ask(marine, "MOVE", (20, 10))
    game.do(marine, "PATROL", (20, 20), queue=True)
    for point in (20, 10), (20, 20), (20, 10), (20, 20):
        game.until(lambda: math.dist(marine.position, point) < 0.1, 100)  # noqa: B023


def test_a_marine_takes_the_ramp_and_a_reaper_the_cliff():
    game = Stage(plateau())
    marine, reaper = game.put("Marine", 25, 40), game.put("Reaper", 25, 44)
    way_round = math.dist((25, 40), (30, 14)) + 2 + math.dist((32, 14), (37, 40))
    assert queries.pathing(game, marine, (37, 40)) == pytest.approx(way_round, rel=0.04)
    assert queries.pathing(game, reaper, (37, 44)) == pytest.approx(12)
    game.do(marine, "MOVE", (37, 40))
    assert game.until(lambda: not marine.order_count) == pytest.approx(way_round / marine.stats.speed, rel=0.05)
    assert math.dist(marine.position, (37, 40)) < 0.1


def test_a_crowd_passes_a_ramp_and_comes_to_rest_without_overlapping():
    game = Stage(plateau())
    army = game.put("Marine", 20, 30, count=50) + game.put("SiegeTank", 15, 30, count=5)
    game.do(army, "MOVE", (45, 30))
    game.until(lambda: not any(unit.order_count for unit in army), 700)
    game.step(160)
    assert max(math.dist(unit.position, (45, 30)) for unit in army) < 7
    for a, b in itertools.combinations(army, 2):
        assert math.dist(a.position, b.position) > a.stats.radius + b.stats.radius - 2 * OVERLAP


def test_two_crowds_pass_each_other_in_a_choke():
    game = Stage(plateau())
    up, down = game.put("Marine", 22, 12, count=20), game.put("Marauder", 40, 12, count=10)
    game.ask(up, "MOVE", (45, 12))
    game.do(down, "MOVE", (15, 12), loops=400)
    assert all(unit.x > 38 for unit in up) and all(unit.x < 22 for unit in down)


def test_a_wall_of_depots_holds_until_one_is_lowered():
    game = Stage(plateau())
    depots = [game.put("SupplyDepot", 33, y) for y in (10, 12, 14)]
    runners = game.put("Zergling", 20, 12, owner=2, count=12)
    game.do(runners, "MOVE", (50, 12), loops=300)
    assert all(27 < unit.x < 32 for unit in runners) and queries.pathing(game, (20, 12), (50, 12)) == 0
    game.do(depots[1], "MORPH_SUPPLYDEPOT_LOWER", loops=25)
    game.do(runners, "MOVE", (50, 12), loops=200)
    assert all(unit.x > 45 for unit in runners)


def gap_of_one_cell(game):
    game.put("Barracks", 33.5, 10.5)
    game.put("Barracks", 33.5, 14.5)


def test_a_zealot_holding_a_gap_keeps_zerglings_out():
    game = Stage(plateau())
    gap_of_one_cell(game)
    zealot = game.put("Zealot", 33.5, 12.5)
    zealot.stats.weapon_count = 0
    game.do(zealot, "HOLDPOSITION")
    runners = game.put("Zergling", 20, 12, owner=2, count=30)
    game.do(runners, "MOVE", (50, 12), loops=600)
    assert all(unit.x < 33.5 for unit in runners) and zealot.position == (33.5, 12.5)


def test_a_gap_of_one_cell_passes_a_stalker_and_not_a_tank():
    game = Stage(plateau())
    gap_of_one_cell(game)
    stalker, tank = game.put("Stalker", 26, 12), game.put("SiegeTank", 20, 12)
    game.do([stalker, tank], "MOVE", (50, 12), loops=300)
    assert stalker.x > 49 and tank.x < 32


def test_rocks_block_until_they_are_destroyed():
    game = Stage(plateau(neutrals=(neutral("DestructibleRock6x6", 33, 12),)))
    rocks, squad = game.roster.slots[0], game.put("Immortal", 20, 12, count=6)
    assert queries.pathing(game, (20, 12), (50, 12)) == 0
    game.do(squad, "ATTACK", rocks)
    game.until(lambda: not rocks.alive)
    assert queries.pathing(game, (20, 12), (50, 12)) == pytest.approx(30)
    assert not game.ground.is_walkable((31, 14.5))


def test_a_unit_goes_round_a_line_of_units_that_hold_position():
    game = Stage()
    game.do([game.put("Marine", 20, 20 + 0.75 * index) for index in range(10)], "HOLDPOSITION")
    walker = game.put("Marine", 15, 23)
    game.do(walker, "MOVE", (25, 23), loops=200)
    assert math.dist(walker.position, (25, 23)) < 0.1


def test_a_move_to_a_cliff_or_a_structure_ends_beside_it():
    game = Stage(plateau())
    game.put("Barracks", 10.5, 40.5)
    first, second = game.put("Marine", 20, 40, count=2)
    game.ask(first, "MOVE", (30.4, 40))
    game.do(second, "MOVE", (10.5, 40.5), loops=120)
    assert (first.order_count, second.order_count) == (0, 0) and first.x > 29 and second.x < 13


@pytest.mark.parametrize("loops_between", [0, 1])
@pytest.mark.parametrize(
    ("name", "commands", "final"),
    [
        ("Barracks", [("LIFT", None), ("LAND", (16.5, 10.5))], "Barracks"),
        ("SiegeTankSieged", [("UNSIEGE_UNSIEGE", None), ("MOVE", (16.5, 10.5))], "SiegeTank"),
        ("SiegeTankSieged", [("UNSIEGE_UNSIEGE", None), ("SMART", (16.5, 10.5))], "SiegeTank"),
        (
            "WidowMineBurrowed",
            [("BURROWUP", None), ("MOVE", (16.5, 10.5)), ("BURROWDOWN", None)],
            "WidowMineBurrowed",
        ),
    ],
)
def test_orders_can_be_queued_for_the_form_that_a_unit_is_taking(name, commands, final, loops_between):
    game = Stage()
    unit = game.put(name, 10.5, 10.5)
    assert game.ask(unit, "MOVE", (16.5, 10.5), queue=True) is not Result.Success
    for index, (ability, target) in enumerate(commands):
        assert game.ask(unit, ability, target, queue=index > 0) is Result.Success
        if loops_between:
            game.step(loops_between)
    game.step(400)
    assert unit.type.name == final and unit.position == pytest.approx((16.5, 10.5), abs=0.2)


@pytest.mark.parametrize("name", ["HighTemplar", "ChangelingZealot", "Infestor"])
def test_a_scan_move_follows_a_target_that_cannot_be_hit(name):
    game = Stage()
    unit, overlord = game.put(name, 10, 10), game.put("Overlord", 17, 10, owner=2)
    game.step(16)
    game.do(unit, "SCAN_MOVE", overlord, loops=32)
    assert unit.x > 12


@pytest.mark.parametrize(
    ("width", "army"),
    [(1, {"Stalker": 8, "Zealot": 4}), (2, {"Thor": 3, "SiegeTank": 4, "Marine": 20}), (3, {"Thor": 5, "Marine": 30})],
)
@pytest.mark.parametrize("repeated", [False, True])
def test_an_army_does_not_wedge_in_a_gap(width, army, repeated):
    for seed in range(3):
        game_map = plateau()
        game_map.walkable[10 + width : 14, 30:32] = False
        game = Stage(game_map, seed=seed)
        units = [unit for name, count in army.items() for unit in game.put(name, 24, 8 + 3 * seed, count=count)]
        for step in range(100):
            if repeated or not step:
                game.ask(units, "ATTACK", (50, 30 + step % 2))
            game.step(8)
        assert min(unit.x for unit in units) > 33
