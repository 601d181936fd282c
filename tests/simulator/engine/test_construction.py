import pytest

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import orders, queries
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.maps.neutrals import neutral
from tests.simulator.engine.stage import Stage, flat, order_names, plateau


def test_a_depot_is_paid_when_ordered_and_gives_supply_after_its_build_time():
    game = Stage()
    scv = game.put("SCV", 10, 10)
    game.do(scv, "TERRANBUILD_SUPPLYDEPOT", (20.3, 9.8))
    assert game.bank == (9900, 10000)
    assert queries.placeholders(game, 1) == [(UNITS["SupplyDepot"].id, 20, 10)]
    game.until(lambda: game.all("SupplyDepot"))
    assert queries.placeholders(game, 1) == [] and game.me.supply_cap == 0
    depot = game.all("SupplyDepot")[0]
    assert game.until(lambda: depot.is_ready) == 480
    assert (game.me.supply_cap, depot.health, scv.order_count) == (8, 400, 0)
    assert list(game.me.alerts) == ["BuildingComplete"]


def test_a_builder_sent_elsewhere_or_killed_on_the_way_returns_the_price():
    game = Stage()
    first, second = game.put("SCV", 10, 10, count=2)
    game.do(first, "TERRANBUILD_SUPPLYDEPOT", (40, 10))
    game.do(second, "TERRANBUILD_SUPPLYDEPOT", (40, 20))
    game.roster.kill(second)
    game.do(first, "STOP")
    assert game.bank == (10000, 10000)


def test_a_halted_site_waits_for_another_scv_and_a_cancel_returns_three_quarters():
    game = Stage()
    scv, other = game.put("SCV", 10, 10, count=2)
    game.do(scv, "TERRANBUILD_SUPPLYDEPOT", (13, 10), loops=100)
    depot = game.all("SupplyDepot")[0]
    game.do(scv, "HALT")
    progress = depot.build_progress
    game.step(50)
    assert depot.build_progress == progress
    game.do(other, "SMART", depot, loops=100)
    assert depot.build_progress > progress
    game.do(depot, "CANCEL")
    assert game.bank == (9975, 10000) and not depot.alive and other.order_count == 0


def test_of_two_builders_sent_to_one_site_the_second_fails_and_is_refunded():
    game = Stage()
    near, far = game.put("SCV", 17, 10), game.put("SCV", 5, 10)
    game.ask(near, "TERRANBUILD_SUPPLYDEPOT", (20, 10))
    game.do(far, "TERRANBUILD_SUPPLYDEPOT", (20, 10), loops=200)
    assert len(game.all("SupplyDepot")) == 1 and game.bank == (9900, 10000)
    assert [failure.tag for failure in game.me.failures] == [far.tag]


def test_a_drone_frees_its_supply_in_a_site_and_comes_back_on_a_cancel():
    game = Stage(flat(neutrals=(neutral("VespeneGeyser", 15.5, 10.5),)))
    drone = game.put("Drone", 10, 10)
    game.do(drone, "ZERGBUILD_EXTRACTOR", game.roster.slots[0], loops=60)
    assert drone.hidden and game.me.account.supply_used == 0
    game.do(game.all("Extractor")[0], "CANCEL")
    assert not drone.hidden and game.me.account.supply_used == 1 and game.bank == (9994, 10000)
    assert not game.ground.is_walkable((15.5, 10.5)) and game.ground.is_walkable(drone.position)


def test_an_scv_gathers_from_the_refinery_that_it_has_built():
    game = Stage(flat(neutrals=(neutral("VespeneGeyser", 17.5, 10.5),)))
    game.put("CommandCenter", 10.5, 10.5)
    game.do(game.put("SCV", 14, 14), "TERRANBUILD_REFINERY", game.roster.slots[0], loops=800)
    assert game.me.account.collected_vespene >= 8
    assert (game.all("Refinery")[0].assigned_harvesters, game.all("Refinery")[0].ideal_harvesters) == (1, 3)


@pytest.mark.parametrize(
    ("ability", "point", "verdict"),
    [
        ("TERRANBUILD_BARRACKS", (20, 50), Result.Success),
        ("TERRANBUILD_BARRACKS", (30, 50), Result.CantBuildLocationInvalid),
        ("TERRANBUILD_BARRACKS", (0.5, 50), Result.CantBuildLocationInvalid),
        ("TERRANBUILD_BARRACKS", (14, 14), Result.CantBuildTooCloseToCreepSource),
        ("TERRANBUILD_COMMANDCENTER", (10.5, 45.5), Result.CantBuildTooCloseToResources),
        ("TERRANBUILD_COMMANDCENTER", (10.5, 46.5), Result.Success),
        ("ZERGBUILD_SPAWNINGPOOL", (15, 15), Result.Success),
        ("ZERGBUILD_SPAWNINGPOOL", (20, 50), Result.CantBuildTooFarFromCreepSource),
        ("PROTOSSBUILD_GATEWAY", (24, 55), Result.Success),
        ("PROTOSSBUILD_GATEWAY", (20, 45), Result.CantBuildTooFarFromBuildPowerSource),
        ("PROTOSSBUILD_GATEWAY", (33.5, 55), Result.CantBuildTooFarFromBuildPowerSource),
    ],
)
def test_placement_minds_terrain_creep_power_and_resources(ability, point, verdict):
    game = Stage(plateau(neutrals=(neutral("MineralField", 10, 40.5),)))
    game.put("Hatchery", 10.5, 10.5)
    game.put("Pylon", 28, 55)
    assert queries.placement(game, 1, ABILITIES[ability].id, point) == verdict


