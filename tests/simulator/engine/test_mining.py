"""Against figures measured in the real game, each to within 3%."""

import functools
import math

import pytest

from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.simulator.engine import bases, debug
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.maps.catalog import find_map
from carl_sc2.simulator.maps.neutrals import neutral
from tests.simulator.engine.stage import Stage, flat

MINUTE = round(60 * LOOPS_PER_SECOND)
LADDER_MAPS = "PylonAIE", "TorchesAIE", "PersephoneAIE"


@pytest.fixture(scope="module")
def real_map(shared):
    return functools.cache(lambda name: find_map(str(shared / "maps" / f"{name}.xz")))


def income(game, field):
    """The two players' mean for a minute, once the workers have settled."""
    game.step(MINUTE // 2)
    before = sum(getattr(player.account, field) for player in game.players.values())
    game.step(2 * MINUTE)
    return (sum(getattr(player.account, field) for player in game.players.values()) - before) / 4


@pytest.mark.parametrize(("workers", "real"), [(16, 944), (24, 1144)])
def test_a_base_yields_what_it_does_in_the_real_game(real_map, workers, real):
    rates = []
    for name in LADDER_MAPS:
        game = Stage(real_map(name), (Race.TERRAN, Race.TERRAN), melee=True)
        for player in game.players.values():
            fields = bases.mineral_fields(game, player.start)
            for index, worker in enumerate(game.put("SCV", *player.start, player.id, workers - 12)):
                game.ask(worker, "SMART", fields[(index + 4) % 8])
        rates.append(income(game, "collected_minerals"))
        assert (game.all("CommandCenter")[0].assigned_harvesters, game.all("CommandCenter")[0].ideal_harvesters) == (
            workers,
            16,
        )
    assert sum(rates) / len(rates) == pytest.approx(real, rel=0.03)


def test_six_workers_on_gas_yield_320_a_minute(real_map):
    game = Stage(real_map("PylonAIE"), (Race.TERRAN, Race.TERRAN), melee=True)
    for player in game.players.values():
        geysers = [unit for unit in game.units_near(player.start, 10) if "geyser" in unit.type.traits]
        refineries = [game.put("Refinery", *geyser.position, player.id) for geyser in geysers]
        for index, worker in enumerate(game.all("SCV", player.id)[:6]):
            game.ask(worker, "SMART", refineries[index % 2])
    assert income(game, "collected_vespene") == pytest.approx(320, rel=0.03)


def speed_mine(game, worker, hall):
    """As bots do it: just before a worker would brake, a move to the edge of its target, and the target queued."""
    if worker.order_count == 1 and worker.orders[0].target_tag:
        target = game.find(worker.orders[0].target_tag)
        origin, reach = (worker, 3.125) if target is hall else (hall, 1.325)
        share = reach / math.dist(origin.position, target.position)
        edge = target.x + (origin.x - target.x) * share, target.y + (origin.y - target.y) * share
        if 0.75 < math.dist(edge, worker.position) < 2:
            game.ask(worker, "MOVE", edge)
            game.ask(worker, "SMART", target, queue=True)


@pytest.mark.parametrize(("speed_mining", "real"), [(False, 1240), (True, 1305)])
def test_a_zerg_opening_on_stargazers_has_mined_as_much_by_loop_2016(real_map, speed_mining, real):
    game_map = real_map("StargazersAIE")
    game = next(
        game
        for game in (Stage(game_map, (Race.ZERG, Race.ZERG), seed, melee=True) for seed in range(9))
        if game.me.start == min(game_map.starts)
    )
    plan = ["DRONE", "OVERLORD", "DRONE", "DRONE", "DRONE"]
    while game.loop < 2016:
        if plan and game.all("Larva") and game.ask(game.all("Larva")[0], f"LARVATRAIN_{plan[0]}") is Result.Success:
            plan.pop(0)
        for worker in game.all("Drone") if speed_mining else ():
            speed_mine(game, worker, game.all("Hatchery")[0])
        game.step(2)
    assert game.me.account.collected_minerals == pytest.approx(real, rel=0.03)


def test_workers_move_on_from_a_field_that_runs_out_and_stop_when_all_have():
    game = Stage(flat(neutrals=(neutral("MineralField", 10, 17.5), neutral("MineralField", 13, 17.5))))
    hall, (first, second) = game.put("CommandCenter", 10.5, 10.5), game.roster.slots[:2]
    first.contents, second.contents = 7, 20
    game.do(game.put("SCV", 10, 14, count=2), "SMART", first, loops=600)
    assert game.me.account.collected_minerals == 27 and hall.ideal_harvesters == 0
    assert game.me.account.idle_worker_count == 2 and game.ground.is_walkable((10, 17.5))
    assert list(game.me.alerts) == ["MineralsExhausted"] * 2


def test_a_mule_mines_over_an_scv_and_brings_25_a_trip():
    game = Stage(flat(neutrals=(neutral("MineralField", 10, 17.5),)))
    game.put("CommandCenter", 10.5, 10.5)
    (mule,) = debug.create_unit(game, UNITS["MULE"].id, 1, (10, 16))
    game.do([mule, *game.put("SCV", 10, 14, count=3)], "SMART", game.roster.slots[0], loops=1440)
    assert game.me.account.collected_minerals == pytest.approx(9 * 25 + 1440 / 47 * 5, abs=15)