def test_a_placement_query_does_not_tell_of_what_is_in_the_fog():
    game = Stage()
    game.put("Barracks", 40.5, 40.5, owner=2)
    depot = ABILITIES["TERRANBUILD_SUPPLYDEPOT"].id
    assert queries.placement(game, 1, depot, (40, 40)) == Result.Success
    game.put("Observer", 38, 38)
    assert queries.placement(game, 1, depot, (40, 40)) == Result.CantBuildLocationInvalid


def test_an_addon_left_by_a_barracks_serves_the_factory_that_lands_there():
    game = Stage()
    barracks, factory = game.put("Barracks", 10.5, 10.5), game.put("Factory", 10.5, 20.5)
    assert game.ask(factory, "FACTORYTRAIN_SIEGETANK") is Result.NotSupported
    game.do(barracks, "BUILD_TECHLAB")
    assert game.ask(barracks, "BARRACKSTRAIN_MARINE") is Result.NotSupported
    game.step(400)
    game.do(barracks, "LIFT", loops=40)
    assert game.all("TechLab") and game.ground.is_walkable((10.5, 10.5))
    game.do(factory, "LIFT", loops=40)
    game.do(factory, "LAND", (10.5, 10.5), loops=300)
    assert factory.position == (10.5, 10.5) and game.all("FactoryTechLab")
    game.do(factory, "FACTORYTRAIN_SIEGETANK")


def test_a_structure_flies_to_where_it_is_told_to_build_an_addon():
    game = Stage()
    barracks = game.put("Barracks", 10.5, 10.5)
    game.put("SupplyDepot", 13, 10)
    bank = game.bank
    game.do(barracks, "BUILD_REACTOR")
    assert (order_names(barracks), game.bank) == ([], bank)
    assert game.ask(barracks, "BUILD_REACTOR", barracks.position) is Result.CantFindPlacementLocation
    game.do(barracks, "BUILD_REACTOR", (10.5, 16.5), loops=60)
    assert order_names(barracks) == ["LAND_BARRACKS", "BUILD_REACTOR_BARRACKS"]
    game.until(lambda: barracks.production_lines == 2)
    assert game.all("BarracksReactor")[0].position == (13, 16) and game.bank == (9950, 9950)


def test_a_cancelled_addon_frees_its_structure():
    game = Stage()
    barracks = game.put("Barracks", 10.5, 10.5)
    game.do(barracks, "BUILD_TECHLAB", loops=10)
    game.do(barracks, "CANCEL")
    assert game.bank == (9988, 9994) and len(game.me.units) == 1
    game.do(barracks, "BARRACKSTRAIN_MARINE")


def test_a_tumour_spreads_creep_and_one_more_tumour():
    game = Stage()
    game.put("Hatchery", 10.5, 10.5)
    queen = game.put("Queen", 18, 10)
    game.do(queen, "BUILD_CREEPTUMOR", (20.5, 10.5), loops=300)
    tumour = game.all("CreepTumorBurrowed")[0]
    assert queen.energy < 25 and game.ask(tumour, "BUILD_CREEPTUMOR", (22.5, 10.5)) is Result.Cooldown
    game.step(600)
    game.do(tumour, "BUILD_CREEPTUMOR", (29.5, 10.5), loops=2)
    assert game.all("CreepTumor") and game.ask(tumour, "BUILD_CREEPTUMOR", (20.5, 15.5)) is Result.NotSupported
    game.step(16)
    assert order_names(tumour) == ["BUILD_CREEPTUMOR_TUMOR"] and orders.aim_of(game, tumour.orders[0]) == (29.5, 10.5)
    game.step(32)
    assert not order_names(tumour)


def test_creep_withers_without_its_source_and_what_stood_on_it_bleeds():
    game = Stage()
    hatchery, pool = game.put("Hatchery", 10.5, 10.5), game.put("SpawningPool", 18.5, 10.5)
    game.roster.kill(hatchery)
    game.step(1200)
    assert not game.creep.grid.any() and pool.health < 950 and not game.all("Larva")


def test_a_crawler_roots_only_on_creep():
    game = Stage()
    game.put("Hatchery", 10.5, 10.5)
    crawler = game.put("SpineCrawler", 16, 10)
    game.do(crawler, "MORPH_UPROOT", loops=20)
    assert game.ask(crawler, "MORPH_ROOT", (40, 40)) is Result.CantLandLocationInvalid
    game.do(crawler, "MORPH_ROOT", (16, 14), loops=300)
    assert (crawler.type.name, crawler.position) == ("SpineCrawler", (16, 14))
